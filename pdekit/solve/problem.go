package solve

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// problem is a checked call of Run.
type problem struct {
	// out holds the starts, and receives the later snapshots.
	out       field.Trajectories
	remainder equation.Equation
	nonlinear bool
	aliased   bool
	// By trajectory: the symbol, and the warning or "".
	symbols  [][]complex128
	illPosed []string
}

// checkedProblem returns the part of a problem that every method needs, which is its output.
func checkedProblem(eq equation.Equation, starts []field.Field, times []float64, coefs map[string][]float64) (*problem, error) {
	if err := eq.Err(); err != nil {
		return nil, err
	}
	out, err := newOutput(starts, times)
	if err != nil {
		return nil, err
	}
	if err := field.ValidateCoefs(coefs, len(starts)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(coefs)) {
		if slices.Contains(eq.Names(), name) && !slices.Contains(eq.Unbound(), name) {
			return nil, fmt.Errorf("coefficient %s has a value in the equation and one for each trajectory: give only one of the two", name)
		}
		if out.Coefs == nil {
			out.Coefs = map[string][]float64{}
		}
		out.Coefs[name] = slices.Clone(coefs[name])
	}
	return &problem{out: out}, nil
}

// newProblem returns a problem for the spectral solver.
func newProblem(eq equation.Equation, starts []field.Field, times []float64, opts Options) (*problem, error) {
	p, err := checkedProblem(eq, starts, times, opts.Coefs)
	if err != nil {
		return nil, err
	}
	if p.out.HasObstacles() {
		return nil, errors.New("the fields have obstacles, and the spectral solver would go through them: use solve.Upwind, or take the masks away")
	}
	p.aliased, p.symbols, p.illPosed = opts.Aliased, make([][]complex128, len(starts)), make([]string, len(starts))
	p.remainder, p.nonlinear = eq.Remainder()
	for i := range starts {
		if i > 0 && len(opts.Coefs) == 0 {
			p.symbols[i], p.illPosed[i] = p.symbols[0], p.illPosed[0]
			continue
		}
		bound := p.bound(eq, i)
		if p.symbols[i], err = bound.Symbol(p.out.Grid); err != nil {
			return nil, err
		}
		p.illPosed[i] = strings.Join(bound.Warnings(), "; ")
	}
	return p, nil
}

// bound returns eq with one trajectory's coefficients.
func (p *problem) bound(eq equation.Equation, trajectory int) equation.Equation {
	for _, name := range slices.Sorted(maps.Keys(p.out.Coefs)) {
		eq = eq.With(name, p.out.Coefs[name][trajectory])
	}
	return eq
}

// newOutput returns trajectories that hold only their starts.
func newOutput(starts []field.Field, times []float64) (out field.Trajectories, err error) {
	if len(starts) == 0 {
		return out, errors.New("there is nothing to solve: give at least one starting field")
	}
	if err := field.ValidateTimes(times); err != nil {
		return out, err
	}
	grid := starts[0].Grid
	if size := float64(len(starts)) * float64(len(times)) * float64(grid.N) * float64(max(grid.Y.N, 1)); size > MaxValues {
		return out, fmt.Errorf("%d trajectories of %d times and %s points would take %.3g GB, and the limit is %.3g GB: solve fewer at once, or keep fewer times",
			len(starts), len(times), grid.Size(), 8e-9*size, 8e-9*MaxValues)
	}
	for i, start := range starts {
		if err := start.Validate(); err != nil {
			return out, fmt.Errorf("start %d: %w", i, err)
		}
		if start.Grid != grid {
			return out, fmt.Errorf("start %d is on the grid %+v and start 0 on %+v: solve each grid in a call of its own", i, start.Grid, grid)
		}
	}
	out = field.NewTrajectories(grid, slices.Clone(times), len(starts))
	for i, start := range starts {
		copy(out.At(i, 0).Values, start.Values)
	}
	return out, keepMasksAndTasks(&out, starts)
}

// keepMasksAndTasks gives out those of the starts. If any start has a mask, those that have none get one with no obstacle.
func keepMasksAndTasks(out *field.Trajectories, starts []field.Field) error {
	points := out.Grid.Points()
	for i, start := range starts {
		if start.Mask != nil {
			if len(start.Mask) != points {
				return fmt.Errorf("the mask of start %d has %d values: give one for each of the %d points", i, len(start.Mask), points)
			}
			if out.Masks == nil {
				out.Masks = make([]float64, len(starts)*points)
			}
			copy(out.Mask(i), start.Mask)
		}
		if start.Task != 0 {
			if out.Tasks == nil {
				out.Tasks = make([]int, len(starts))
			}
			out.Tasks[i] = start.Task
		}
	}
	return nil
}
