// Package crosscheck tests a backend against another, such as a GPU against the Go backend.
package crosscheck

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Check is one quantity on both backends.
type Check struct {
	Name string `json:"name"`
	// Distance is the relative L2 distance between them. Limit is well above float32's rounding and below TF32's.
	Distance float64 `json:"distance"`
	Limit    float64 `json:"limit"`
}

// Passed reports whether the distance is within the limit.
func (c Check) Passed() bool { return c.Distance <= c.Limit }

var (
	model    = surrogate.FNO{}
	residual = objective.CrankNicolson(datasets.Burgers.Equation())
)

// trainedLimit allows for Adam, which turns the rounding of a small gradient into a whole step.
const trainedLimit = 1e-2

// Run compares the FNO's forward pass, the residual's gradient, and a short run of a stack, on Burgers, and then the other models.
// The reference trains each member alone.
func Run(ctx context.Context, subject, reference backend.Backend) ([]Check, error) {
	splits, err := datasets.Burgers.Headline(ctx)
	if err != nil {
		return nil, err
	}
	var results [2][][]float32
	for i, b := range []backend.Backend{subject, reference} {
		if results[i], err = passes(b, splits.Train.Select(0, 1)); err != nil {
			return nil, err
		}
		runs, err := train(ctx, b, splits.Train, model, residual, i == 0)
		if err != nil {
			return nil, err
		}
		var losses []float32
		for _, run := range runs {
			losses = append(losses, narrow(run.Losses)...)
		}
		results[i] = append(results[i], losses)
	}
	others, err := otherModels(ctx, subject, reference, splits.Train)
	return append(compare(results[0], results[1]), others...), err
}

// compare sets the results of one backend, in the order of the checks, against another's.
func compare(subject, reference [][]float32) []Check {
	checks := []Check{{Name: "forward pass", Limit: 2e-5}, {Name: "gradient", Limit: 3e-5}, {Name: "training losses", Limit: trainedLimit}}[:len(subject)]
	for i := range checks {
		checks[i].Distance = distance(subject[i], reference[i])
	}
	return checks
}

func distance(subject, reference []float32) float64 {
	var difference, size float64
	for j, want := range reference {
		difference, size = math.Hypot(difference, float64(subject[j]-want)), math.Hypot(size, float64(want))
	}
	return difference / size
}

func narrow(values []float64) []float32 {
	rounded := make([]float32, len(values))
	for i, v := range values {
		rounded[i] = float32(v)
	}
	return rounded
}

// passes returns the change that the model predicts for some snapshots, and the residual's gradient.
// No weight is left at zero, so that every layer counts.
func passes(b backend.Backend, t field.Trajectories) ([][]float32, error) {
	units, err := objective.AsGiven(t)
	if err != nil {
		return nil, err
	}
	layout, err := surrogate.Trace(b, model, 1, t.Grid.N)
	if err != nil {
		return nil, err
	}
	rng, weights, states := rand.New(rand.NewPCG(1, 1)), make([]float32, layout.Size), narrow(t.Values)
	for i := range weights {
		weights[i] = float32(0.25 * rng.NormFloat64())
	}
	w, u := tensors.FromFlatDataAndDimensions(weights, 1, layout.Size), tensors.FromFlatDataAndDimensions(states, 1, len(t.Times), 1, t.Grid.N)
	g, err := b.Compile(func(g *graph.Graph) []*graph.Node {
		params := layout.Split(graph.Parameter(g, "weights", w.Shape()))
		step := objective.Step{Input: graph.Parameter(g, "states", u.Shape()), Grid: t.Grid, Units: units}
		step.Prediction = layout.Predict(params, step.Input)
		return []*graph.Node{graph.Sub(step.Prediction, step.Input), layout.Join(autodiff.Gradient(graph.ReduceAllSum(residual(step)), params...))}
	})
	if err != nil {
		return nil, err
	}
	var results [][]float32
	err = backend.Catch(func() {
		for _, out := range g.Run(w, u) {
			results = append(results, tensors.MustCopyFlatData[float32](out))
		}
	})
	return results, err
}

// train returns three short runs, which take one whole call of an accelerator's loop and part of another.
func train(ctx context.Context, b backend.Backend, t field.Trajectories, model surrogate.Model, penalty objective.Loss, stacked bool) ([]fit.Trained, error) {
	data, err := fit.NewData(t, objective.AsGiven)
	if err != nil {
		return nil, err
	}
	settings := make([]fit.Settings, 3)
	for i := range settings {
		settings[i] = fit.Settings{Seed: uint64(i), Updates: fit.Window + 10, Batch: 8, Weight: 0.1, Density: 0.5, Noise: 1e-4}
	}
	jobs, err := fit.Jobs(ctx, b, data, model, penalty, settings...)
	if err != nil {
		return nil, err
	}
	size := 1
	if stacked {
		size = len(jobs)
	}
	var runs []fit.Trained
	for group := range slices.Chunk(jobs, size) {
		outcomes, err := fit.Train(ctx, group, nil)
		if err != nil {
			return nil, err
		}
		for m, o := range outcomes {
			runs = append(runs, fit.Trained{Job: group[m], Outcome: o})
		}
	}
	return runs, nil
}
