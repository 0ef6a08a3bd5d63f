package paper

import (
	"cmp"
	"context"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/study"
)

// Headline is the experiment of Figure 2a and Appendix E: the three arms on each family at each density of labels.
type Headline struct {
	Setup
	Densities []float64
}

// HeadlineAt returns the experiment at a scale. Quick scale cuts families, densities, seeds and width, and trains in full.
func HeadlineAt(s study.Scale) Headline {
	ends := []float64{0.03, 1}
	h := Headline{setupAt(s, datasets.Burgers, datasets.AllenCahn), study.Pick(s, ends, ends, slices.Clone(Densities))}
	h.Untuned = false
	return h
}

// String says what the scale is and how the settings differ from the paper's.
func (h Headline) String() string {
	return h.label(HeadlineAt(study.Paper).Setup, cutList("densities", h.Densities, Densities))
}

// HeadlineResult holds the conditions, family by family in rising density.
type HeadlineResult struct {
	Headline Headline
	Findings
}

// Run trains whatever the store lacks.
func (h Headline) Run(ctx context.Context) (HeadlineResult, error) {
	h.Families = distinct(h.Families)
	densities, err := rising("densities", h.Densities)
	if err = cmp.Or(err, h.check(study.StandardArms...)); err != nil {
		return HeadlineResult{}, err
	}
	findings, err := h.onHeadlineData(ctx, h.String(), func(eq equation.Equation, data datasets.Splits) (questions []study.Question) {
		for _, density := range densities {
			questions = append(questions, h.Question(eq, data, density))
		}
		return questions
	})
	return HeadlineResult{h, findings}, err
}
