package figure

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlined is a canvas that fills text as shapes. gonum/plot's PDF text is Windows-1252, which has no Greek.
type outlined struct{ vg.CanvasSizer }

// FillString implements vg.Canvas.
func (c outlined) FillString(face font.Face, at vg.Point, text string) {
	var path vg.Path
	previous := ""
	for _, r := range text {
		at.X += face.Width(previous+string(r)) - face.Width(string(r))
		previous = string(r)
		if r == '∇' { // The font has none, so its Δ is turned over.
			path = append(path, glyph(face, 'Δ', at.Add(vg.Point{Y: 0.69 * face.Font.Size}), -1)...)
		} else {
			path = append(path, glyph(face, r, at, 1)...)
		}
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

// glyph returns a character's outline, upright if up is 1. One that the font lacks is its empty box.
func glyph(face font.Face, r rune, at vg.Point, up vg.Length) vg.Path {
	const em = 2048
	index, err := face.Face.GlyphIndex(nil, r)
	if err != nil {
		return nil
	}
	segments, err := face.Face.LoadGlyph(nil, index, em, nil)
	if err != nil {
		return nil
	}
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -up * vg.Length(p.Y)}.Scale(face.Font.Size / em))
	}
	var path vg.Path
	for _, s := range segments {
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(point(s.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(point(s.Args[0]))
		case sfnt.SegmentOpQuadTo: // as a cubic, the only curve that PDF has
			from, control, to := path[len(path)-1].Pos, point(s.Args[0]).Scale(2), point(s.Args[1])
			path.CubeTo(from.Add(control).Scale(1.0/3), to.Add(control).Scale(1.0/3), to)
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(point(s.Args[0]), point(s.Args[1]), point(s.Args[2]))
		}
	}
	return path
}
