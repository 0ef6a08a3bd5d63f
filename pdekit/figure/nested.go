package figure

import (
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	maxSets = 8
	// Each set's box is inside the one before by setInset, and by setHeading at the top.
	setInset   = 14
	setHeading = 36
)

// Set is one box of a diagram of nested sets.
type Set struct {
	// Label takes up to two lines. ColourOf is the name whose colour it takes, as in [Series].
	Label, ColourOf string
}

// Nested draws each set inside the one before it.
func Nested(title string, sets ...Set) Figure {
	if len(sets) == 0 || len(sets) > maxSets {
		return failed("a diagram takes 1 to %d sets, not %d", maxSets, len(sets))
	}
	return single(panel{axes: Axes{Title: title}, content: nestedSets(slices.Clone(sets))})
}

type nestedSets []Set

func (sets nestedSets) String() string {
	var labels []string
	for _, s := range sets {
		labels = append(labels, strings.Join(strings.Fields(s.Label), " "))
	}
	return strings.Join(labels, " ⊃ ")
}

func (sets nestedSets) colourKeys() (keys []string) {
	for _, s := range sets {
		keys = append(keys, s.ColourOf)
	}
	return keys
}

func (sets nestedSets) height(vg.Length) vg.Length {
	return 20 + vg.Length(len(sets))*(setHeading+setInset)
}

func (sets nestedSets) build(on *plot.Plot, _ panel, _ vg.Point, colours palette) []legendEntry {
	on.HideAxes()
	on.Add(painter(func(c draw.Canvas) {
		for _, s := range sets {
			with, style := pen{look: colours[s.ColourOf]}, textStyle(10, text.XCenter, text.YTop)
			fillBox(c, with.colour, c.Min, c.Max)
			c = draw.Crop(c, 1, -1, 1, -1)
			fillBox(c, rgb(0xffffff), c.Min, c.Max)
			fillBox(c, with.faded(0.15).colour, c.Min, c.Max)
			c.FillText(style, vg.Point{X: c.Center().X, Y: c.Max.Y - 3}, wrap(s.Label, style, c.Size().X, 2))
			c = draw.Crop(c, 2*setInset, -2*setInset, setInset, -setHeading)
		}
	}))
	return nil
}
