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

// Grid returns the axis as a grid in one dimension. Its [Grid.X] is the coordinates y.
func (a Axis) Grid() Grid { return Grid{N: a.N, Period: a.Period, Origin: a.Origin} }

// Planar reports whether the grid has two dimensions.
func (g Grid) Planar() bool { return g.Y != Axis{} }

// Dims returns the number of points along each direction.
func (g Grid) Dims() []int {
	if g.Planar() {
		return []int{g.N, g.Y.N}
	}
	return []int{g.N}
}

// Size writes the numbers of points, as in "64" and "64×48".
func (g Grid) Size() string {
	if g.Planar() {
		return fmt.Sprintf("%d×%d", g.N, g.Y.N)
	}
	return fmt.Sprint(g.N)
}

// Points is the number of values in a field.
func (g Grid) Points() int { return g.N * max(g.Y.N, 1) }

// Circle returns n points on [0, 2π), where wavenumbers are whole numbers.
func Circle(n int) Grid { return Grid{N: n, Period: 2 * math.Pi} }

// Torus returns nx by ny points on [0, 2π)².
func Torus(nx, ny int) Grid {
	return Grid{N: nx, Period: 2 * math.Pi, Y: Axis{N: ny, Period: 2 * math.Pi}}
}

// Validate reports a grid that has no points, or whose period or origin is unusable.
func (g Grid) Validate() error {
	switch {
	case g.N < 1:
		return fmt.Errorf("the grid has %d points: it needs at least one", g.N)
	case !finite(g.Period) || g.Period <= 0:
		return fmt.Errorf("the grid's period is %g: set it to the length of the domain", g.Period)
	case !finite(g.Origin):
		return fmt.Errorf("the grid's origin is %g: set it to the coordinate of the first point", g.Origin)
	case g.Planar():
		if err := g.Y.Grid().Validate(); err != nil {
			return fmt.Errorf("in y, %w", err)
		}
	}
	return nil
}

// Sample returns the field whose value at each point is f(x), whatever its y.
func (g Grid) Sample(f func(x float64) float64) Field {
	return g.SampleXY(func(x, _ float64) float64 { return f(x) })
}

// SampleXY returns the field whose value at each point is f(x, y). In one dimension y is 0.
func (g Grid) SampleXY(f func(x, y float64) float64) Field {
	ys := []float64{0}
	if g.Planar() {
		ys = g.Y.Grid().X()
	}
	values := make([]float64, 0, g.Points())
	for _, x := range g.X() {
		for _, y := range ys {
			values = append(values, f(x, y))
		}
	}
	return Field{Grid: g, Values: values}
}

// point names the place of a field's value.
func (g Grid) point(index int) string {
	if g.Planar() {
		return fmt.Sprintf("point (%d, %d)", index/g.Y.N, index%g.Y.N)
	}
	return fmt.Sprint("point ", index)
}

// X returns the N coordinates in x.
func (g Grid) X() []float64 {
	x := make([]float64, g.N)
	for i := range x {
		x[i] = g.Origin + g.Period*float64(i)/float64(g.N)
	}
	return x
}

// Field is one scalar snapshot: a value at each point of its grid.
type Field struct {
	Grid   Grid
	Values []float64
	// Mask and Task are those of the snapshot's trajectory. A model's step passes them on, and arithmetic drops them.
	Mask []float64
	Task int
}

// Validate reports an unusable grid, a wrong number of values, or the first value that is not finite.
func (f Field) Validate() error {
	if err := f.Grid.Validate(); err != nil {
		return err
	}
	if len(f.Values) != f.Grid.Points() {
		return fmt.Errorf("the field has %d values for a grid of %s points: give one for each point", len(f.Values), f.Grid.Size())
	}
	if i := firstNonFinite(f.Values); i >= 0 {
		return fmt.Errorf("the field is %g at %s: every value must be finite", f.Values[i], f.Grid.point(i))
	}
	return nil
}

func finite(v float64) bool { return v-v == 0 }

// firstNonFinite returns the index of the first NaN or infinity, or -1.
func firstNonFinite(values []float64) int {
	return slices.IndexFunc(values, func(v float64) bool { return !finite(v) })
}
