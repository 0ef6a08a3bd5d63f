package equation

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// Equation is u_t = F(u), with values for some or all of its named coefficients. It never changes once made.
type Equation struct {
	rate   *node
	values map[string]float64
	err    error
}

// Five standard families. Their coefficients have no values until [Equation.With] gives them.
var (
	Heat      = MustParse("u_t = nu*u_xx")
	AdvDiff   = MustParse("u_t = -c*u_x + nu*u_xx")
	Burgers   = MustParse("u_t = -u*u_x + nu*u_xx")
	KdV       = MustParse("u_t = -u*u_x - delta*u_xxx")
	AllenCahn = MustParse("u_t = eps*u_xx + u - u^3")
)

// With returns the equation with a value for the named coefficient, in place of any that it had.
// A name that the equation lacks, or a value that leaves it undefined, is kept as the result's [Equation.Err].
func (e Equation) With(name string, value float64) Equation {
	if e.Err() != nil {
		return e
	}
	switch names := e.Names(); {
	case len(names) == 0:
		e.err = fmt.Errorf("%s has no named coefficients, so %q cannot be set: write the name into the equation", e, name)
	case !slices.Contains(names, name):
		e.err = fmt.Errorf("%s has no coefficient %q: it has %s", e, name, strings.Join(names, ", "))
	case math.IsNaN(value) || math.IsInf(value, 0):
		e.err = fmt.Errorf("coefficient %s is %g: it must be finite", name, value)
	}
	if e.err != nil {
		return e
	}
	values := map[string]float64{}
	maps.Copy(values, e.values)
	values[name] = value
	e.values = values
	e.rate.walk(func(n *node) {
		if e.err == nil && n.undefined(values) {
			e.err = fmt.Errorf("%s has no finite value when %s = %g: choose another value", format(n, nil, plain), name, value)
		}
	})
	return e
}

// Err reports a mistake in a call of [Equation.With], or an equation that did not come from [Parse].
// Everything that computes with the equation and can fail returns this error first.
func (e Equation) Err() error {
	if e.rate == nil && e.err == nil {
		return errors.New(`there is no equation: make one with equation.Parse("u_t = ...")`)
	}
	return e.err
}

// Fits returns [Equation.Err], or else an error if the equation has y and the grid does not. An equation with no y fits
// any grid: lap(u) is the Laplacian of the grid that it meets, and u_xx is always in x alone.
func (e Equation) Fits(grid field.Grid) error {
	if err := cmp.Or(e.Err(), grid.Validate()); err != nil {
		return err
	}
	if !grid.Planar() && e.rate.has((*node).namesY) {
		return fmt.Errorf("%s has y, and the grid has only x: give data in two dimensions, or leave out the terms in y; lap(u) suits both", e)
	}
	return nil
}

// Positioned reports whether x or y appears by itself, in a forcing or a coefficient.
// A model that commutes with shifts, as the plain FNO does, cannot learn such an equation.
func (e Equation) Positioned() bool {
	return e.rate.has(func(n *node) bool { return n.kind == position })
}

// Names returns all the named coefficients, sorted.
func (e Equation) Names() []string {
	var names []string
	e.rate.walk(func(n *node) {
		if n.kind == coefficient {
			names = append(names, n.name)
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// Unbound returns the named coefficients that have no value yet, sorted. They must be given for each trajectory.
func (e Equation) Unbound() []string {
	return slices.DeleteFunc(e.Names(), func(name string) bool {
		_, bound := e.values[name]
		return bound
	})
}

// Complete returns [Equation.Err], or else an error that names the coefficients with no value.
func (e Equation) Complete() error {
	if err := e.Err(); err != nil {
		return err
	}
	if names := e.Unbound(); len(names) > 0 {
		return fmt.Errorf("%s has no value for %s: give one with With(%q, value), or --coef %s=VALUE on the command line",
			e, strings.Join(names, ", "), names[0], names[0])
	}
	return nil
}
