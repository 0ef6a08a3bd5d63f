package figure

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	maxLegendEntries = 40
	legendRowHeight  = 14
	legendSample     = 22 // the length of an entry's line
	legendTextStart  = legendSample + 5
)

type legendEntry struct {
	name string
	pen  pen
}

// legend is entries in aligned columns. It sits outside the axes, so it never covers data.
type legend struct {
	entries []legendEntry
	widths  []vg.Length // of each column
}

// newLegend takes as few rows as fit the width, and fills them evenly.
func newLegend(entries []legendEntry, width vg.Length) legend {
	l := legend{entries: slices.Clone(entries[:min(len(entries), maxLegendEntries)])}
	if more := len(entries) - maxLegendEntries; more > 0 {
		l.entries = append(l.entries, legendEntry{name: fmt.Sprintf("and %d more", more)})
	}
	for i, e := range l.entries {
		l.entries[i].name = wrap(e.name, labelStyle, width-legendTextStart, 1)
	}
	for rows := 1; rows <= len(l.entries); rows++ {
		l.widths = make([]vg.Length, (len(l.entries)+rows-1)/rows)
		for i, e := range l.entries {
			column := i % len(l.widths)
			l.widths[column] = max(l.widths[column], legendTextStart+labelStyle.Width(e.name))
		}
		if l.width() <= width {
			break
		}
	}
	return l
}

func (l legend) width() vg.Length {
	total := vg.Length(-gap)
	for _, w := range l.widths {
		total += w + gap
	}
	return total
}

func (l legend) height() vg.Length {
	if len(l.entries) == 0 {
		return 0
	}
	rows := (len(l.entries) + len(l.widths) - 1) / len(l.widths)
	return vg.Length(rows)*legendRowHeight + 4
}

// draw hangs the legend from the middle of its top edge.
func (l legend) draw(c draw.Canvas, top vg.Point) {
	at := top
	for i, e := range l.entries {
		column := i % len(l.widths)
		if column == 0 {
			at = vg.Point{X: top.X - l.width()/2, Y: at.Y - legendRowHeight}
		}
		left := at.Add(vg.Point{Y: smallText / 3})
		e.pen.stroke(c, []vg.Point{left, left.Add(vg.Point{X: legendSample})})
		if e.pen.marked {
			e.pen.mark(c, left.Add(vg.Point{X: legendSample / 2}), markerRadius)
		}
		c.FillText(labelStyle, at.Add(vg.Point{X: legendTextStart}), e.name)
		at.X += l.widths[column] + gap
	}
}
