package fit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
)

// Trained is a model with the weights that a job left it.
type Trained struct {
	Job
	Outcome
}

// predictBatch is how many states are predicted at once: as many as a CPU keeps in its cache, and more on an accelerator.
func (p *program) predictBatch() int {
	if p.backend.Info.Accelerator {
		return max(1, 32768/p.data.grid.Points())
	}
	return max(1, 2048/p.data.grid.Points())
}

func (p *program) buildPredict(members, batch int) backend.Build {
	return func(g *graph.Graph) []*graph.Node {
		params := p.layout.Split(floats(g, "weights", members, p.layout.Size))
		next := p.layout.Predict(params, floats(g, "states", p.data.state(members, batch)...))
		onlyInputs(2, next)
		return []*graph.Node{next}
	}
}

func (p *program) buildStep(g *graph.Graph) []*graph.Node {
	return p.buildPredict(1, p.predictBatch())(g)
}

// Step predicts the next snapshot after each state. Both are in the data's units, on the training grid.
// A model sees only the state, so it ignores the coefficients.
func (t Trained) Step(ctx context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
	p := t.program
	if p == nil || len(t.Weights) != p.layout.Size {
		return nil, errors.New("this model has not been trained: check the error that came with it")
	}
	r, err := p.borrow(p.predict, 1, 0, p.buildStep, p.buildStep)
	if err != nil {
		return nil, err
	}
	defer r.giveBack()
	weights, n, units := []*tensors.Tensor{input(r, 0, t.Weights)}, p.data.grid.Points(), p.data.units
	defer release(weights)
	scaled, next := make([]float32, p.predictBatch()*n), make([]field.Field, 0, len(states))
	for batch := range slices.Chunk(states, p.predictBatch()) {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		for i, state := range batch {
			if len(state.Values) != n {
				return nil, fmt.Errorf("the model was trained on %d points, and a state has %d: resample the state", n, len(state.Values))
			}
			toModel(units, scaled[i*n:], state.Values)
		}
		out, err := r.run(nil, weights, []*tensors.Tensor{input(r, 1, scaled)})
		if err != nil {
			return nil, fmt.Errorf("prediction failed: %w", err)
		}
		predicted, err := fetch(out[0])
		if err != nil {
			return nil, err
		}
		for i, state := range batch {
			values := make([]float64, n)
			for x := range values {
				values[x] = units.Mean + units.Deviation*float64(predicted[i*n+x])
			}
			next = append(next, field.Field{Grid: state.Grid, Values: values})
		}
	}
	return next, nil
}
