package surrogate

import (
	"fmt"
	"strings"
)

// Names lists the built-in models, as a [Description] names them.
var Names = []string{"fno", "unet", "cnn", "film", "transformer"}

// Description is a built-in model as data: one of [Names], and those of the settings that the model has.
// A zero setting takes the model's default. Saved models hold its JSON, so a key never changes its meaning.
type Description struct {
	Name   string `json:"name"`
	Width  int    `json:"width"`
	Modes  int    `json:"modes,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	Kernel int    `json:"kernel,omitempty"`
	Heads  int    `json:"heads,omitempty"`
	Pairs  int    `json:"pairs,omitempty"`
	// Bottom is the number of channels on a [UNet]'s coarsest grid.
	Bottom     int  `json:"bottom,omitempty"`
	Positioned bool `json:"positioned,omitempty"`
}

// Model returns the model that is described.
func (d Description) Model() (Model, error) {
	switch d.Name {
	case "fno":
		return FNO{Width: d.Width, Modes: d.Modes, Depth: d.Depth, Positioned: d.Positioned}, nil
	case "unet":
		return UNet{Width: d.Width, bottom: d.Bottom, rival: FNO{Modes: d.Modes, Positioned: d.Positioned}}, nil
	case "cnn":
		return CNN{Width: d.Width, Depth: d.Depth, Kernel: d.Kernel}, nil
	case "film":
		return FiLM{Width: d.Width, Modes: d.Modes, Depth: d.Depth, Pairs: d.Pairs}, nil
	case "transformer":
		return Transformer{Width: d.Width, Modes: d.Modes, Depth: d.Depth, Heads: d.Heads, Pairs: d.Pairs}, nil
	}
	return nil, fmt.Errorf("there is no model %q: the models are %s", d.Name, strings.Join(Names, ", "))
}

// String returns a phrase such as "a CNN of width 8, depth 4 and kernel 5".
func (d Description) String() string {
	titles := map[string]string{"fno": "an FNO", "unet": "a U-Net", "cnn": "a CNN", "film": "a FiLM", "transformer": "a Transformer"}
	var sizes []string
	for _, size := range []struct {
		format string
		value  int
	}{{"width %d", d.Width}, {"%d modes", d.Modes}, {"depth %d", d.Depth}, {"kernel %d", d.Kernel}, {"%d heads", d.Heads}} {
		if size.value != 0 {
			sizes = append(sizes, fmt.Sprintf(size.format, size.value))
		}
	}
	switch last := len(sizes) - 1; last {
	case -1:
		return titles[d.Name]
	case 0:
		return titles[d.Name] + " of " + sizes[0]
	default:
		return titles[d.Name] + " of " + strings.Join(sizes[:last], ", ") + " and " + sizes[last]
	}
}

// describe is how a built-in model gives its settings, with every default filled in.
func (w Weights) describe(d Description) {
	if w.call.bound == nil {
		w.call.layout.description = d
	}
}

// Description describes the layout's model with its defaults filled in, and reports whether it is a built-in one.
// A function that calls a built-in model is not.
func (l *Layout) Description() (Description, bool) {
	switch l.model.(type) {
	case FNO, UNet, CNN, FiLM, Transformer:
		return l.description, true
	}
	return Description{}, false
}

// Model returns the model that the layout was traced from.
// A built-in one has its defaults filled in, so that it is the same model whatever they later become.
func (l *Layout) Model() Model {
	if d, ok := l.Description(); ok {
		if m, err := d.Model(); err == nil {
			return m
		}
	}
	return l.model
}
