package fit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/store"
)

// This file refuses the models and penalties that would otherwise train to a wrong result with no error.

// unchanged returns an error unless build gives the graph that it gave before.
func (p *program) unchanged(build backend.Build, digest store.Key) error {
	again, err := p.backend.Digest(build)
	if err == nil && again != digest {
		err = errors.New("the model or penalty builds another graph each time: it must not depend on anything that changes, so seed any random numbers inside it")
	}
	return err
}

// onlyInputs panics if the outputs depend on any input of the graph but its first few, since nothing would set it.
func onlyInputs(known int, outputs ...*graph.Node) {
	seen := map[*graph.Node]bool{}
	var visit func(n *graph.Node)
	visit = func(n *graph.Node) {
		if n == nil || seen[n] {
			return
		}
		seen[n] = true
		if n.Type() == graph.NodeTypeParameter && int(n.GetParameterHandle()) >= known {
			panic(fmt.Errorf("it reads %s, which would not be trained: take parameters from the Weights, or wrap GoMLX's layers in surrogate.Plain", n.GetParameterName()))
		}
		for _, in := range n.Inputs() {
			visit(in)
		}
	}
	for _, out := range outputs {
		visit(out)
	}
}

// probed holds, for each model that has been trained, a function that returns the outcome of its probe.
var probed sync.Map

// independent returns an error if a prediction depends on the other states in its batch, or on other members.
func (p *program) independent() error {
	probe, _ := probed.LoadOrStore(sharedKey{backend: p.backend.Backend, digest: p.predict}, sync.OnceValue(p.probe))
	return probe.(func() error)()
}

// probe predicts twice with random weights, keeping only the first member's weights, support set and first state the same.
func (p *program) probe() error {
	members, points := 2, p.data.grid.Points()
	if p.layout.Alone {
		members = 1
	}
	r, err := compile(p.backend, p.buildPredict(members, 2))
	if err != nil {
		return fmt.Errorf("the model cannot be built for %d members: %w; one with no member axis belongs in surrogate.Plain", members, err)
	}
	rng := rand.New(rand.NewPCG(0, 0))
	weights, states := make([]float32, members*p.layout.Size), make([]float32, members*2*points)
	support := make([]float32, members*p.supportPairs*2*points)
	var first [2][]float32
	for i := range first {
		for j := i * p.layout.Size; j < len(weights); j++ {
			weights[j] = float32(0.2 * rng.NormFloat64())
		}
		for j := i * points; j < len(states); j++ {
			states[j] = float32(float64(1+i) * rng.NormFloat64())
		}
		for j := i * p.supportPairs * 2 * points; j < len(support); j++ {
			support[j] = float32(rng.NormFloat64())
		}
		out, err := r.run(nil, nil, append([]*tensors.Tensor{input(r, 0, weights)}, p.predictInputs(r, states, states, support)...))
		if err != nil {
			return err
		}
		if first[i], err = fetch(out[0]); err != nil {
			return err
		}
	}
	var difference, size float64
	for x := range points {
		difference, size = math.Hypot(difference, float64(first[0][x]-first[1][x])), math.Hypot(size, float64(first[0][x]))
	}
	if difference > 1e-5*size {
		return errors.New("the model's prediction for a state depends on the other states or members beside it: reduce only over channels and x, the last two axes")
	}
	return nil
}
