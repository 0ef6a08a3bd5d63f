package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const markerRadius = 2.8

var (
	frameLine  = draw.LineStyle{Color: rgb(0x444444), Width: 0.6}
	guideLine  = draw.LineStyle{Color: rgb(0xe8e8e8), Width: 0.5}
	parityLine = draw.LineStyle{Color: rgb(0x555555), Width: 0.8, Dashes: []vg.Length{1.5, 2}}
)

type shape int

const (
	circle shape = iota
	square
	triangle
	diamond
	invertedTriangle
	shapes
)

// polygons holds each shape's corners, the angle of its first, and the radius that gives it a circle's weight.
var polygons = [shapes]struct{ corners, start, radius float64 }{
	circle:           {20, 0, 1},
	square:           {4, math.Pi / 4, 1.2},
	triangle:         {3, math.Pi / 2, 1.3},
	diamond:          {4, 0, 1.2},
	invertedTriangle: {3, -math.Pi / 2, 1.3},
}

// pen is how one series is drawn.
type pen struct {
	look
	lined, dashed, marked bool
}

func (p pen) stroke(c draw.Canvas, points []vg.Point) {
	switch {
	case p.lined && p.dashed:
		c.StrokeLines(draw.LineStyle{Color: p.colour, Width: 1.2, Dashes: []vg.Length{4.5, 2.5}}, points)
	case p.lined:
		c.StrokeLines(draw.LineStyle{Color: p.colour, Width: 1.5}, points)
	}
}

// mark draws the marker, hollow for a dashed series.
func (p pen) mark(c draw.Canvas, at vg.Point, radius vg.Length) {
	fill := func(colour color.NRGBA, radius vg.Length) {
		polygon := polygons[p.shape]
		corners := make([]vg.Point, int(polygon.corners))
		for i := range corners {
			sin, cos := math.Sincos(polygon.start + 2*math.Pi*float64(i)/polygon.corners)
			corners[i] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius * vg.Length(polygon.radius)))
		}
		c.FillPolygon(colour, corners)
	}
	fill(p.colour, radius)
	if p.dashed {
		fill(rgb(0xffffff), 0.6*radius)
	}
}

// bar draws an upright or level interval with a cap at each end.
func (p pen) bar(c draw.Canvas, from, to vg.Point) {
	tip := vg.Point{X: 2.5}
	if from.X != to.X {
		tip = vg.Point{Y: 2.5}
	}
	c.StrokeLines(draw.LineStyle{Color: p.colour, Width: 0.9},
		[]vg.Point{from, to}, []vg.Point{from.Sub(tip), from.Add(tip)}, []vg.Point{to.Sub(tip), to.Add(tip)})
}

// faded returns the pen with a colour that lets what is under it show.
func (p pen) faded(opacity float64) pen {
	p.colour.A = uint8(255 * opacity)
	return p
}
