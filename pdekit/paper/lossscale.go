package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// LossScale asks how much of the residual's gain is only the size of its loss. It has four arms of one configuration
// each: data alone, the residual at λ = 0.1, the rescaled control at λ = 1, and data alone with Adam's ε out of the way.
type LossScale struct {
	Setup
	Densities []float64
}

// TinyEpsilonArm is the name of the last.
const TinyEpsilonArm = "tiny-epsilon"

const tinyEpsilon = 1e-16

// LossScaleArms names the four.
var LossScaleArms = []string{study.GenericArm, study.PhysicsArm, study.RescaledArm, TinyEpsilonArm}

// LossScaleAt returns the experiment at a scale. Quick scale keeps every family.
func LossScaleAt(s study.Scale) LossScale {
	l := LossScale{setupAt(s, datasets.Burgers, datasets.KdV, datasets.AllenCahn, datasets.Heat, datasets.AdvDiff), []float64{0.03, 1}}
	l.Untuned = true
	return l
}

// String says what the scale is and how the settings differ from those of paper scale.
func (l LossScale) String() string {
	full := LossScaleAt(study.Paper)
	return l.label(full.Setup, cutList("densities", l.Densities, full.Densities))
}

// LossScaleResult holds the conditions, family by family in rising density.
type LossScaleResult struct {
	LossScale LossScale
	Findings
}

// Run trains whatever the store lacks.
func (l LossScale) Run(ctx context.Context) (LossScaleResult, error) {
	l.Families = distinct(l.Families)
	densities, err := rising("densities", l.Densities)
	if err = cmp.Or(err, l.check(LossScaleArms...)); err != nil {
		return LossScaleResult{}, err
	}
	findings, err := l.onHeadlineData(ctx, l.String(), func(eq equation.Equation, data datasets.Splits) (questions []study.Question) {
		for _, density := range densities {
			questions = append(questions, l.question(data, density,
				study.Arm{Name: study.GenericArm, Configs: []study.Config{{}}}, study.Residual(eq, 0.1), study.Rescaled(1),
				study.Arm{Name: TinyEpsilonArm, Configs: []study.Config{{Epsilon: tinyEpsilon}}}))
		}
		return questions
	})
	return LossScaleResult{l, findings}, err
}

// Gradients draws, for each condition at a density, the size of the first seed's gradients beside Adam's usual ε.
func (r LossScaleResult) Gradients(density float64) (figure.Figure, error) {
	var panels []figure.Figure
	for _, c := range r.Where(func(c Condition) bool { return c.Density == density }) {
		var series []figure.Series
		for _, arm := range c.Arms {
			model, err := arm.Runs[0].Model()
			if err != nil {
				return figure.Figure{}, err
			}
			s := figure.Series{Name: arm.Name}
			for _, g := range model.Gradients {
				s.X, s.Y = append(s.X, float64(g.Update)), append(s.Y, g.Median)
			}
			series = append(series, s)
		}
		series = append(series, figure.Series{Name: "ε = 10⁻⁸", ColourOf: "truth", X: []float64{0, float64(c.Training.Updates)}, Y: []float64{1e-8, 1e-8}, Dashed: true})
		panels = append(panels, figure.Lines(figure.Axes{Title: c.Family.Title, X: "update", Y: "median size of a gradient", LogY: true}, series...))
	}
	if panels == nil {
		return figure.Figure{}, fmt.Errorf("nothing was trained at a density of %g: choose one of %v", density, r.LossScale.Densities)
	}
	return figure.Grid(min(len(panels), 3), panels...).SharedRange().Captioned(
		fmt.Sprintf("Adam's running root mean square of the gradient, for the median weight, at ρ = %g. %s", density, r.Settings)), nil
}

func dot(name, colour string, estimate stats.Interval, samples []float64) figure.Dot {
	return figure.Dot{Name: name, ColourOf: colour, Interval: estimate, Samples: samples}
}

// Figure draws each control's error over the physics arm's.
func (r LossScaleResult) Figure() figure.Figure {
	var panels []figure.Figure
	for _, first := range r.Of(r.Conditions[0].Family) {
		for _, arm := range first.Baselines() {
			var dots []figure.Dot
			for _, c := range r.Where(func(c Condition) bool { return c.Density == first.Density }) {
				dots = append(dots, dot(c.Family.Title, c.Family.Title, c.Ratio(arm), c.advantages(arm)))
			}
			panels = append(panels, figure.Dots(figure.Axes{Title: fmt.Sprintf("%s, ρ = %g", arm, first.Density), X: "error ÷ physics error", LogX: true, Parity: true}, dots...))
		}
	}
	return figure.Grid(len(r.Conditions[0].Baselines()), panels...).SharedRange().Captioned("Right of the parity line the residual wins. Small dots are seeds, and bars are 95% paired t intervals. " + r.Settings)
}

// source says what the gain over data alone can be credited to.
func (c Condition) source() string {
	switch {
	case len(c.Arms) < len(LossScaleArms):
		return "needs all four arms"
	case !study.Wins(c.Ratio(study.GenericArm)):
		return "no gain shown"
	case study.Wins(c.Ratio(study.RescaledArm)) && study.Wins(c.Ratio(TinyEpsilonArm)):
		return fromEquation
	case study.Loses(c.Ratio(study.RescaledArm)) || study.Loses(c.Ratio(TinyEpsilonArm)):
		return fromScale
	}
	return "undecided"
}

const fromEquation, fromScale = "the equation adds to it", "loss scale is enough"

// Table lists the four arms' errors, and how much of the gain each control earns.
func (r LossScaleResult) Table() table.Table {
	t := table.Table{
		Caption: "One-step test errors, with λ = 0.1 for physics and 1 for rescaled. A control's share is its gain over the generic arm as a share of the residual's, in logarithms. " + r.Settings,
		Header:  slices.Concat([]string{"family", "ρ"}, LossScaleArms, []string{"rescaled's share", "tiny-epsilon's share", "the gain"}),
	}
	for _, c := range r.Conditions {
		share := func(arm string) string {
			gain := c.Ratio(study.GenericArm)
			return either(study.Wins(gain), format("%.0f%%", 100-100*math.Log(c.Ratio(arm).Value)/math.Log(gain.Value)), "–")
		}
		t.Rows = append(t.Rows, append(byDensity.cells(c, c.errorCells(LossScaleArms...)...), share(study.RescaledArm), share(TinyEpsilonArm), c.source()))
	}
	return t
}

// Summary says, density by density, where the equation adds to the gain and where a control does better without it.
func (r LossScaleResult) Summary() string {
	if len(r.Conditions[0].Arms) < len(LossScaleArms) || r.LossScale.Seeds < 2 {
		return "There is no verdict, because one needs all four arms and two seeds."
	}
	var lines []string
	for _, first := range r.Of(r.Conditions[0].Family) {
		families := func(source string) string {
			var names []string
			for _, c := range r.Where(func(c Condition) bool { return c.Density == first.Density && c.source() == source }) {
				names = append(names, c.Family.Title)
			}
			return cmp.Or(strings.Join(names, ", "), "none")
		}
		lines = append(lines, fmt.Sprintf("At ρ = %g, the residual beats data alone and both controls on: %s. It beats data alone and loses to a control on: %s.",
			first.Density, families(fromEquation), families(fromScale)))
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r LossScaleResult) Parts() []fmt.Stringer {
	return r.withAdvantages(r.Figure, r.Table(), study.Text(r.Summary()), r.Count)
}

func (r LossScaleResult) String() string { return asText(r.Parts()) }
