package datasets

import (
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// grid returns the periodic grid of the part's values, and the values without any last point that repeats the first.
func (p *part) grid(values []float64, opts Options) (field.Grid, []float64, error) {
	if !p.has(yAxis) && opts.PeriodY != 0 {
		return field.Grid{}, nil, fmt.Errorf("--period-y is given, but the axes of %v are %s: leave it out, or name y in --axes", p.u, p.spell(p.u))
	}
	x := direction{part: p, role: xAxis, flag: "--period", period: opts.Period, lines: lines{values, p.length(xAxis), p.length(yAxis)}}
	grid, err := x.resolve(opts.Periodic)
	if err != nil || !p.has(yAxis) {
		return grid, x.lines.values, err
	}
	y := direction{part: p, role: yAxis, flag: "--period-y", period: opts.PeriodY, lines: lines{x.lines.values, p.length(yAxis), 1}}
	if p.lacksY(opts) {
		p.coordinate[yAxis], y.period = p.coordinate[xAxis], opts.Period
		p.note("there is no vector named y, so y is taken to be like x: if it is not, give --period-y")
	}
	second, err := y.resolve(opts.Periodic)
	grid.Y = field.Axis{N: second.N, Period: second.Period, Origin: second.Origin}
	return grid, y.lines.values, err
}

// direction is x or y, with the period that its flag gives, or zero.
type direction struct {
	*part
	role   role
	flag   string
	period float64
	lines  lines
}

// resolve returns the direction's circle, and drops from the lines a last point that repeats the first.
func (d *direction) resolve(periodic bool) (field.Grid, error) {
	all, open, rounding, err := d.candidates()
	if err != nil {
		return field.Grid{}, err
	}
	if d.reversed[d.role] {
		d.lines.reverse()
	}
	seam, within, coordinate := distinctEnds, "", d.coordinate[d.role]
	if !d.u.distinctEnds {
		seam = d.lines.examineEnds()
	}
	if d.has(yAxis) {
		within = fmt.Sprintf("in %v, ", d.role)
	}
	grid := all
	switch {
	case seam == noisyEnds && coordinate == nil:
		return grid, fmt.Errorf("%sthe last point seems to repeat the first, with noise added: if it does, save u without it; if not, save %v too", within, d.role)
	case seam == noisyEnds && d.period == 0:
		return grid, fmt.Errorf("%sthe last point seems to repeat the first, with noise added: give %s %.10g if it does, or %[2]s %.10[4]g if it does not", within, d.flag, open.Period, all.Period)
	case seam == repeatedEnd, seam != distinctEnds && coordinate != nil && d.period != 0 && math.Abs(d.period-open.Period) < math.Abs(d.period-all.Period):
		grid, d.lines = open, d.lines.withoutLast()
		d.note("%sthe last of the %d points repeats the first, so it is dropped: %s remain", within, all.N, describeGrid(open))
	case seam == flatEnds && d.period == 0:
		d.note("%su is flat at both ends, so it cannot show whether the last point repeats the first: the period is taken as %.10g; if it does repeat, give %s %.10g", within, all.Period, d.flag, open.Period)
	}
	if !periodic && !d.u.periodic {
		if err := d.checkPeriodic(); err != nil {
			return grid, err
		}
	}
	switch {
	case d.period == 0:
	case math.Abs(d.period-grid.Period) <= 2*rounding:
		grid.Period = d.period // more exact than rounded coordinates can say
	case !agree(grid.Period, d.period):
		return grid, fmt.Errorf("%s is %g, but the file's %q gives %s, a period of %.10g: leave out %[1]s, or correct the file",
			d.flag, d.period, coordinate.name, describeGrid(grid), grid.Period)
	}
	return grid, nil
}

// candidates returns the circle of all the points, that of all but the last, and how far rounding may have moved a point.
// Only sums, products and quotients of the coordinates go into them, so scaling by a power of two scales them exactly.
func (d *direction) candidates() (all, open field.Grid, rounding float64, err error) {
	all, open = field.Grid{N: d.lines.n, Period: d.period}, field.Grid{N: d.lines.n - 1, Period: d.period}
	coordinate := d.coordinate[d.role]
	if coordinate == nil {
		return all, open, 0, nil
	}
	x, err := d.coordinates(d.role)
	if err != nil {
		return all, open, 0, err
	}
	all.Origin, open.Origin = x[0], x[0]
	open.Period = x[open.N] - x[0]
	all.Period = open.Period / float64(open.N) * float64(all.N)
	rounding = max(singleRounding(x), coordinate.rounding)
	return all, open, rounding, d.checkEven(coordinate.name, x, rounding)
}

func (d *direction) checkPeriodic() error {
	perSnapshot := len(d.lines.values) / d.lines.n / (d.spans[trajectoryAxis].count * d.spans[timeAxis].count)
	// A start need not be smooth: the equation is what makes a field periodic.
	found, broken := d.lines.findBreak(func(line int) bool { return line/perSnapshot%d.spans[timeAxis].count > 0 })
	if !broken {
		return nil
	}
	return fmt.Errorf("%v is not periodic in %v: at %s, its %s by %.3g between the last point and the first, and by at most %.3g between any others; only periodic fields are supported, so if this one is, give --periodic",
		d.u, d.role, d.where(found.line/perSnapshot), found.what, found.seam, found.inside)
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
func (d *direction) checkEven(name string, x []float64, rounding float64) error {
	for i := 1; i < len(x); i++ {
		if !positive(x[i] - x[i-1]) {
			return fmt.Errorf("%q goes from %g to %g at point %d: save the points in order, each finite", name, x[i-1], x[i], i)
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
		return fmt.Errorf("%q is not evenly spaced: points %d and %d, at %g and %g, are %.6g apart and the mean is %.6g; interpolate u to an even grid or, if it was only rounded, save it in full or leave it out and give %s",
			name, d.inFile(d.role, worst-1), d.inFile(d.role, worst), x[worst-1], x[worst], x[worst]-x[worst-1], cell, d.flag)
	}
	return nil
}
