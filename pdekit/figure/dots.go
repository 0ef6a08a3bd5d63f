package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pdekit/lab/pdekit/stats"
)

const (
	maxDots      = 200
	dotRowHeight = 26
)

// Dot is one row of a dot chart.
type Dot struct {
	Name string
	// ColourOf is the name whose colour it takes, as in [Series]. Without it, a row that is no family or arm is grey.
	ColourOf string
	// Interval is the estimate. If Low and High are both zero or both NaN it has no bar, and if all of it is zero only Samples are drawn.
	stats.Interval
	// Samples, such as each seed's error, are drawn as small faint dots.
	Samples []float64
}

func (d Dot) hasBar() bool   { return d.Low != 0 || d.High != 0 }
func (d Dot) hasValue() bool { return d.Value != 0 || d.hasBar() || len(d.Samples) == 0 }

// Dots draws a row for each dot, from the top down. Values run along x, so X, LogX and Parity describe them.
func Dots(axes Axes, dots ...Dot) Figure {
	if len(dots) == 0 || len(dots) > maxDots {
		return failed("a dot chart takes 1 to %d rows, not %d", maxDots, len(dots))
	}
	if axes.LogY {
		return failed("a dot chart's values run along x: set LogX in place of LogY")
	}
	p := panel{axes: axes, values: extent{log: axes.LogX}}
	if axes.Parity {
		p.values = p.values.with(1)
	}
	chart := make(dotChart, len(dots))
	for i, d := range dots {
		name := cmp.Or(d.Name, fmt.Sprint("row ", i+1))
		d.Samples = slices.Clone(d.Samples)
		if math.IsNaN(d.Low) && math.IsNaN(d.High) {
			d.Low, d.High = 0, 0
		}
		if _, fixed := fixedLook(d.Name); fixed {
			d.ColourOf = cmp.Or(d.ColourOf, d.Name) // Other rows are grey: their names tell them apart.
		}
		var estimate, ends []float64
		if d.hasValue() {
			estimate = []float64{d.Value}
		}
		if d.hasBar() {
			ends = []float64{d.Low, d.High}
		}
		p.values = p.values.with(slices.Concat(estimate, ends, d.Samples)...)
		p.omitted = slices.Concat(p.omitted, counted(lost(p.values, estimate...), "estimate", name),
			counted(lost(p.values, ends...), "interval end", name), counted(lost(p.values, d.Samples...), "sample", name))
		chart[i] = d
	}
	p.content = chart
	return single(p)
}

type dotChart []Dot

func (dots dotChart) String() string {
	var rows []string
	for _, d := range dots {
		switch {
		case d.hasBar():
			rows = append(rows, fmt.Sprintf("%s %v", d.Name, d.Interval))
		case d.hasValue():
			rows = append(rows, fmt.Sprintf("%s %.3g", d.Name, d.Value))
		case len(d.Samples) > mostListed:
			rows = append(rows, fmt.Sprintf("%s %.3g and %d more", d.Name, d.Samples[:mostListed], len(d.Samples)-mostListed))
		default:
			rows = append(rows, fmt.Sprintf("%s %.3g", d.Name, d.Samples))
		}
	}
	return abridged(rows, ", ")
}

func (dots dotChart) colourKeys() (keys []string) {
	for _, d := range dots {
		keys = append(keys, d.ColourOf)
	}
	return keys
}

func (dots dotChart) height(vg.Length) vg.Length {
	return 80 + dotRowHeight*vg.Length(max(2, len(dots)))
}

func (dotChart) axis(values extent) (e extent, level bool) { return values.padded(0.08), true }

func (dots dotChart) build(on *plot.Plot, p panel, size vg.Point, colours palette) []legendEntry {
	rows := make(plot.ConstantTicks, len(dots))
	var labels vg.Length
	for i, d := range dots {
		rows[i] = plot.Tick{Value: 1 - (float64(i)+0.5)/float64(len(dots)), Label: wrap(d.Name, on.Y.Tick.Label, 0.4*size.X, 2)}
		labels = max(labels, on.Y.Tick.Label.Width(rows[i].Label))
	}
	x, _ := dots.axis(p.values)
	ticks := x.xTicks(size.X - max(labels+gap, yAxisWidth))
	on.X.Tick.Marker, on.Y.Tick.Marker = ticks, rows
	on.Add(painter(func(c draw.Canvas) {
		guides(c, ticks, nil)
		if p.axes.Parity {
			c.StrokeLine2(parityLine, c.X(x.place(1)), c.Min.Y, c.X(x.place(1)), c.Max.Y)
		}
		for i, d := range dots {
			d.draw(c, x, c.Y(rows[i].Value), pen{look: look{colours[d.ColourOf].colour, circle}})
		}
	}))
	return nil
}

func (d Dot) draw(c draw.Canvas, x extent, y vg.Length, with pen) {
	at := func(v float64) vg.Point { return vg.Point{X: c.X(x.place(v)), Y: y} }
	free := uncovered(len(d.Samples))
	for i, v := range d.Samples {
		spread := vg.Point{Y: 14 * (0.5 - (vg.Length(i)+0.5)/vg.Length(len(d.Samples)))} // so that equal samples all show
		if x.holds(v) && free(at(v).Add(spread)) {
			with.faded(0.5).mark(c, at(v).Add(spread), 2)
		}
	}
	if d.hasBar() && !math.IsNaN(d.Low) && !math.IsNaN(d.High) {
		with.bar(c, at(d.Low), at(d.High))
	}
	if d.hasValue() && x.holds(d.Value) {
		with.mark(c, at(d.Value), 3.6)
	}
}
