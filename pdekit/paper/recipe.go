package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Recipe looks for the best way to train the paper's model in the paper's number of updates, with every point observed.
//
// Each arm tries the same optimisers, with λ = 0.1 or with data alone, on a pilot seed that is used for nothing else.
// Validation data chooses each arm's optimiser, and the best arm. Those then train on the setup's seeds, beside the
// paper's physics arm.
type Recipe struct {
	Setup
	Optimisers []study.Config
}

// The series of its conditions, and the name of the paper's physics arm among the final ones.
const (
	PilotSeries = "pilot"
	FinalSeries = "final"
	PapersArm   = "paper's physics"
)

// pilotSeed is beyond any seed that a comparison may count up to.
const pilotSeed = study.MaxSeeds

// RecipeAt returns the experiment at a scale. Its twelve optimisers are three rates, each with ε out of the way: on the
// paper's schedule, and with a rate that falls almost to zero under three choices of Adam's decay rates.
func RecipeAt(s study.Scale) Recipe {
	r := Recipe{Setup: setupAt(s, datasets.Burgers)}
	if r.Untuned = false; s == study.Paper {
		r.Families = []datasets.Family{datasets.Burgers, datasets.KdV, datasets.AllenCahn}
	}
	for _, shape := range []study.Config{{}, {FinalRate: 1e-3}, {FinalRate: 1e-3, Beta2: 0.99}, {FinalRate: 1e-3, Beta1: 0.98, Beta2: 0.99}} {
		for _, rate := range []float64{1e-3, 3e-3, 1e-2} {
			r.Optimisers = append(r.Optimisers, shape.Or(study.Config{Rate: rate, Epsilon: tinyEpsilon}))
		}
	}
	r.Optimisers = r.Optimisers[:study.Pick(s, 2, 12, 12)]
	return r
}

// String says what the scale is and how the settings differ from those of paper scale.
func (r Recipe) String() string {
	full := RecipeAt(study.Paper)
	return r.label(full.Setup, cut("optimisers", len(r.Optimisers), len(full.Optimisers)))
}

// RecipeResult has a pilot condition for each family, and then a final one for each.
type RecipeResult struct {
	Recipe Recipe
	Findings
}

// Run trains whatever the store lacks.
func (r Recipe) Run(ctx context.Context) (RecipeResult, error) {
	r.Families = distinct(r.Families)
	if err := r.check(study.StandardArms...); err != nil {
		return RecipeResult{}, err
	}
	if len(r.Optimisers) == 0 {
		return RecipeResult{}, errors.New("the recipe has no optimisers to choose from: start from paper.RecipeAt")
	}
	var pilots, finals trials
	untuned := r.Setup
	untuned.Untuned = true
	for _, family := range r.Families {
		data, err := family.Headline(ctx)
		if err != nil {
			return RecipeResult{}, err
		}
		q := untuned.Question(family.Equation(), data, 1)
		q.Seeds, q.Training.Seed, q.Optimisers = 1, pilotSeed, r.Optimisers
		pilots.add(Condition{Family: family, Series: PilotSeries}, q)
	}
	pilot, err := pilots.answer(ctx, r.String())
	if err != nil {
		return RecipeResult{}, err
	}
	for i, c := range pilot.Conditions {
		q := pilots.questions[i]
		q.Protocol = r.Protocol(1)
		for j := range q.Arms {
			q.Arms[j].Configs = []study.Config{c.Arms[j].Runs[0].Config}
		}
		q.Arms = append(q.Arms, study.Residual(c.Family.Equation()).Named(PapersArm))
		finals.add(Condition{Family: c.Family, Series: FinalSeries}, q)
	}
	final, err := finals.answer(ctx, r.String())
	final.Conditions, final.Count = append(pilot.Conditions, final.Conditions...), pilot.Plus(final.Count)
	return RecipeResult{r, final}, err
}

// Best returns the arm that had the least validation error in a family's pilot, with its test errors on the final seeds,
// and the paper's physics arm's error over its own. For a family that was not run, those are empty and NaN.
func (r RecipeResult) Best(family datasets.Family) (study.ArmResult, stats.Interval) {
	if len(r.Of(family)) < 2 {
		return study.ArmResult{}, study.Ratio(nil, nil)
	}
	pilot, final := r.Of(family)[0], r.Of(family)[1]
	best := slices.MinFunc(pilot.Arms, func(a, b study.ArmResult) int {
		return cmp.Compare(slices.Min(a.Runs[0].Validation), slices.Min(b.Runs[0].Validation))
	})
	return final.Arm(best.Name), study.Ratio(final.Arm(PapersArm).Errors(), final.Arm(best.Name).Errors())
}

// Pilot lists every optimiser's validation error.
func (r RecipeResult) Pilot() table.Table {
	t := table.Table{Caption: "One-step validation error on the pilot seed. " + r.Settings, Header: []string{"family", "optimiser"}}
	for _, arm := range r.Conditions[0].Arms {
		t.Header = append(t.Header, arm.Name)
	}
	for _, c := range r.Where(func(c Condition) bool { return c.Series == PilotSeries }) {
		for i, config := range c.Arms[0].Configs {
			config.Weight = 0
			row := []string{c.Family.Title, config.String()}
			for _, arm := range c.Arms {
				row = append(row, study.FormatError(arm.Runs[0].Validation[i]))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// Table lists each arm's chosen optimiser and its test error.
func (r RecipeResult) Table() table.Table {
	t := table.Table{
		Caption: "One-step test error with each arm's chosen optimiser. The gain is the error of the paper's physics arm over the arm's, with its 95% paired t interval. " + r.Settings,
		Header:  []string{"family", "arm", "chosen", "error", "gain", "error ÷ physics"},
	}
	for _, c := range r.Where(func(c Condition) bool { return c.Series == FinalSeries }) {
		for _, arm := range c.Arms {
			row := []string{c.Family.Title, arm.Name, "λ for each seed", study.FormatError(arm.OneStep()), "", ""}
			if arm.Name != PapersArm {
				row[2], row[4] = arm.Configs[0].String(), formatRatio(study.Ratio(c.Arm(PapersArm).Errors(), arm.Errors()))
				row[5] = either(arm.Name == study.PhysicsArm, "", formatRatio(c.Ratio(arm.Name)))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// Figure draws the final errors.
func (r RecipeResult) Figure() figure.Figure {
	var panels []figure.Figure
	for _, c := range r.Where(func(c Condition) bool { return c.Series == FinalSeries }) {
		var dots []figure.Dot
		for _, arm := range c.Arms {
			dots = append(dots, dot(arm.Name, arm.Name, typical(arm.Errors()), arm.Errors()))
		}
		panels = append(panels, figure.Dots(figure.Axes{Title: c.Family.Title, X: "one-step test error", LogX: true}, dots...))
	}
	return figure.Grid(min(len(panels), 2), panels...).Captioned(barsCaption + r.Settings)
}

// Summary names each family's best recipe, and says whether it halves the error of the paper's physics arm.
func (r RecipeResult) Summary() string {
	var lines []string
	for _, family := range r.families() {
		best, gain := r.Best(family)
		half := stats.Interval{Value: gain.Value / 2, Low: gain.Low / 2, High: gain.High / 2}
		lines = append(lines, fmt.Sprintf("%s: validation data chooses the %s arm, with %s. It divides the error of the paper's physics arm by %s, which %s.",
			family, best.Name, best.Configs[0], formatRatio(gain), side(half, "more than halves it", "does not halve it", either(math.IsNaN(half.Low), "has no interval", "is not told apart from halving it"))))
	}
	if full := RecipeAt(study.Paper); r.Recipe.Width != full.Width || r.Recipe.Epochs != full.Epochs {
		lines = append(lines, "The width or the number of updates is not the paper's, whose best recipe may be another.")
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r RecipeResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Pilot(), r.Figure(), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r RecipeResult) String() string { return asText(r.Parts()) }
