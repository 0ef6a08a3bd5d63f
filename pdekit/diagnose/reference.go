package diagnose

import (
	"context"
	"math/cmplx"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

// Persistence is the [Stepper] that does nothing.
func Persistence(_ context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
	return states, nil
}

// LinearFilter returns the best step that is linear in u − level and commutes with shifts. On the training pairs it
// minimises the squared error, which makes it the Wiener filter Σ û₁(k)·û₀(k)* / Σ |û₀(k)|².
// A mode that the training data leaves empty, to float32's precision, stays as it is.
func LinearFilter(train field.Trajectories, level float64) Stepper {
	spectrum := func(f field.Field) []complex128 {
		bins := f.Spectrum()
		bins[0] -= complex(level*float64(f.Grid.N), 0)
		return bins
	}
	cross, power := make([]complex128, train.Grid.Bins()), make([]float64, train.Grid.Bins())
	for i := range train.Len() {
		before := spectrum(train.At(i, 0))
		for t := 1; t < len(train.Times); t++ {
			after := spectrum(train.At(i, t))
			for k, b := range before {
				cross[k] += (after[k] - b) * cmplx.Conj(b)
				power[k] += real(b * cmplx.Conj(b))
			}
			before = after
		}
	}
	empty := 1e-14 * slices.Max(power)
	return func(_ context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
		next := make([]field.Field, len(states))
		for i, state := range states {
			change := spectrum(state)
			for k := range change {
				if change[k] *= cross[k] / complex(power[k], 0); power[k] <= empty {
					change[k] = 0
				}
			}
			next[i] = field.FromSpectrum(state.Grid, change)
			for x, v := range state.Values {
				next[i].Values[x] += v
			}
		}
		return next, nil
	}
}

// Solver returns the step of the float64 solver, with a time step that has converged on the sample's first interval
// and on its last.
func Solver(ctx context.Context, eq equation.Equation, sample field.Trajectories) (Stepper, error) {
	dt, err := sample.Step()
	if err != nil {
		return nil, err
	}
	run := func(ctx context.Context, states []field.Field, coefs map[string][]float64, step float64) (solve.Solution, error) {
		open := map[string][]float64{}
		for _, name := range eq.Unbound() {
			open[name] = coefs[name]
		}
		return solve.Run(ctx, eq, states, []float64{0, dt}, solve.Options{Step: step, Coefs: open})
	}
	step := dt
	for _, t := range []int{0, len(sample.Times) - 2} {
		probe, err := run(ctx, sample.Window(t, t+1).Starts(), sample.Coefs, 0)
		if err != nil {
			return nil, err
		}
		step = min(step, probe.Step)
	}
	return func(ctx context.Context, states []field.Field, coefs map[string][]float64) ([]field.Field, error) {
		solution, err := run(ctx, states, coefs, step)
		if err != nil {
			return nil, err
		}
		return solution.Window(1, 2).Starts(), nil
	}, nil
}
