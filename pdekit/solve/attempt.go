package solve

import (
	"context"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// Attempt solves eq for one interval, in a given number of equal steps. Unlike [Run] it looks for no other step
// after a [*BlowUpError], so its work is bounded.
func Attempt(ctx context.Context, eq equation.Equation, starts []field.Field, coefs map[string][]float64, interval float64, steps int) (field.Trajectories, error) {
	times := []float64{0, interval}
	p, err := newProblem(eq, starts, times, Options{Coefs: coefs})
	if err != nil {
		return field.Trajectories{}, err
	}
	legs := atMost(times, math.Inf(1))
	if p.nonlinear {
		legs = atMost(times, interval/float64(max(steps, 1)))
	}
	all := make([]int, len(starts))
	for i := range all {
		all[i] = i
	}
	attempts, err := p.integrate(ctx, all, legs, false)
	if i := slices.IndexFunc(attempts, func(a attempt) bool { return a.broke() }); err == nil && i >= 0 {
		err = p.blowUp(attempts[i], legs.longestStep(), !p.nonlinear)
	}
	if err != nil {
		return field.Trajectories{}, err
	}
	return p.out, nil
}
