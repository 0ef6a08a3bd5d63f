package figure

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const barThickness = 11

// Bar is one series of a bar chart, with a value for each row.
type Bar struct {
	// Name is its entry in the legend. The bars of a series with no name take their rows' colours, as dots do.
	Name   string
	Values []float64
}

// Bars draws level bars from zero, in rows from the top down, and writes each value beside its bar. NaN is written as n/a.
func Bars(axes Axes, rows []string, bars ...Bar) Figure {
	if count := len(rows) * len(bars); count == 0 || count > maxDots {
		return failed("a bar chart takes 1 to %d bars, not %d", maxDots, count)
	}
	if axes.LogX || axes.LogY || axes.Parity {
		return failed("bars start from zero: draw ratios and logarithms with Dots")
	}
	p, chart := panel{axes: axes, values: extent{}.with(0)}, barChart{rows: slices.Clone(rows)}
	for _, b := range bars {
		if len(b.Values) != len(rows) {
			return failed("the bars %q have %d values for %d rows: give one a row", b.Name, len(b.Values), len(rows))
		}
		p.values, chart.bars = p.values.with(b.Values...), append(chart.bars, Bar{b.Name, slices.Clone(b.Values)})
	}
	p.content = chart
	return single(p)
}

type barChart struct {
	rows []string
	bars []Bar
}

func (b barChart) String() string {
	var all []string
	for i, row := range b.rows {
		for _, bar := range b.bars {
			row += fmt.Sprintf(" %.3g", bar.Values[i])
		}
		all = append(all, row)
	}
	return abridged(all, ", ")
}

func (b barChart) colourKey(bar Bar, row int) string {
	if _, fixed := fixedLook(b.rows[row]); fixed && bar.Name == "" {
		return b.rows[row]
	}
	return bar.Name
}

func (b barChart) colourKeys() (keys []string) {
	for _, bar := range b.bars {
		for row := range b.rows {
			keys = append(keys, b.colourKey(bar, row))
		}
	}
	return keys
}

func (b barChart) height(vg.Length) vg.Length {
	return 60 + vg.Length(len(b.rows)*(barThickness*len(b.bars)+8))
}

// axis leaves room for the values after the longest bar.
func (barChart) axis(values extent) (e extent, level bool) {
	e = values.padded(0.2)
	if values.low == 0 {
		e.low = 0
	}
	return e, true
}

func (b barChart) build(on *plot.Plot, p panel, size vg.Point, colours palette) (entries []legendEntry) {
	rows := make(plot.ConstantTicks, len(b.rows))
	for i, row := range b.rows {
		rows[i] = plot.Tick{Value: 1 - (float64(i)+0.5)/float64(len(rows)), Label: wrap(row, on.Y.Tick.Label, 0.4*size.X, 1)}
	}
	x, _ := b.axis(p.values)
	ticks := x.xTicks(0.6 * size.X)
	on.X.Tick.Marker, on.Y.Tick.Marker = ticks, rows
	for _, bar := range b.bars {
		if bar.Name != "" {
			entries = append(entries, legendEntry{bar.Name, pen{look: look{colours[bar.Name].colour, square}, marked: true}})
		}
	}
	on.Add(painter(func(c draw.Canvas) {
		guides(c, ticks, nil)
		for k, bar := range b.bars {
			for i, v := range bar.Values {
				bottom := c.Y(rows[i].Value) + barThickness*(vg.Length(len(b.bars))/2-vg.Length(k+1))
				zero, label := c.X(x.place(0)), "n/a"
				end := zero
				if x.holds(v) {
					end, label = c.X(x.place(v)), fmt.Sprintf("%.3g", v)
					fillBox(c, colours[b.colourKey(bar, i)].colour, vg.Point{X: zero, Y: bottom}, vg.Point{X: end, Y: bottom + barThickness - 1})
				}
				c.FillText(textStyle(smallText, text.XLeft, text.YBottom), vg.Point{X: max(zero, end) + 3, Y: bottom + 2}, label)
			}
		}
	}))
	return entries
}
