package fit

import (
	"context"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/objective"
)

// PenaltyOfTruth returns the penalty that a model would pay for predicting every training pair exactly,
// in the float32 arithmetic of training.
func (d *Data) PenaltyOfTruth(ctx context.Context, b backend.Backend, penalty objective.Loss) (float64, error) {
	d, err := d.forPenalty(ctx, b, penalty)
	if err != nil {
		return 0, err
	}
	r, err := compile(b, func(g *graph.Graph) []*graph.Node {
		t := d.inputs(g)
		// pairs returns a table's rows for the first or the second snapshot of each pair, as one member's batch.
		pairs := func(table *graph.Node, second int) *graph.Node {
			row := table.Shape().Dimensions[1:]
			all := graph.Reshape(table, d.trajectories, d.times, -1)
			return graph.Reshape(graph.SliceAxis(all, 1, graph.AxisRange(second, d.times-1+second)), append([]int{1, d.samples(1)}, row...)...)
		}
		step := d.step(func(i int) *graph.Node { return pairs(t.coefs[i], 0) })
		step.Input, step.Target = pairs(t.snapshots, 0), pairs(t.snapshots, 1)
		step.Prediction, step.Observed = step.Target, graph.OnesLike(step.Target)
		step.Solved = func(equation.Equation) *graph.Node { return pairs(t.solved, 1) }
		return []*graph.Node{penalty(step)}
	})
	if err != nil {
		return 0, fmt.Errorf("the loss cannot be built: %w", err)
	}
	out, err := r.run(nil, d.tables(b), nil)
	if err != nil {
		return 0, err
	}
	values, err := fetch(out[0])
	if err != nil {
		return 0, err
	}
	return float64(values[0]), nil
}
