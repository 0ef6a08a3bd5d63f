// Package figure draws charts from plain data, as SVG for notebooks and as SVG, PNG or PDF files.
//
// [Lines], [Dots], [SpaceTime], [Snapshots] and [Picture] each make a figure, and [Row] and [Grid] join figures.
// [Animate] makes figures the frames of a GIF.
// A mistake in the arguments is kept until [Figure.SVG] or [Figure.Save] returns it. Values that cannot be drawn,
// such as NaN or zero on a log axis, are counted under the figure.
//
// Text is never markup. Write Greek letters, superscripts and subscripts in Unicode, as in "ν = 10⁻³".
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// maxPanels is the most panels in one figure.
const maxPanels = 64

// Figure is a grid of panels with a caption. It holds its own copy of the data, and its methods return new figures.
type Figure struct {
	panels  []panel
	columns int
	caption string
	err     error
}

// Axes names a panel and its axes.
type Axes struct {
	Title, X, Y string
	LogX, LogY  bool
	// Parity draws the line on which a ratio is 1.
	Parity bool
}

// panel is one pair of axes and what is drawn on them.
type panel struct {
	axes    Axes
	content content
	// values is the range of the plotted quantity: y for lines, x for dots and colour for a picture.
	values extent
	// omitted says what could not be drawn, and wild what is left out of values.
	omitted, wild []string
}

// content is a kind of chart.
type content interface {
	fmt.Stringer
	// colourKeys lists the names that need a colour.
	colourKeys() []string
	// height is the height that the panel needs, where others have the usual one.
	height(usual vg.Length) vg.Length
	// build puts the chart on a plot whose axes both run from 0 to 1, and returns its legend.
	build(on *plot.Plot, p panel, size vg.Point, colours palette) []legendEntry
}

func single(p panel) Figure { return Figure{panels: []panel{p}, columns: 1} }

func failed(format string, args ...any) Figure { return Figure{err: fmt.Errorf(format, args...)} }

// Row puts the figures' panels side by side.
func Row(figures ...Figure) Figure { return Grid(maxPanels, figures...) }

// Grid puts the figures' panels in rows of the given number of columns. Their captions are joined.
func Grid(columns int, figures ...Figure) Figure {
	if columns < 1 {
		return failed("a grid of %d columns holds nothing: give at least 1", columns)
	}
	var all Figure
	var captions []string
	for _, f := range figures {
		all.panels = append(all.panels, f.panels...)
		all.err = cmp.Or(all.err, f.err)
		if f.caption != "" && !slices.Contains(captions, f.caption) {
			captions = append(captions, f.caption)
		}
	}
	if len(all.panels) > maxPanels {
		return failed("a figure holds at most %d panels, not %d: draw several figures", maxPanels, len(all.panels))
	}
	all.columns, all.caption = min(columns, len(all.panels)), strings.Join(captions, " ")
	return all
}

// Captioned returns the figure with text added to the caption under it.
func (f Figure) Captioned(text string) Figure {
	f.caption = strings.TrimSpace(f.caption + " " + text)
	return f
}

// Uncaptioned returns the figure without its caption, for a paper that sets its own. What could not be drawn is still said.
func (f Figure) Uncaptioned() Figure {
	f.caption = ""
	return f
}

// SharedRange returns the figure with one range of values for all its panels: one colour range for pictures,
// and one value axis for charts. Panels that are joined to it later keep their own.
func (f Figure) SharedRange() Figure {
	shared := map[bool]extent{}
	for _, p := range f.panels {
		shared[p.values.log] = p.values.union(shared[p.values.log])
	}
	f.panels = slices.Clone(f.panels)
	for i, p := range f.panels {
		if all := shared[p.values.log]; all.filled {
			f.panels[i].values = all
		}
	}
	return f
}

// String describes the figure in words, for where it cannot be drawn.
func (f Figure) String() string {
	if err := f.check(); err != nil {
		return "No figure: " + err.Error()
	}
	var lines []string
	for _, p := range f.panels {
		lines = append(lines, fmt.Sprintf("%s: %v", cmp.Or(p.axes.Title, "Figure"), p.content))
	}
	if text := f.footer(); text != "" {
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

func (f Figure) check() error {
	if f.err == nil && len(f.panels) == 0 {
		return errors.New("the figure has no panels: make one with Lines, Dots, SpaceTime or Snapshots")
	}
	return f.err
}

// footer is the caption, and then what could not be drawn as it is.
func (f Figure) footer() string {
	return strings.TrimSpace(f.caption +
		f.remark("Not drawn, being infinite, NaN, or not positive on a log axis", func(p panel) []string { return p.omitted }) +
		f.remark("Blown up, so left out of the axis's range and not drawn if beyond it", func(p panel) []string { return p.wild }))
}

// remark returns a new line that lists something of each panel, or nothing if none has any.
func (f Figure) remark(heading string, of func(panel) []string) string {
	var items []string
	for i, p := range f.panels {
		for _, what := range of(p) {
			if len(f.panels) > 1 {
				what += " in " + cmp.Or(p.axes.Title, fmt.Sprint("panel ", i+1))
			}
			items = append(items, what)
		}
	}
	if items == nil {
		return ""
	}
	return "\n" + heading + ": " + abridged(items, "; ") + "."
}

// mostListed is the most items that a description names.
const mostListed = 12

// abridged joins the first few items.
func abridged(items []string, separator string) string {
	if len(items) > mostListed {
		items = append(slices.Clone(items[:mostListed]), fmt.Sprintf("and %d more", len(items)-mostListed))
	}
	return strings.Join(items, separator)
}

// counted lists "n things of name" if there are any.
func counted(n int, thing, name string) []string {
	if n == 0 {
		return nil
	}
	if n > 1 {
		thing += "s"
	}
	return []string{fmt.Sprintf("%d %s of %s", n, thing, name)}
}
