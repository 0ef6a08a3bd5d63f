package diagnose

import (
	"context"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

// Persistence is the [Stepper] that does nothing.
func Persistence(_ context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
	return states, nil
}

// LinearFilter returns the step of the [Wiener] filter.
func LinearFilter(train field.Trajectories, level float64) Stepper {
	filter := Wiener(train, level)
	return func(_ context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
		next := make([]field.Field, len(states))
		for i, state := range states {
			next[i] = state.Add(filter.Change(state))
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
