package field

import "math"

// Grid is N evenly spaced points on a circle. The point at Origin+Period is the first one again, and is not stored.
type Grid struct {
	N      int
	Period float64
	Origin float64
}

// Circle returns n points on [0, 2π), where wavenumbers are whole numbers.
func Circle(n int) Grid { return Grid{N: n, Period: 2 * math.Pi} }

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
