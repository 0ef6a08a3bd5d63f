package paper

import (
	"fmt"
	"math"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// The paper's rollout errors, and the FNO's over the CNN's with its bootstrap interval.
var (
	paperGeometryErrors = map[string]float64{OperatorArm: 1.01e-2, LocalArm: 6.66e-3}
	paperGeometryRatio  = stats.Interval{Value: 1.53, Low: 1.38, High: 1.68}
)

// GeometryOf returns the result that a record of the experiment holds. It has no fields, so it draws only
// [GeometryResult.Figure9] and [GeometryResult.Horizon].
func GeometryOf(r Record) GeometryResult {
	f := r.Findings()
	f.Settings = "Recorded. " + f.Settings
	return GeometryResult{Findings: f}
}

// Advantage is the FNO's rollout error over the CNN's, with its 95% paired t interval.
func (r GeometryResult) Advantage() stats.Interval {
	c := r.geometryRuns()
	return study.Ratio(c.Arm(OperatorArm).Rollouts(), c.Arm(LocalArm).Rollouts())
}

// Figure9 draws both models' rollout errors on unseen layouts, and their ratio.
func (r GeometryResult) Figure9() figure.Figure {
	var errors []figure.Dot
	for _, arm := range geometryArms {
		rollouts := r.geometryRuns().Arm(arm).Rollouts()
		errors = append(errors, dot(arm, arm, typical(rollouts), rollouts), dot("the paper's "+arm, "truth", pointEstimate(paperGeometryErrors[arm]), nil))
	}
	return figure.Row(
		figure.Dots(figure.Axes{Title: "Error on unseen layouts", X: "mean error over the rollout", LogX: true}, errors...),
		figure.Dots(figure.Axes{Title: "Advantage of the CNN", X: "FNO error ÷ CNN error", LogX: true, Parity: true},
			dot("ours", LocalArm, r.Advantage(), nil), dot("the paper's", "truth", paperGeometryRatio, nil)),
	).Captioned("Our bars are 95% t intervals over the seeds, and the paper's is its bootstrap interval. " + r.Settings)
}

// Horizon draws the error after each number of steps, over all the test layouts.
func (r GeometryResult) Horizon() figure.Figure {
	var series []figure.Series
	for _, arm := range geometryArms {
		var steps []float64
		var errors []stats.Interval
		for step, seeds := range r.byHorizon(arm) {
			steps, errors = append(steps, float64(step+1)), append(errors, typical(seeds))
		}
		series = append(series, withBars(arm, steps, errors))
	}
	return figure.Lines(figure.Axes{Title: "Error against horizon", X: "steps ahead", Y: "relative L2 error", LogY: true}, series...).
		Captioned("Geometric means over the seeds, with 95% t intervals. " + r.Settings)
}

// fields draws the truth and each model's rollout at one snapshot, with one colour range.
func (r GeometryResult) fields(snapshot int) figure.Figure {
	pictures := []figure.Figure{figure.Picture(fmt.Sprintf("Truth, t = %.3f", r.Truth.Times[snapshot]), r.Truth.At(0, snapshot))}
	for _, arm := range geometryArms {
		pictures = append(pictures, figure.Picture(arm, r.predicted(arm, snapshot)))
	}
	return figure.Row(pictures...).SharedRange()
}

// predicted is NaN for a run that diverged.
func (r GeometryResult) predicted(arm string, snapshot int) field.Field {
	if rollout, ok := r.Predicted[arm]; ok {
		return rollout.At(0, snapshot)
	}
	return r.Truth.At(0, snapshot).Scale(math.NaN())
}

const oneLayoutCaption = "The first test layout and the first seed, with the obstacles outlined. "

// Figure10 draws the end of one rollout: the truth and both models' fields, and under them the start and their errors.
func (r GeometryResult) Figure10() figure.Figure {
	if r.Truth.Values == nil {
		return figure.Figure{}
	}
	last := len(r.Truth.Times) - 1
	var errors []figure.Figure
	for _, arm := range geometryArms {
		wrong := r.predicted(arm, last).Sub(r.Truth.At(0, last))
		wrong.Mask = r.Truth.Mask(0)
		errors = append(errors, figure.Picture(arm+" − truth", wrong))
	}
	return figure.Grid(3, r.fields(last), figure.Picture("Start", r.Truth.At(0, 0)), figure.Row(errors...).SharedRange()).Captioned(oneLayoutCaption + r.Settings)
}

// Animation plays the rollout that [GeometryResult.Figure10] ends.
func (r GeometryResult) Animation() figure.Animation {
	frames := make([]figure.Figure, len(r.Truth.Times))
	for snapshot := range frames {
		frames[snapshot] = r.fields(snapshot).Captioned(oneLayoutCaption + r.Settings)
	}
	return figure.Animate(frames...)
}

// Table sets the two models' errors beside each other and the paper's.
func (r GeometryResult) Table() table.Table {
	t := table.Table{
		Caption: "Relative errors on unseen layouts, as geometric means over the seeds. A ratio has its 95% paired t interval. " +
			"A region's error is a root mean square over the rollout; beside an obstacle is within 1/16 of the domain. " + r.Settings,
		Header: []string{"error", OperatorArm, LocalArm, "FNO ÷ CNN"},
	}
	row := func(name string, of func(arm string) []float64) {
		operator, local := of(OperatorArm), of(LocalArm)
		t.Rows = append(t.Rows, []string{name, format("%.2e", typical(operator).Value), format("%.2e", typical(local).Value), formatRatio(study.Ratio(operator, local))})
	}
	c := r.geometryRuns()
	row("mean over the rollout", func(arm string) []float64 { return c.Arm(arm).Rollouts() })
	t.Rows = append(t.Rows, []string{"the paper's, with its bootstrap interval",
		format("%.2e", paperGeometryErrors[OperatorArm]), format("%.2e", paperGeometryErrors[LocalArm]), formatRatio(paperGeometryRatio)})
	row("one step", func(arm string) []float64 { return c.Arm(arm).Errors() })
	row("end of the rollout", func(arm string) []float64 {
		_, last := r.firstAndLast(arm)
		return last
	})
	for _, region := range Regions {
		row(region, func(arm string) []float64 {
			_, errors := r.Curve(geometryFamily, regionMeasure(arm, region))
			return errors
		})
	}
	return t
}

// Summary says which model is the better on unseen layouts, and whether either has learnt the obstacles.
func (r GeometryResult) Summary() string {
	c, ratio := r.geometryRuns(), r.Advantage()
	operator, local := c.Arm(OperatorArm), c.Arm(LocalArm)
	lines := []string{fmt.Sprintf("On unseen layouts the FNO's rollout error is %s times the CNN's, so %s. The CNN's is the lower in %d of %d seeds.", formatRatio(ratio),
		side(ratio, "the CNN is the better", "the FNO is the better", "neither is shown to be the better"), c.localWins(), len(local.Runs))}
	if bootstrap := stats.BootstrapRatio(operator.Rollouts(), local.Rollouts(), 0); !math.IsNaN(ratio.Low) {
		lines = append(lines, fmt.Sprintf("The paper's bootstrap gives our ratio as %s.", formatRatio(bootstrap)))
	}
	blind := c.reference(study.LinearFilter).Rollout
	lines = append(lines, fmt.Sprintf("Doing nothing has a rollout error of %s, and the best linear filter, which cannot see the obstacles, %s.",
		format("%.2e", c.reference(study.DoingNothing).Rollout), format("%.2e", blind)))
	for _, arm := range c.Arms {
		if arm.Rollout() >= blind {
			lines = append(lines, fmt.Sprintf("%s does not beat that filter, so its error says little about geometry.", arm.Name))
		}
		lines = append(lines, mishaps(arm.Name, arm)...)
	}
	full := GeometryAt(study.Paper)
	if full.Scale, full.Seeds = r.Geometry.Scale, max(full.Seeds, r.Geometry.Seeds); r.Geometry != full {
		lines = append(lines, "The settings are not the paper's, so this neither reproduces nor contradicts it.")
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows. Of a record's result, that is the two figures that need no fields.
func (r GeometryResult) Parts() []fmt.Stringer {
	if r.Truth.Values == nil {
		return []fmt.Stringer{r.Figure9(), r.Horizon()}
	}
	return []fmt.Stringer{r.Figure9(), r.Figure10(), r.Horizon(), r.Animation(), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r GeometryResult) String() string { return asText(r.Parts()) }
