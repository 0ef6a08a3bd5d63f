package figure

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pdekit/lab/pdekit/field"
)

// A picture has this many pixels whatever the field's size: finer data is averaged, and coarser data interpolated.
const (
	pictureWidth  = 384
	pictureHeight = 240

	levels = 255 // of colour; one more entry is for values that are not finite

	barGap   = 7
	barWidth = 8
)

// SpaceTime draws one trajectory as colour over x and t, with a colour bar. Values of both signs are blue and red
// around a white zero, and values that are not finite are grey. [Figure.SharedRange] gives pictures one colour range.
// Of a field in two dimensions it draws the first line of constant y, and says so on the axis.
func SpaceTime(title string, t field.Trajectories, trajectory int) Figure {
	if err := checkTrajectory(t, trajectory); err != nil {
		return Figure{err: err}
	}
	p := panel{axes: Axes{Title: title, Y: "t"}}
	lines := make([][]float64, len(t.Times))
	var missing int
	var where string
	for time := range lines {
		lines[time], where = alongX(t.At(trajectory, time))
		p.values, missing = p.values.with(lines[time]...), missing+lost(p.values, lines[time]...)
	}
	pic := newPicture(closedX(t.Grid), t.Times, func(i, time int) float64 { return lines[time][i%t.Grid.N] })
	pic.what = fmt.Sprintf("a space-time picture of %d times and %d points%s", len(t.Times), t.Grid.N, where)
	p.axes.X, p.content, p.omitted = "x"+where, pic, counted(missing, "value", "the field (grey)")
	return single(p)
}

// newPicture returns the picture of samples at increasing positions across and up.
func newPicture(across, up []float64, sample func(i, j int) float64) picture {
	pic := picture{across: extent{}.with(across...).padded(0), up: extent{}.with(up...).padded(0)}
	columns := blends(across, pictureWidth)
	for _, row := range slices.Backward(blends(up, pictureHeight)) {
		for _, column := range columns {
			pic.pixels = append(pic.pixels, row.of(func(j int) float64 {
				return column.of(func(i int) float64 { return sample(i, j) })
			}))
		}
	}
	return pic
}

// blend is the weights, from some sample on, that make one pixel.
type blend struct {
	first   int
	weights []float64
}

func (b blend) of(sample func(int) float64) (sum float64) {
	for i, w := range b.weights {
		sum += w * sample(b.first+i)
	}
	return sum
}

// blends divides the span of increasing positions into pixels. Each takes the mean of the samples in it or,
// if there are fewer than two, interpolates at its centre.
func blends(positions []float64, pixels int) []blend {
	last := len(positions) - 1
	at := func(pixel float64) float64 {
		return positions[0] + (positions[last]-positions[0])*pixel/float64(pixels)
	}
	all := make([]blend, pixels)
	for i := range all {
		from, to := sort.SearchFloat64s(positions, at(float64(i))), sort.SearchFloat64s(positions, at(float64(i+1)))
		switch {
		case last == 0:
			all[i] = blend{0, []float64{1}}
		case to-from >= 2:
			all[i] = blend{from, slices.Repeat([]float64{1 / float64(to-from)}, to-from)}
		default:
			centre := at(float64(i) + 0.5)
			next := min(last, max(1, sort.SearchFloat64s(positions, centre)))
			w := (centre - positions[next-1]) / (positions[next] - positions[next-1])
			all[i] = blend{next - 1, []float64{1 - w, w}}
		}
	}
	return all
}

type picture struct {
	across, up extent
	what       string
	pixels     []float64 // in rows, from the top
	// aspect is the height over the width of a picture that is drawn to scale, and otherwise 0.
	aspect float64
	edges  []edge
}

func (p picture) String() string { return p.what }

// scaledHeight is about the height of a panel of this width that draws the picture to scale.
func (p picture) scaledHeight(width vg.Length) vg.Length {
	const beside, aboveAndBelow = 84, 63 // what the axes, the bar and the title take
	return aboveAndBelow + (width-beside)*vg.Length(min(max(p.aspect, 0.4), 1.5))
}

func (picture) colourKeys() []string             { return nil }
func (picture) height(usual vg.Length) vg.Length { return usual }

func (p picture) build(on *plot.Plot, pn panel, size vg.Point, _ palette) []legendEntry {
	values, colours := pn.values, sequential
	// A slight undershoot of a positive field does not make it signed.
	if reach := max(-values.low, values.high); min(-values.low, values.high) > 0.02*reach {
		values.low, values.high, colours = -reach, reach, diverging
	}
	values = values.padded(0)
	on.X.Tick.Marker, on.Y.Tick.Marker = p.across.xTicks(size.X-1.5*yAxisWidth), p.up.yTicks(size.Y)
	on.Add(
		painter(func(c draw.Canvas) { drawFramed(c, raster(p.pixels, pictureWidth, values, colours)) }),
		painter(func(c draw.Canvas) { drawEdges(c, p.edges) }),
		colourBar{ticks: values.yTicks(size.Y), colours: colours},
	)
	return nil
}

func raster(pixels []float64, width int, values extent, colours ramp) image.Image {
	table := make(color.Palette, levels, levels+1)
	for i := range table {
		table[i] = colours.at(float64(i) / (levels - 1))
	}
	img := image.NewPaletted(image.Rect(0, 0, width, len(pixels)/width), append(table, rgb(0x999999)))
	for i, v := range pixels {
		img.Pix[i] = levels
		if values.holds(v) {
			img.Pix[i] = uint8(math.Round(values.place(v) * (levels - 1)))
		}
	}
	return img
}

func drawFramed(c draw.Canvas, img image.Image) {
	c.DrawImage(c.Rectangle, img)
	c.SetLineStyle(frameLine)
	c.Stroke(c.Path())
}

// colourBar stands to the right of the data area.
type colourBar struct {
	ticks   []plot.Tick
	colours ramp
}

// GlyphBoxes implements plot.GlyphBoxer, and makes the plot leave room for the bar.
func (b colourBar) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	var labels vg.Length
	for _, tick := range b.ticks {
		labels = max(labels, labelStyle.Width(tick.Label))
	}
	return []plot.GlyphBox{{X: 1, Y: 1, Max: vg.Point{X: barGap + barWidth + 5 + labels, Y: smallText / 2}}}
}

// Plot implements plot.Plotter.
func (b colourBar) Plot(c draw.Canvas, _ *plot.Plot) {
	const width = 16 // pixels, so that no viewer blurs the bar into its surroundings
	c.Min.X, c.Max.X = c.Max.X+barGap, c.Max.X+barGap+barWidth
	shades := make([]float64, levels*width)
	for i := range shades {
		shades[i] = float64(levels - 1 - i/width)
	}
	drawFramed(c, raster(shades, width, extent{high: levels - 1}, b.colours))
	for _, tick := range b.ticks {
		y := c.Y(tick.Value)
		c.StrokeLine2(frameLine, c.Max.X, y, c.Max.X+3, y)
		c.FillText(labelStyle, vg.Point{X: c.Max.X + 5, Y: y - smallText/3}, tick.Label)
	}
}
