package figure

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths are in points.
const (
	margin = 8
	gap    = 12
	// yAxisWidth is about what a y axis takes with its labels.
	yAxisWidth = 56
)

// page is a figure laid out: rows of panels, each with its legend under it, then a legend that all share, then the footer.
type page struct {
	size, cell vg.Point
	plots      [][]*plot.Plot
	legends    [][]legend
	shared     legend
	footer     string
}

// cellSize keeps three columns within the width of a notebook.
func cellSize(columns int) vg.Point {
	switch columns {
	case 1:
		return vg.Point{X: 430, Y: 265}
	case 2:
		return vg.Point{X: 320, Y: 230}
	}
	return vg.Point{X: 228, Y: 190}
}

func (f Figure) layOut() page {
	pg := page{cell: cellSize(f.columns)}
	var keys []string
	var height vg.Length
	for _, p := range f.panels {
		keys = append(keys, p.content.colourKeys()...)
		needed := p.content.height(pg.cell.Y)
		if pic, ok := p.content.(picture); ok && pic.aspect > 0 {
			needed = pic.scaledHeight(pg.cell.X)
		}
		height = max(height, needed)
	}
	pg.cell.Y = height
	colours := newPalette(keys)
	width := vg.Length(f.columns)*(pg.cell.X+gap) - gap

	var entries [][]legendEntry
	for row := range slices.Chunk(f.panels, f.columns) {
		plots := make([]*plot.Plot, f.columns)
		for i, p := range row {
			plots[i] = newPlot(p.axes, pg.cell)
			entries = append(entries, p.content.build(plots[i], p, pg.cell, colours))
		}
		pg.plots = append(pg.plots, plots)
	}
	if !slices.ContainsFunc(entries, func(e []legendEntry) bool { return !slices.Equal(e, entries[0]) }) {
		pg.shared = newLegend(entries[0], width)
		clear(entries)
	}
	pg.size = vg.Point{X: width + 2*margin, Y: pg.panelsHeight() + pg.shared.height() + 2*margin}
	for row := range slices.Chunk(entries, f.columns) {
		var legends []legend
		for _, e := range row {
			legends = append(legends, newLegend(e, pg.cell.X))
		}
		pg.legends = append(pg.legends, legends)
		pg.size.Y += tallest(legends)
	}
	if pg.footer = wrap(f.footer(), footerStyle, width, maxFooterLines); pg.footer != "" {
		pg.size.Y += footerStyle.Height(pg.footer) + margin
	}
	return pg
}

func (pg page) panelsHeight() vg.Length { return vg.Length(len(pg.plots))*(pg.cell.Y+gap) - gap }

func tallest(legends []legend) (height vg.Length) {
	for _, l := range legends {
		height = max(height, l.height())
	}
	return height
}

func (pg page) draw(on vg.CanvasSizer) {
	c := draw.New(on)
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	c.FillText(footerStyle, c.Min.Add(vg.Point{Y: 2}), pg.footer)

	// The panels are aligned as if there were no legends, and then each row moves down by the legends above it.
	c.Min.Y = c.Max.Y - pg.panelsHeight()
	tiles := draw.Tiles{Rows: len(pg.plots), Cols: len(pg.plots[0]), PadX: gap, PadY: gap}
	var down vg.Length
	for r, cells := range plot.Align(pg.plots, tiles, c) {
		cells = cells[:len(pg.legends[r])]
		top := slices.MaxFunc(cells, func(a, b draw.Canvas) int { return cmp.Compare(a.Max.Y, b.Max.Y) }).Max.Y - down
		for i, l := range pg.legends[r] {
			cell := draw.Crop(cells[i], 0, 0, -down, -down)
			data := drawPlot(pg.plots[r][i], cell, top)
			l.draw(c, vg.Point{X: centredWithin(tiles.At(c, i, r), data.Center().X, l.width()), Y: cell.Min.Y})
		}
		down += tallest(pg.legends[r])
	}
	pg.shared.draw(c, vg.Point{X: c.Center().X, Y: c.Min.Y - down})
}

// drawPlot hangs the title from its row's top, centred over the data area, which it returns. gonum/plot would count the y labels in.
func drawPlot(p *plot.Plot, cell draw.Canvas, top vg.Length) draw.Canvas {
	data, untitled := p.DataCanvas(cell), *p
	if title, style := p.Title.Text, p.Title.TextStyle; title != "" {
		top += style.FontExtents().Descent
		cell.FillText(style, vg.Point{X: centredWithin(cell, data.Center().X, style.Width(title)), Y: top}, title)
		cell.Max.Y -= style.Height(title) + p.Title.Padding
		untitled.Title.Text = ""
	}
	untitled.Draw(cell)
	return data
}

// centredWithin returns the centre nearest to x at which something of this width stays inside c.
func centredWithin(c draw.Canvas, x, width vg.Length) vg.Length {
	return max(c.Min.X+width/2, min(c.Max.X-width/2, x))
}

func newPlot(axes Axes, size vg.Point) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.TextStyle = textStyle(11, text.XCenter, text.YTop)
	p.Title.Text, p.Title.Padding = wrap(axes.Title, p.Title.TextStyle, size.X, 3), 5
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Padding = 0, 1, 0
		axis.LineStyle, axis.Tick.LineStyle, axis.Tick.Length = frameLine, frameLine, 4
		axis.Label.TextStyle, axis.Label.Padding = textStyle(10, text.XCenter, text.YBottom), 3
	}
	p.X.Tick.Label, p.Y.Tick.Label = textStyle(smallText, text.XCenter, text.YTop), textStyle(smallText, text.XRight, text.YCenter)
	p.X.Label.Text = wrap(axes.X, p.X.Label.TextStyle, 0.8*size.X, 2)
	p.Y.Label.Text = wrap(axes.Y, p.Y.Label.TextStyle, 0.8*size.Y, 2)
	return p
}

// painter draws on a panel's data area.
type painter func(draw.Canvas)

// Plot implements plot.Plotter.
func (paint painter) Plot(c draw.Canvas, _ *plot.Plot) { paint(c) }

// guides draws a faint line at each labelled tick.
func guides(c draw.Canvas, xs, ys []plot.Tick) {
	for _, tick := range xs {
		if !tick.IsMinor() {
			c.StrokeLine2(guideLine, c.X(tick.Value), c.Min.Y, c.X(tick.Value), c.Max.Y)
		}
	}
	for _, tick := range ys {
		if !tick.IsMinor() {
			c.StrokeLine2(guideLine, c.Min.X, c.Y(tick.Value), c.Max.X, c.Y(tick.Value))
		}
	}
}
