package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/progress"
	"golang.org/x/sync/errgroup"
)

// UpwindOptions are the settings of [Upwind].
type UpwindOptions struct {
	// Step is the longest time step: each gap between times is cut into the fewest equal steps no longer than it.
	// If it is 0, it is half of the largest stable one.
	Step float64
	// Coefs gives each of the equation's unbound coefficients one value for each trajectory.
	Coefs map[string][]float64
}

// UnstableError says that a step is too long for [Upwind].
type UnstableError struct {
	// Largest is the longest step that is stable for every trajectory.
	Step, Largest float64
}

// Error names the largest stable step, rounded down.
func (e *UnstableError) Error() string {
	unit := math.Pow(10, math.Floor(math.Log10(e.Largest))-3)
	return fmt.Sprintf("a step of %g is unstable on this grid: the largest stable one is %.4g, so give that or less, or none",
		e.Step, unit*math.Floor(e.Largest/unit))
}

// Upwind solves advection and diffusion with constant coefficients, u_t = −c·∇u + νΔu, around obstacles. Each start's
// Mask is 1 inside its obstacles, where u is set to zero at the start and after every step. A start may have no mask.
//
// The method is explicit Euler with upwind differences and the five-point Laplacian. It is of first order, and of
// second in space where c = 0. A step above 1 / Σ(|c|/h + 2ν/h²), summed over the directions, gives an
// [*UnstableError]. Up to that step each new value is a mean of old ones, so the solution has no new extremes.
func Upwind(ctx context.Context, eq equation.Equation, starts []field.Field, times []float64, opts UpwindOptions) (Solution, error) {
	if !(opts.Step >= 0) || math.IsInf(opts.Step, 0) {
		return Solution{}, fmt.Errorf("the step is %g: give a positive one, or none for half of the largest stable one", opts.Step)
	}
	p, err := checkedProblem(eq, starts, times, opts.Coefs)
	if err != nil {
		return Solution{}, err
	}
	out := p.out
	if i := slices.IndexFunc(out.Masks, func(v float64) bool { return v != 0 && v != 1 }); i >= 0 {
		return Solution{}, fmt.Errorf("the mask of start %d holds %g: it must be 1 inside an obstacle, and 0 outside", i/out.Grid.Points(), out.Masks[i])
	}
	stencils, largest := make([]stencil, len(starts)), math.Inf(1)
	for i := range stencils {
		if stencils[i], err = newStencil(p.bound(eq, i), out.Grid); err != nil {
			return Solution{}, err
		}
		largest = min(largest, 1/stencils[i].outflow())
	}
	if opts.Step > largest*(1+1e-12) {
		return Solution{}, &UnstableError{Step: opts.Step, Largest: largest}
	}
	legs := atMost(times, cmp.Or(opts.Step, largest/2))
	if !(legs.steps() <= MaxSteps) {
		return Solution{}, fmt.Errorf("the solution needs %.3g steps, and the limit is %g: use a coarser grid, a shorter time or a longer step", legs.steps(), float64(MaxSteps))
	}

	task := progress.Start(ctx, "solving around obstacles", int64(legs.steps())*int64(len(starts)))
	defer task.Finish()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range stencils {
		group.Go(func() error { return s.march(ctx, out.Select(i, i+1), legs, task) })
	}
	if err := group.Wait(); err != nil {
		return Solution{}, err
	}
	return Solution{Trajectories: out, Step: legs.longestStep()}, nil
}
