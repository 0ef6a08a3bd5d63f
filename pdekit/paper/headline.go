// Package paper holds the experiments of "When Known Physics Helps Neural PDE Models" as values that can be edited
// and run, and the paper's own figures to set beside the results.
package paper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Headline is the experiment of Figure 2a and Appendix E: the three arms on each family at each density of labels.
type Headline struct {
	Scale                study.Scale
	Families             []datasets.Family
	Densities            []float64
	Seeds, Width, Epochs int
	// Arms names those to train. Empty means all three.
	Arms []string
}

// HeadlineAt returns the experiment at a scale. Quick scale cuts families, densities, seeds and width, and trains in full.
func HeadlineAt(s study.Scale) Headline {
	few, ends := []datasets.Family{datasets.Burgers, datasets.AllenCahn}, []float64{0.03, 1}
	return Headline{
		Scale:     s,
		Families:  study.Pick(s, few[:1], few, slices.Clone(datasets.Families)),
		Densities: study.Pick(s, ends, ends, slices.Clone(Densities)),
		Seeds:     study.Pick(s, 2, 3, 5),
		Width:     study.Pick(s, 4, 8, 32),
		Epochs:    study.Pick(s, 1, 150, 150),
	}
}

// Model returns the experiment's FNO.
func (h Headline) Model() surrogate.FNO { return surrogate.FNO{Width: h.Width} }

// Protocol returns how the experiment trains at one density: in the paper's units, with one learning rate.
func (h Headline) Protocol(density float64) study.Protocol {
	return study.Protocol{Scale: h.Scale, Seeds: h.Seeds, Training: fit.Settings{Epochs: h.Epochs, Density: density}, DataUnits: true}
}

// String says what the scale is and how the settings differ from the paper's.
func (h Headline) String() string {
	full := HeadlineAt(study.Paper)
	var cuts []string
	for _, setting := range []struct {
		name         string
		ours, theirs int
	}{
		{"families", len(h.Families), len(full.Families)}, {"densities", len(h.Densities), len(full.Densities)},
		{"seeds", h.Seeds, full.Seeds}, {"width", h.Width, full.Width}, {"epochs", h.Epochs, full.Epochs},
	} {
		if setting.ours != setting.theirs {
			cuts = append(cuts, fmt.Sprintf("%s %d (paper %d)", setting.name, setting.ours, setting.theirs))
		}
	}
	if len(h.Densities) == len(Densities) && !slices.Equal(slices.Sorted(slices.Values(h.Densities)), Densities) {
		cuts = append(cuts, "other densities than the paper's")
	}
	if len(h.Arms) > 0 && len(h.Arms) < len(study.StandardArms) {
		cuts = append(cuts, "arms "+strings.Join(h.Arms, " and ")+" only")
	}
	if cuts == nil {
		return fmt.Sprintf("Scale %s, with the paper's settings.", h.Scale)
	}
	return fmt.Sprintf("Scale %s: %s.", h.Scale, strings.Join(cuts, ", "))
}

// Condition is the comparison for one family at one density.
type Condition struct {
	Family  datasets.Family
	Density float64
	study.Result
}

// HeadlineResult holds the conditions, family by family in rising density.
type HeadlineResult struct {
	Headline   Headline
	Conditions []Condition
	sweep.Count
}

// Run trains whatever the store lacks.
func (h Headline) Run(ctx context.Context) (HeadlineResult, error) {
	h.Densities = slices.Compact(slices.Sorted(slices.Values(h.Densities)))
	if len(h.Families) == 0 || len(h.Densities) == 0 || !(h.Densities[0] > 0) || h.Width < 1 || h.Epochs < 1 {
		return HeadlineResult{}, errors.New("the headline needs a family, densities above 0, a width and epochs: start from paper.HeadlineAt")
	}
	r := HeadlineResult{Headline: h}
	var questions []study.Question
	for _, family := range h.Families {
		data, err := family.Headline(ctx)
		if err != nil {
			return r, err
		}
		arms, err := study.Arms(family.Equation(), h.Arms...)
		if err != nil {
			return r, err
		}
		for _, density := range h.Densities {
			questions = append(questions, study.Question{Data: data, Model: h.Model(), Arms: arms, Protocol: h.Protocol(density)})
			r.Conditions = append(r.Conditions, Condition{Family: family, Density: density})
		}
	}
	results, err := study.Answer(ctx, questions...)
	for i, result := range results {
		r.Conditions[i].Result, r.Count = result, result.Count
	}
	return r, err
}
