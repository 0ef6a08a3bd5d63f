package figure

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const (
	smallText      = 9
	maxFooterLines = 40

	// The font lacks most of these, so they are set as the plain characters, small and shifted.
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙₓₜᵢⱼₖᵣ"
	unscripted   = "0123456789+−=()nxtijkr"
)

var labelStyle = textStyle(smallText, text.XLeft, text.YBottom)

var footerStyle = func() text.Style {
	style := labelStyle
	style.Color = rgb(0x555555)
	return style
}()

func textStyle(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: rgb(0x222222), XAlign: x, YAlign: y,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: typesetter{text.Plain{Fonts: font.DefaultCache}},
	}
}

// typesetter is plain text with Unicode superscripts and subscripts.
type typesetter struct{ text.Plain }

// run is a stretch of a line at one size and height.
type run struct {
	text string
	face font.Face
	rise vg.Length
}

func (t typesetter) runs(line string, f font.Font) []run {
	var runs []run
	for _, r := range line {
		size, rise := f.Size, vg.Length(0)
		if i := slices.Index([]rune(superscripts), r); i >= 0 {
			r, size, rise = []rune(unscripted)[i], 0.72*f.Size, 0.38*f.Size
		} else if i := slices.Index([]rune(subscripts), r); i >= 0 {
			r, size, rise = []rune(unscripted)[i], 0.72*f.Size, -0.18*f.Size
		}
		if len(runs) == 0 || runs[len(runs)-1].rise != rise {
			runs = append(runs, run{face: t.Fonts.Lookup(f, size), rise: rise})
		}
		runs[len(runs)-1].text += string(r)
	}
	return runs
}

// Box implements text.Handler.
func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, r := range t.runs(line, f) {
		width += r.face.Width(r.text)
	}
	extents := t.Extents(f)
	return width, extents.Ascent, extents.Descent
}

// Draw implements text.Handler. With bottom alignment, the last line's baseline passes through at.
func (t typesetter) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	if txt == "" {
		return
	}
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	lines := t.Lines(txt)
	bottom := at.Y + vg.Length(style.YAlign)*style.Height(txt)
	for i, line := range lines {
		x := at.X + vg.Length(style.XAlign)*style.Width(line)
		y := bottom + vg.Length(len(lines)-1-i)*style.FontExtents().Height
		for _, r := range t.runs(line, style.Font) {
			x += r.face.Width(r.text)
			visible := strings.TrimLeft(r.text, " ") // SVG would drop the spaces and close the gap
			c.FillString(r.face, vg.Point{X: x - r.face.Width(visible), Y: y + r.rise}, visible)
		}
	}
}

// wrap breaks a user's text into lines that fit the width, and ends it with an ellipsis if there are more than most.
// Characters that XML forbids become spaces.
func wrap(txt string, style text.Style, width vg.Length, most int) string {
	rest := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, txt)))
	var lines []string
	for len(rest) > 0 && len(lines) < most {
		end := lineEnd(rest, style, width)
		lines = append(lines, strings.TrimSpace(string(rest[:end])))
		rest = rest[end:]
	}
	if len(rest) > 0 {
		lines[most-1] += "…"
	}
	return strings.Join(lines, "\n")
}

// lineEnd returns how many characters go on the next line, with the space or line break that ends it.
func lineEnd(txt []rune, style text.Style, width vg.Length) int {
	afterSpace := 0
	for i, r := range txt {
		if r == '\n' {
			return i + 1
		}
		if r == ' ' {
			afterSpace = i + 1
		}
		if width -= style.Width(string(r)); width < 0 {
			if afterSpace > 0 {
				return afterSpace
			}
			return max(i, 1)
		}
	}
	return len(txt)
}
