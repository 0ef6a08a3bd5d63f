package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// valued is a chart with an axis of values. It returns that axis's range, and whether it runs along x.
type valued interface {
	content
	axis(values extent) (e extent, level bool)
}

// Marked returns the figure with a dotted line at a value in each chart of lines, dots or bars.
func (f Figure) Marked(value float64) Figure { return f.marked(value, 0) }

// Zeroed returns the figure with a dotted line at zero in each such chart, and a grey band that reaches so far to each side.
func (f Figure) Zeroed(reach float64) Figure { return f.marked(0, reach) }

func (f Figure) marked(value, reach float64) Figure {
	f.panels = slices.Clone(f.panels)
	for i, p := range f.panels {
		if chart, ok := p.content.(valued); ok && p.values.holds(value) {
			f.panels[i].content, f.panels[i].values = markedChart{chart, value, reach}, p.values.with(value-reach, value+reach)
		}
	}
	return f
}

type markedChart struct {
	valued
	value, reach float64
}

func (m markedChart) build(on *plot.Plot, p panel, size vg.Point, colours palette) []legendEntry {
	axis, level := m.axis(p.values)
	across := func(c draw.Canvas, v float64) []vg.Point {
		at := axis.place(v)
		if level {
			return []vg.Point{{X: c.X(at), Y: c.Min.Y}, {X: c.X(at), Y: c.Max.Y}}
		}
		return []vg.Point{{X: c.Min.X, Y: c.Y(at)}, {X: c.Max.X, Y: c.Y(at)}}
	}
	if m.reach > 0 {
		on.Add(painter(func(c draw.Canvas) {
			fillBox(c, rgb(0xdddddd), across(c, m.value-m.reach)[0], across(c, m.value+m.reach)[1])
		}))
	}
	entries := m.valued.build(on, p, size, colours)
	on.Add(painter(func(c draw.Canvas) { c.StrokeLines(parityLine, across(c, m.value)) }))
	return entries
}

// fillBox fills the rectangle between two opposite corners.
func fillBox(c draw.Canvas, colour color.Color, a, b vg.Point) {
	c.FillPolygon(colour, []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}})
}
