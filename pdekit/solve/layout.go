package solve

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pdekit/lab/pdekit/field"
)

// Rectangles describes random layouts of obstacles whose sides lie along the axes.
type Rectangles struct {
	Count int
	// Shortest and Longest bound each side, as shares of the domain's length in that direction.
	Shortest, Longest float64
}

// Validate reports a count or sides that make no layout.
func (r Rectangles) Validate() error {
	const most = 1000
	if r.Count < 0 || r.Count > most {
		return fmt.Errorf("a layout has 0 to %d obstacles, not %d", most, r.Count)
	}
	if !(0 < r.Shortest && r.Shortest <= r.Longest && r.Longest < 1) {
		return fmt.Errorf("the obstacles' sides are %g to %g: give them as shares of the domain, with 0 < Shortest ≤ Longest < 1", r.Shortest, r.Longest)
	}
	return nil
}

// Draw returns a mask on the grid, which is 1 inside the rectangles. Each side is a uniform whole number of cells
// between the bounds, which are rounded to at least one cell. A rectangle lies anywhere with equal chance, so it may
// cross the periodic boundary or overlap another. In one dimension it is an interval.
func (r Rectangles) Draw(grid field.Grid, random *rand.Rand) []float64 {
	side := func(n int) (first, cells int) {
		whole := func(share float64) int { return max(1, int(math.Round(share*float64(n)))) }
		return random.IntN(n), whole(r.Shortest) + random.IntN(whole(r.Longest)-whole(r.Shortest)+1)
	}
	mask, nx, ny := make([]float64, grid.Points()), grid.N, max(grid.Y.N, 1)
	for range r.Count {
		x, width := side(nx)
		y, height := side(ny)
		for i := range width {
			for j := range height {
				mask[(x+i)%nx*ny+(y+j)%ny] = 1
			}
		}
	}
	return mask
}
