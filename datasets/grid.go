package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// grid returns the periodic grid of t's values. It has one point fewer than t if the last repeats the first.
// Only sums, products and quotients of x go into it, so scaling x by a power of two scales it exactly.
func (c contents) grid(t field.Trajectories, period float64) (field.Grid, []string, error) {
	seam := distinctEnds
	if c.u.axes == "" {
		seam = examineEnds(t)
	}
	all, open := field.Grid{N: t.Grid.N, Period: period}, field.Grid{N: t.Grid.N - 1, Period: period}
	var rounding float64
	if c.x != nil {
		x, _, err := c.x.values()
		if err != nil {
			return field.Grid{}, nil, err
		}
		rounding = singleRounding(x)
		if err := checkEven(c.x.name, x, rounding); err != nil {
			return field.Grid{}, nil, err
		}
		all.Origin, open.Origin = x[0], x[0]
		open.Period = x[open.N] - x[0]
		all.Period = open.Period / float64(open.N) * float64(all.N)
	}

	grid := all
	var notes []string
	switch {
	case seam == noisyEnds && c.x == nil:
		return field.Grid{}, nil, errors.New("the last point seems to repeat the first, with noise added: if it does, save u without it; if not, save x too")
	case seam == noisyEnds && period == 0:
		return field.Grid{}, nil, fmt.Errorf("the last point seems to repeat the first, with noise added: give --period %.10g if it does, or --period %.10g if it does not", open.Period, all.Period)
	case seam == jumpingEnds:
		notes = []string{"u jumps between its last point and its first, so it may not be periodic, and everything here takes it to be"}
	case seam == repeatedEnd, (seam == flatEnds || seam == noisyEnds) && c.x != nil && math.Abs(period-open.Period) < math.Abs(period-all.Period) && period != 0:
		grid = open
		notes = []string{fmt.Sprintf("the last of the %d points repeats the first, so it is dropped: %s remain", all.N, describeGrid(open))}
	case seam == flatEnds && period == 0:
		notes = []string{fmt.Sprintf("u is flat at both ends, so it cannot show whether the last point repeats the first: the period is taken as %.10g; if it does repeat, give --period %.10g", all.Period, open.Period)}
	}
	switch {
	case period == 0:
	case math.Abs(period-grid.Period) <= 2*rounding:
		grid.Period = period // more exact than float32 coordinates can say
	case !agree(grid.Period, period):
		return field.Grid{}, nil, fmt.Errorf("--period is %g, but the file's %q gives %s, a period of %.10g: leave out --period, or correct the file's x",
			period, c.x.name, describeGrid(grid), grid.Period)
	}
	return grid, notes, nil
}

// singleRounding is how far float32 may have moved the coordinates. It is zero if they hold more than float32 can,
// and at most a twentieth of a cell, so that a distant origin hides no missing point.
func singleRounding(x []float64) float64 {
	if slices.ContainsFunc(x, func(v float64) bool { return float64(float32(v)) != v }) {
		return 0
	}
	return min(0x1p-23*largest(x), (x[len(x)-1]-x[0])/float64(20*len(x)))
}

// checkEven allows each point a thousandth of a cell, for coordinates that were once printed.
func checkEven(name string, x []float64, rounding float64) error {
	for i := 1; i < len(x); i++ {
		if !positive(x[i] - x[i-1]) {
			return fmt.Errorf("%q goes from %g to %g at point %d: save the points in increasing order, each finite", name, x[i-1], x[i], i)
		}
	}
	cell := (x[len(x)-1] - x[0]) / float64(len(x)-1)
	even, worst := true, 1
	for i := 1; i < len(x); i++ {
		even = even && math.Abs(x[i]-x[0]-float64(i)*cell) <= 1e-3*cell+2*rounding
		if math.Abs(x[i]-x[i-1]-cell) > math.Abs(x[worst]-x[worst-1]-cell) {
			worst = i
		}
	}
	if !even {
		return fmt.Errorf("%q is not evenly spaced: points %d and %d, at %g and %g, are %.6g apart and the mean is %.6g; interpolate u to an even grid or, if x was only rounded, save it in full or leave it out and give --period",
			name, worst-1, worst, x[worst-1], x[worst], x[worst]-x[worst-1], cell)
	}
	return nil
}
