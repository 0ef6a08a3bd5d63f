package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/progress"
)

const (
	// DefaultTolerance leaves an error near 1e-9, since at fourth order the error is a fifteenth of the last change.
	DefaultTolerance = 1e-8
	// MaxSteps is the most steps that a given step may ask for.
	MaxSteps = 1e9
	// MaxValues is the most values in one solution.
	MaxValues = 1 << 30
)

// Options are the settings of [Run]. The zero value finds a converged step.
type Options struct {
	// Step is the longest time step: each gap between times is cut into the fewest equal steps no longer than it.
	// If it is 0, each trajectory's step is halved until that changes no snapshot by more than Tolerance.
	Step float64
	// Tolerance is that relative L2 change. If it is 0, DefaultTolerance applies.
	Tolerance float64
	// Coefs gives each of the equation's unbound coefficients one value for each trajectory.
	Coefs map[string][]float64
	// Aliased turns the 2/3 rule off, so that the remainder reaches every bin.
	Aliased bool
}

// Solution is the trajectories, with the step that made them.
type Solution struct {
	field.Trajectories
	// Step is the longest step taken, by the trajectory that needed the shortest.
	// A linear equation goes from each time to the next in one exact step.
	Step float64
}

// Run solves eq from each start, which is the state at times[0], and returns a snapshot at each of the times.
// The times may be uneven. A trajectory that stops being finite gives a [*BlowUpError]. Progress, and the equation's
// warnings, go to the context's listener.
func Run(ctx context.Context, eq equation.Equation, starts []field.Field, times []float64, opts Options) (Solution, error) {
	if !(opts.Step >= 0) || math.IsInf(opts.Step, 0) {
		return Solution{}, fmt.Errorf("the step is %g: give a positive one, or none to have it found", opts.Step)
	}
	if !(opts.Tolerance >= 0) {
		return Solution{}, fmt.Errorf("the tolerance is %g: give a positive one, or none for %g", opts.Tolerance, DefaultTolerance)
	}
	p, err := newProblem(eq, starts, times, opts)
	if err != nil {
		return Solution{}, err
	}
	worst := max(0, slices.IndexFunc(p.illPosed, func(warning string) bool { return warning != "" }))
	for _, warning := range p.bound(eq, worst).WarningsOn(p.out.Grid) {
		progress.Note(ctx, warning)
	}
	all := make([]int, len(starts))
	for i := range all {
		all[i] = i
	}
	var step float64
	switch {
	case !p.nonlinear || len(times) == 1:
		step, err = p.march(ctx, all, atMost(times, math.Inf(1)))
	case opts.Step > 0:
		step, err = p.march(ctx, all, atMost(times, opts.Step))
	default:
		step, err = p.converge(ctx, all, coarsest(times), cmp.Or(opts.Tolerance, DefaultTolerance))
	}
	if blown, ok := errors.AsType[*BlowUpError](err); ok {
		// An equation such as u_t = log(u) may have had no value to begin with.
		if _, undefined := p.bound(eq, blown.Trajectory).Rate(starts[blown.Trajectory]); undefined != nil {
			err = fmt.Errorf("start %d: %w", blown.Trajectory, undefined)
		}
	}
	if err != nil {
		return Solution{}, err
	}
	return Solution{Trajectories: p.out, Step: step}, nil
}

// march solves on one schedule and returns its step. After a blow-up it looks for a step to suggest.
func (p *problem) march(ctx context.Context, trajectories []int, legs schedule) (float64, error) {
	if legs.steps() > MaxSteps {
		return 0, fmt.Errorf("a step of %.3g needs %.3g steps, and the limit is %g: give a longer one, or none to have it found",
			legs.longestStep(), legs.steps(), float64(MaxSteps))
	}
	attempts, err := p.integrate(ctx, trajectories, legs, false)
	if err != nil {
		return 0, err
	}
	broken := slices.DeleteFunc(attempts, func(a attempt) bool { return !a.broke() })
	if len(broken) == 0 {
		return legs.longestStep(), nil
	}
	// A linear equation's steps are exact, so its overflow is the solution's own.
	blowUp := p.blowUp(broken[0], legs.longestStep(), !p.nonlinear)
	if p.nonlinear {
		// With no tolerance to meet, the search ends at the second step in a row that stays finite.
		blowUp.Suggested, err = p.newSearch(legs, math.Inf(1)).refine(ctx, broken, legs)
		if again, ok := errors.AsType[*BlowUpError](err); ok {
			if again.Trajectory != blowUp.Trajectory {
				return 0, again
			}
			blowUp.Singular = again.Singular
		}
	}
	return 0, cmp.Or[error](ctx.Err(), blowUp)
}
