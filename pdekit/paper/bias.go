package paper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Bias tests Corollary 1: on a grid that is too coarse, more data does not remove the error that the residual enforces.
// Every size of training set gets the updates that the headline's takes for the setup's epochs.
type Bias struct {
	Setup
	// Fine makes the data, with as many Trajectories as the largest of the Sizes.
	Fine   Fine
	Points int
	// Sizes are numbers of training trajectories.
	Sizes []int
}

// EnforcedError is the one-step error that a zero residual implies, to first order: Δt·‖r‖/‖u₁‖ of the true test pairs.
const EnforcedError = "enforced error"

// BiasAt returns the experiment at a scale.
func BiasAt(s study.Scale) Bias {
	b := Bias{setupAt(s, datasets.Burgers), FineAt(s), 32, study.Pick(s, []int{2, 4}, []int{4, 16, 64, 256}, []int{4, 16, 64, 256})}
	b.Families, b.Width = []datasets.Family{datasets.Burgers}, study.Pick(s, 4, 16, 32)
	return b
}

// String says what the scale is and how the settings differ from those of paper scale.
func (b Bias) String() string {
	full := BiasAt(study.Paper)
	return b.label(full.Setup, cut("fine points", b.Fine.Points, full.Fine.Points), cut("start", b.Fine.From, full.Fine.From), cut("points", b.Points, full.Points), cutList("sizes", b.Sizes, full.Sizes))
}

// BiasResult holds the conditions, family by family from the smallest training set.
type BiasResult struct {
	Bias Bias
	Findings
}

// Run trains whatever the store lacks.
func (b Bias) Run(ctx context.Context) (BiasResult, error) {
	b.Families = distinct(b.Families)
	sizes, err := rising("sizes", b.Sizes)
	if err = cmp.Or(err, b.check(study.StandardArms...), b.Fine.check([]int{b.Points})); err != nil {
		return BiasResult{}, err
	}
	b.Fine.Trajectories = slices.Max(sizes)
	var trials trials
	var measured Findings
	for _, family := range b.Families {
		fine, err := b.Fine.Generate(ctx, family)
		if err != nil {
			return BiasResult{}, err
		}
		all := Truncate(fine, b.Points)
		enforced, err := overResiduals(family.Equation(), all.Test, func(r, after field.Field) float64 { return r.Norm() / after.Norm() })
		if err != nil {
			return BiasResult{}, err
		}
		measured.measure(family, EnforcedError, 0, family.HeadlineRecipe().Dt*stats.Mean(enforced).Value)
		for _, size := range sizes {
			data := all
			data.Train = all.Train.Select(0, size)
			q := b.Question(family.Equation(), data, 1)
			q.Training.Updates = updatesIn(b.Epochs, datasets.Headline.Train*(datasets.Headline.Snapshots-1))
			trials.add(Condition{Family: family}, q)
		}
	}
	findings, err := trials.answer(ctx, b.String())
	findings.Measures = measured.Measures
	return BiasResult{b, findings}, err
}

// Figure draws each arm's error against the amount of data, with the error that the residual enforces.
func (r BiasResult) Figure() figure.Figure {
	var panels []figure.Figure
	for _, family := range r.families() {
		enforced := figure.Series{Name: "Δt‖r‖/‖u‖ of the truth", ColourOf: "truth", Dashed: true}
		for _, c := range r.Of(family) {
			enforced.X, enforced.Y = append(enforced.X, float64(c.Trajectories)), append(enforced.Y, r.Value(family, EnforcedError))
		}
		panels = append(panels, byTrajectories.errorsPanel(fmt.Sprintf("%s on %d points", family, r.Bias.Points), r.Of(family), enforced))
	}
	return figure.Grid(min(len(panels), 3), panels...).Captioned(barsCaption + r.Settings)
}

// Table lists each condition's errors, ratios and verdict.
func (r BiasResult) Table() table.Table { return r.verdicts(byTrajectories) }

// Summary says what the extra data did for each arm.
func (r BiasResult) Summary() string {
	var lines []string
	for _, family := range r.families() {
		few, many := r.Of(family)[0], r.Of(family)[len(r.Of(family))-1]
		for _, arm := range many.Arms {
			line := fmt.Sprintf("%s, %s arm: with %d trajectories the error is %.2f times what the residual enforces.", family, arm.Name, many.Trajectories, arm.OneStep()/r.Value(family, EnforcedError))
			if few.Trajectories != many.Trajectories {
				line += fmt.Sprintf(" With %d it is %s times as large.", few.Trajectories, formatRatio(study.Ratio(few.Arm(arm.Name).Errors(), arm.Errors())))
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines, r.Bias.caveat(BiasAt(study.Paper).Setup)...), "\n")
}

// Parts returns what a notebook shows.
func (r BiasResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure(), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r BiasResult) String() string { return asText(r.Parts()) }
