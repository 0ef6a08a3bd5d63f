// Command cell is what a notebook's cell compiles to: a model of the user's own, and two studies in turn.
// With a partition as its argument, it trains there.
package main

import (
	"fmt"
	"os"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/show"
	"github.com/pdekit/lab/pdekit/slurm"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

var mine = surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
	h := surrogate.Pointwise(w.In("lift"), u, 4)
	h = graph.Mul(h, graph.Tanh(surrogate.Spectral(w.In("gate"), h, 4, 6)))
	return graph.Add(u, surrogate.Readout(w.In("out"), h, 1))
})

func main() {
	ctx := show.Context()
	if len(os.Args) > 1 {
		ctx = slurm.With(ctx, slurm.Options{Partition: os.Args[1], Tasks: 2})
	}
	show.Text("shown first")
	data, eq := show.Must(datasets.Burgers.Headline(ctx)), datasets.Burgers.Equation()
	protocol := study.Protocol{Seeds: 4, Training: fit.Settings{Updates: 8000, Batch: 16}}
	result := show.Must(protocol.Compare(ctx, data, mine, study.Residual(eq, 0.1, 1), study.Rescaled()))
	for _, arm := range result.Arms {
		show.Text("%s %v", arm.Name, arm.Errors())
	}
	winner := show.Must(result.Winner())
	again := show.Must(study.Train(ctx, data, mine, nil, fit.Settings{Seed: winner.Seed, Updates: 20}))
	fmt.Println("printed last", again.Validation.OneStep)
}
