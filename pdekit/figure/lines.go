package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// maxBars is the most intervals of a series that are drawn as bars. More make a band.
const maxBars = 24

// Series is one curve of a line chart.
type Series struct {
	// Name is its entry in the legend. A series with no name has none, and one with no points has only that.
	Name string
	// ColourOf is the name whose colour it takes, by default its own. The families (heat, advdiff, burgers, kdv and
	// allencahn, or their titles), the arms (physics, generic, rescaled and the papers' others) and truth have one colour in every figure.
	ColourOf string
	X, Y     []float64
	// Low and High, if given, hold an interval in y for each point.
	Low, High []float64
	// Wild, if given, marks the points that do not widen the y axis, such as a run that blew up.
	// They are counted under the figure, and one that lies beyond the axis is not drawn.
	Wild []bool
	// Dashed also makes markers hollow. NoLine leaves only the markers.
	Dashed, Markers, NoLine bool

	shade color.NRGBA // in place of a colour from the palette
}

func (s Series) wild(i int) bool { return i < len(s.Wild) && s.Wild[i] }

// Lines draws curves. A point that cannot be drawn breaks its line, and is counted under the figure.
func Lines(axes Axes, series ...Series) Figure {
	chart := lineChart{x: extent{log: axes.LogX}}
	p := panel{axes: axes, values: extent{log: axes.LogY}}
	if axes.Parity {
		p.values = p.values.with(1)
	}
	wildValues := p.values
	for i, s := range series {
		name := cmp.Or(s.Name, s.ColourOf, fmt.Sprint("series ", i+1))
		if len(s.X) != len(s.Y) {
			return failed("%s has %d values of X and %d of Y: give one of each for every point", name, len(s.X), len(s.Y))
		}
		if len(s.Low) != len(s.High) || len(s.Low) != 0 && len(s.Low) != len(s.Y) {
			return failed("%s has %d points, %d values of Low and %d of High: give both for every point, or neither", name, len(s.Y), len(s.Low), len(s.High))
		}
		if len(s.Wild) != 0 && len(s.Wild) != len(s.Y) {
			return failed("%s has %d points and %d values of Wild: give one for every point, or none", name, len(s.Y), len(s.Wild))
		}
		s.ColourOf = cmp.Or(s.ColourOf, name)
		s.X, s.Y, s.Low, s.High, s.Wild = slices.Clone(s.X), slices.Clone(s.Y), slices.Clone(s.Low), slices.Clone(s.High), slices.Clone(s.Wild)
		var points, ends, wild int
		for j := range s.X {
			if !chart.x.holds(s.X[j]) || !p.values.holds(s.Y[j]) {
				points++
				continue
			}
			values := &p.values
			if s.wild(j) {
				values, wild = &wildValues, wild+1
			}
			chart.x, *values = chart.x.with(s.X[j]), values.with(s.Y[j])
			if len(s.Low) > 0 {
				*values = values.with(s.Low[j], s.High[j])
				ends += lost(p.values, s.Low[j], s.High[j])
			}
		}
		p.omitted = append(p.omitted, slices.Concat(counted(points, "point", name), counted(ends, "interval end", name))...)
		p.wild, chart.series = append(p.wild, counted(wild, "point", name)...), append(chart.series, s)
	}
	if !(p.values.low < p.values.high) { // The other points make no axis.
		p.values, p.wild = p.values.union(wildValues), nil
	}
	p.content = chart
	return single(p)
}

// lost counts the values that an axis has no place for.
func lost(axis extent, values ...float64) (n int) {
	for _, v := range values {
		if !axis.holds(v) {
			n++
		}
	}
	return n
}

type lineChart struct {
	series []Series
	x      extent
}

func (l lineChart) String() string {
	var names []string
	for _, s := range l.series {
		names = append(names, cmp.Or(s.Name, s.ColourOf))
	}
	return "curves of " + cmp.Or(abridged(names, ", "), "nothing")
}

func (l lineChart) colourKeys() (keys []string) {
	for _, s := range l.series {
		if s.shade.A == 0 {
			keys = append(keys, s.ColourOf)
		}
	}
	return keys
}

func (lineChart) height(usual vg.Length) vg.Length { return usual }

func (l lineChart) xAxis() extent { return l.x.padded(0.04) }

func (lineChart) axis(values extent) (e extent, level bool) { return values.padded(0.06), false }

func (l lineChart) build(on *plot.Plot, p panel, size vg.Point, colours palette) (entries []legendEntry) {
	x := l.xAxis()
	y, _ := l.axis(p.values)
	xTicks, yTicks := x.xTicks(size.X-yAxisWidth), y.yTicks(size.Y)
	on.X.Tick.Marker, on.Y.Tick.Marker = xTicks, yTicks
	curves, listed := make([]curve, len(l.series)), map[legendEntry]bool{}
	for i, s := range l.series {
		curves[i] = curve{Series: s, x: x, y: y, pen: pen{
			look: colours[s.ColourOf], dashed: s.Dashed,
			lined: !s.NoLine && len(s.X) != 1, marked: s.Markers || s.NoLine || len(s.X) == 1,
		}}
		if s.shade.A != 0 {
			curves[i].pen.colour = s.shade
		}
		if entry := (legendEntry{s.Name, curves[i].pen}); s.Name != "" && !listed[entry] {
			entries, listed[entry] = append(entries, entry), true
		}
	}
	on.Add(painter(func(c draw.Canvas) {
		guides(c, xTicks, yTicks)
		if p.axes.Parity {
			c.StrokeLine2(parityLine, c.Min.X, c.Y(y.place(1)), c.Max.X, c.Y(y.place(1)))
		}
		for _, layer := range []func(curve, draw.Canvas){curve.drawIntervals, curve.drawLine} {
			for _, curve := range curves {
				layer(curve, c)
			}
		}
	}))
	return entries
}

// curve is a series on its axes.
type curve struct {
	Series
	x, y extent
	pen  pen
}

func (s curve) drawable(i int) bool {
	at := s.y.place(s.Y[i])
	return s.x.holds(s.X[i]) && s.y.holds(s.Y[i]) && (!s.wild(i) || 0 < at && at < 1)
}

// stretches returns the positions of the values ys, in unbroken runs of the points that are wanted.
func (s curve) stretches(c draw.Canvas, ys []float64, wanted func(i int) bool) [][]vg.Point {
	var all [][]vg.Point
	for i, y := range ys {
		if !wanted(i) {
			continue
		}
		if i == 0 || !wanted(i-1) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], vg.Point{X: c.X(s.x.place(s.X[i])), Y: c.Y(s.y.place(y))})
	}
	return all
}

func (s curve) drawIntervals(c draw.Canvas) {
	wanted := func(i int) bool { return s.drawable(i) && !math.IsNaN(s.Low[i]) && !math.IsNaN(s.High[i]) }
	highs, freeLow, freeHigh := s.stretches(c, s.High, wanted), uncovered(len(s.X)), uncovered(len(s.X))
	for i, lows := range s.stretches(c, s.Low, wanted) {
		if len(s.X) > maxBars && len(lows) > 1 && !s.NoLine {
			slices.Reverse(highs[i])
			c.FillPolygon(s.pen.faded(0.2).colour, append(thinned(lows), thinned(highs[i])...))
			continue
		}
		for j, low := range lows {
			if newLow, newHigh := freeLow(low), freeHigh(highs[i][j]); newLow || newHigh {
				s.pen.bar(c, low, highs[i][j])
			}
		}
	}
}

func (s curve) drawLine(c draw.Canvas) {
	free := uncovered(len(s.X))
	for _, points := range s.stretches(c, s.Y, s.drawable) {
		s.pen.stroke(c, thinned(points))
		if s.pen.marked || !slices.ContainsFunc(points, func(p vg.Point) bool { return p != points[0] }) {
			for _, at := range points {
				if free(at) {
					s.pen.mark(c, at, markerRadius)
				}
			}
		}
	}
}

// thinned keeps, of each run of points within half a point in x, the first, lowest, highest and last. The line looks the same.
func thinned(points []vg.Point) []vg.Point {
	var kept []vg.Point
	for len(points) > 0 {
		low, high, end := 0, 0, 1
		for ; end < len(points) && math.Abs(float64(points[end].X-points[0].X)) < 0.5; end++ {
			if points[end].Y < points[low].Y {
				low = end
			}
			if points[end].Y > points[high].Y {
				high = end
			}
		}
		for _, i := range slices.Compact([]int{0, min(low, high), max(low, high), end - 1}) {
			kept = append(kept, points[i])
		}
		points = points[end:]
	}
	return kept
}
