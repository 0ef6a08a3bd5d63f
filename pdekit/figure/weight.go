package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	// maxBytes is the most that an SVG, a PDF or a GIF takes.
	maxBytes = 2_000_000
	// maxCorners is more corners than fit in that.
	maxCorners = maxBytes / 8
	// A page that does not fit becomes an image, of at most this resolution and this many pixels.
	imageDPI, maxPixels = 200, 8e6
)

// format writes a drawing of some size as a document.
type format func(size vg.Point, draw func(vg.CanvasSizer)) (string, error)

// within returns the page in a format: as shapes if they fit in maxBytes, and otherwise as the finest image that does.
func (pg page) within(write format) (string, error) {
	if !pg.crowded() {
		if document, err := write(pg.size, pg.draw); err != nil || len(document) <= maxBytes {
			return document, err
		}
	}
	squareInches := float64(pg.size.X / vg.Inch * pg.size.Y / vg.Inch)
	whole := pg.pixels(pg.size, int(min(imageDPI, math.Ceil(math.Sqrt(maxPixels/squareInches))))).Image()
	for img := whole; ; {
		document, err := write(pg.size, func(c vg.CanvasSizer) { c.DrawImage(vg.Rectangle{Max: pg.size}, img) })
		if err != nil || len(document) <= maxBytes {
			return document, err
		}
		shrink := 0.9 * math.Sqrt(maxBytes/float64(len(document)))
		smaller := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(shrink*float64(img.Bounds().Dx()))), int(shrink*float64(img.Bounds().Dy()))+1))
		xdraw.BiLinear.Scale(smaller, smaller.Rect, whole, whole.Bounds(), xdraw.Src, nil)
		img = smaller
	}
}

// pixels draws the page on an image of some size.
func (pg page) pixels(size vg.Point, dpi int) *vgimg.Canvas {
	c := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi))
	pg.draw(outlined{&piecewise{Canvas: c}})
	return c
}

// crowded reports whether the page has more than maxCorners.
func (pg page) crowded() bool {
	count := &cornerCount{size: pg.size}
	pg.draw(count)
	return count.corners > maxCorners
}

// cornerCount is a canvas that only counts the corners of what is drawn.
type cornerCount struct {
	size    vg.Point
	corners int
}

func (c *cornerCount) Size() (x, y vg.Length)               { return c.size.X, c.size.Y }
func (c *cornerCount) Stroke(p vg.Path)                     { c.corners += len(p) }
func (c *cornerCount) Fill(p vg.Path)                       { c.corners += len(p) }
func (*cornerCount) FillString(font.Face, vg.Point, string) {}
func (*cornerCount) DrawImage(vg.Rectangle, image.Image)    {}
func (*cornerCount) SetLineWidth(vg.Length)                 {}
func (*cornerCount) SetLineDash([]vg.Length, vg.Length)     {}
func (*cornerCount) SetColor(color.Color)                   {}
func (*cornerCount) Rotate(float64)                         {}
func (*cornerCount) Translate(vg.Point)                     {}
func (*cornerCount) Scale(float64, float64)                 {}
func (*cornerCount) Push()                                  {}
func (*cornerCount) Pop()                                   {}

// piecewise is a canvas that strokes a long curve a few segments at a time.
// vgimg's time grows with the square of the number of times that one path crosses a row of pixels.
type piecewise struct {
	*vgimg.Canvas
	dashes []vg.Length
}

// SetLineDash implements vg.Canvas.
func (c *piecewise) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.dashes = dashes
	c.Canvas.SetLineDash(dashes, offset)
}

// Stroke implements vg.Canvas. Neighbouring pieces share a segment, so that their joint is drawn.
func (c *piecewise) Stroke(path vg.Path) {
	const piece = 16
	line := len(path) > 0 && !slices.ContainsFunc(path[1:], func(p vg.PathComp) bool { return p.Type != vg.LineComp })
	path = slices.Clone(path)
	for done := 0.0; line && len(path) > piece+2; path = path[piece:] {
		c.Canvas.Stroke(path[:piece+2])
		for i := range piece {
			step := path[i+1].Pos.Sub(path[i].Pos)
			done += math.Hypot(float64(step.X), float64(step.Y))
		}
		path[piece].Type = vg.MoveComp
		c.Canvas.SetLineDash(c.dashes, vg.Length(done))
	}
	c.Canvas.Stroke(path)
}

// manyMarks is the most marks of one series or row that are all drawn.
const manyMarks = 2000

// uncovered returns a test of whether to draw each of some marks in turn. Of many, it passes the first in each square point.
func uncovered(marks int) func(at vg.Point) bool {
	taken := map[[2]int32]bool{}
	return func(at vg.Point) bool {
		square := [2]int32{int32(at.X), int32(at.Y)}
		free := marks <= manyMarks || !taken[square]
		taken[square] = true
		return free
	}
}
