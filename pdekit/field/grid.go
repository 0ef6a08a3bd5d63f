package field

import (
	"fmt"
	"math"
	"slices"
)

// Grid is N evenly spaced points on a circle. The point at Origin+Period is the first one again, and is not stored.
// A grid in two dimensions has a second circle, Y, and its values are laid out [x, y].
type Grid struct {
	N      int
	Period float64
	Origin float64
	Y      Axis
}

// Axis is the second direction of a [Grid]. It is zero in one dimension.
type Axis struct {
	N      int
	Period float64
	Origin float64
}

// Dims returns the number of points along each direction.
func (g Grid) Dims() []int {
	if g.Y == (Axis{}) {
		return []int{g.N}
	}
	return []int{g.N, g.Y.N}
}

// Points is the number of values in a field.
func (g Grid) Points() int { return g.N * max(g.Y.N, 1) }

// Circle returns n points on [0, 2π), where wavenumbers are whole numbers.
func Circle(n int) Grid { return Grid{N: n, Period: 2 * math.Pi} }

// Validate reports a grid that has no points, or whose period or origin is unusable.
func (g Grid) Validate() error {
	switch {
	case g.N < 1:
		return fmt.Errorf("the grid has %d points: it needs at least one", g.N)
	case !finite(g.Period) || g.Period <= 0:
		return fmt.Errorf("the grid's period is %g: set it to the length of the domain", g.Period)
	case !finite(g.Origin):
		return fmt.Errorf("the grid's origin is %g: set it to the coordinate of the first point", g.Origin)
	}
	return nil
}

// Sample returns the field whose value at each point x is f(x).
func (g Grid) Sample(f func(x float64) float64) Field {
	values := g.X()
	for i, x := range values {
		values[i] = f(x)
	}
	return Field{Grid: g, Values: values}
}

// X returns the coordinates of the points.
func (g Grid) X() []float64 {
	x := make([]float64, g.N)
	for i := range x {
		x[i] = g.Origin + g.Period*float64(i)/float64(g.N)
	}
	return x
}

// Bins is the length of a real field's spectrum: bins 0 to N/2.
func (g Grid) Bins() int { return g.N/2 + 1 }

// Wavenumber returns 2π·bin/Period.
func (g Grid) Wavenumber(bin int) float64 { return float64(bin) * (2 * math.Pi / g.Period) }

// Field is one scalar snapshot: a value at each point of its grid.
type Field struct {
	Grid   Grid
	Values []float64
}

// Validate reports an unusable grid, a wrong number of values, or the first value that is not finite.
func (f Field) Validate() error {
	if err := f.Grid.Validate(); err != nil {
		return err
	}
	if len(f.Values) != f.Grid.Points() {
		return fmt.Errorf("the field has %d values for a grid of %d points: give one for each point", len(f.Values), f.Grid.Points())
	}
	if i := firstNonFinite(f.Values); i >= 0 {
		return fmt.Errorf("the field is %g at point %d: every value must be finite", f.Values[i], i)
	}
	return nil
}

func finite(v float64) bool { return v-v == 0 }

// firstNonFinite returns the index of the first NaN or infinity, or -1.
func firstNonFinite(values []float64) int {
	return slices.IndexFunc(values, func(v float64) bool { return !finite(v) })
}
