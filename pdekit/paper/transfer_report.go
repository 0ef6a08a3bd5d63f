package paper

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// TransferFindings reads the findings of [Conditioning] or [Relevance], which may be those of a [Record].
type TransferFindings struct{ Findings }

// The measures of each target. The second is 1, and is left out unless it is true.
const (
	rolloutOfNothing   = "rollout error of doing nothing"
	foundUnderResolved = "found under-resolved by the audit"
)

// Draws is one arm's runs on a target at one M: those of every seed, for each draw.
type Draws []study.ArmResult

// Draws returns an arm's runs in one series, which are none if it has no such condition.
func (f TransferFindings) Draws(target datasets.Family, series string, size int, arm string) Draws {
	var draws Draws
	for _, c := range f.Of(target) {
		if c.Series == series && c.Trajectories == size && c.Arm(arm).Runs != nil {
			draws = append(draws, c.Arm(arm))
		}
	}
	return draws
}

// BySeed returns each seed's geometric mean of its draws' rollout errors. A seed's draws share its initial weights or
// its body, and so are not independent. Given the draws, these means are.
func (d Draws) BySeed() []float64 {
	if len(d) == 0 {
		return nil
	}
	means := make([]float64, len(d[0].Runs))
	for seed := range means {
		var errors []float64
		for _, draw := range d {
			errors = append(errors, draw.Runs[seed].Rollout)
		}
		means[seed] = stat.GeometricMean(errors, nil)
	}
	return means
}

// Error is the geometric mean of the rollout errors, with its t interval over the seeds.
func (d Draws) Error() stats.Interval { return typical(d.BySeed()) }

// Over returns the ratio of these errors to others, with its paired t interval over the seeds.
func (d Draws) Over(other Draws) stats.Interval { return study.Ratio(d.BySeed(), other.BySeed()) }

// Bootstrap is the paper's estimate: the mean of all runs, with a percentile interval that takes them as independent.
// One run has no interval.
func (d Draws) Bootstrap() stats.Interval {
	errors := d.pooled().Rollouts()
	if len(errors) == 1 {
		return pointEstimate(errors[0])
	}
	return stats.BootstrapDifference(errors, make([]float64, len(errors)), 0)
}

func (d Draws) pooled() (all study.ArmResult) {
	for _, draw := range d {
		all.Name, all.Configs, all.Runs = draw.Name, draw.Configs, append(all.Runs, draw.Runs...)
	}
	return all
}

func (d Draws) blewUp() bool { return blownUp(d.pooled()) > 0 }

// Ratio returns an arm's rollout error over that of the FNO from scratch, so that below 1 it transfers.
func (f TransferFindings) Ratio(target datasets.Family, size int, arm string) stats.Interval {
	return f.Draws(target, TargetSeries, size, arm).Over(f.Draws(target, TargetSeries, size, ScratchArm))
}

func (f TransferFindings) in(series string) []Condition {
	return f.Where(func(c Condition) bool { return c.Series == series })
}

// rivals names the arms that are set against the one from scratch.
func (f TransferFindings) rivals() (names []string) {
	for _, arm := range f.first(func(c Condition) bool { return c.Series == TargetSeries }).Arms {
		if arm.Name != ScratchArm {
			names = append(names, arm.Name)
		}
	}
	return names
}

// arms names all that are scored on the targets.
func (f TransferFindings) arms() []string { return append([]string{ScratchArm}, f.rivals()...) }

// sizes returns the values of M, in order.
func (f TransferFindings) sizes() (sizes []int) {
	for _, c := range f.in(TargetSeries) {
		sizes = append(sizes, c.Trajectories)
	}
	return slices.Compact(slices.Sorted(slices.Values(sizes)))
}

func (f TransferFindings) largest() int { return slices.Max(f.sizes()) }

// Curves has a row for each target: its errors against M, and their ratios to that from scratch.
// A point with a run that blew up does not set the axis.
func (f TransferFindings) Curves() figure.Figure {
	const across = "target trajectories, M"
	var panels []figure.Figure
	for _, target := range f.families() {
		var errors, ratios []figure.Series
		var sizes []float64
		for _, size := range f.sizes() {
			sizes = append(sizes, float64(size))
		}
		for _, arm := range f.arms() {
			var own, relative []stats.Interval
			var wild, eitherWild []bool
			for _, size := range f.sizes() {
				draws, scratch := f.Draws(target, TargetSeries, size, arm), f.Draws(target, TargetSeries, size, ScratchArm)
				own, relative = append(own, draws.Error()), append(relative, draws.Over(scratch))
				wild, eitherWild = append(wild, draws.blewUp()), append(eitherWild, draws.blewUp() || scratch.blewUp())
			}
			curve, against := withBars(arm, sizes, own), withBars(arm, sizes, relative)
			curve.Wild, against.Wild = wild, eitherWild
			if errors = append(errors, curve); arm != ScratchArm {
				ratios = append(ratios, against)
			}
		}
		nothing := slices.Repeat([]float64{f.Value(target, rolloutOfNothing)}, len(sizes))
		errors = append(errors, figure.Series{Name: study.DoingNothing, ColourOf: "truth", X: sizes, Y: nothing, Dashed: true})
		panels = append(panels, figure.Lines(figure.Axes{Title: target.Title, X: across, Y: "mean error over the rollout", LogX: true, LogY: true}, errors...))
		if ratios != nil {
			panels = append(panels, figure.Lines(figure.Axes{Title: target.Title + ", against scratch", X: across, Y: "error ÷ error from scratch", LogX: true, LogY: true, Parity: true}, ratios...))
		}
	}
	return figure.Grid(min(len(panels), 2), panels...).Captioned("Below the parity line an arm beats the FNO from scratch. " + barsCaption + f.Settings)
}

// Ratios lists the error from scratch at each M, and every other arm's ratio to it.
func (f TransferFindings) Ratios() table.Table {
	t := table.Table{
		Caption: "The rollout error from scratch, and each arm's over it. Both are geometric means, with 95% t intervals over the seeds. " + f.Settings,
		Header:  []string{"target", "M", ScratchArm},
	}
	others := f.rivals()
	for _, arm := range others {
		t.Header = append(t.Header, arm+" ÷ scratch")
	}
	for _, target := range f.families() {
		for _, size := range f.sizes() {
			row := []string{target.Title, fmt.Sprint(size), formatRollout(f.Draws(target, TargetSeries, size, ScratchArm).Error())}
			for _, arm := range others {
				row = append(row, formatRatio(f.Ratio(target, size, arm)))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

func formatRollout(e stats.Interval) string { return formatInterval("%#.3g", e) }

// standing says at which M an arm beats the FNO from scratch, and at which it loses to it.
func (f TransferFindings) standing(target datasets.Family, arm string) string {
	outcomes := []string{"better than scratch", "not told apart from scratch", "worse than scratch", "without an interval"}
	sizes := map[string][]string{}
	for _, size := range f.sizes() {
		ratio := f.Ratio(target, size, arm)
		outcome := either(ratio.Low <= ratio.High, side(ratio, outcomes[2], outcomes[0], outcomes[1]), outcomes[3])
		sizes[outcome] = append(sizes[outcome], fmt.Sprint(size))
	}
	var parts []string
	for _, outcome := range outcomes {
		if sizes[outcome] != nil {
			parts = append(parts, outcome+" at M = "+strings.Join(sizes[outcome], ", "))
		}
	}
	return fmt.Sprintf("%s: the %s arm is %s.", target, arm, strings.Join(parts, "; "))
}

// standings has a line for each target and arm.
func (f TransferFindings) standings() (lines []string) {
	for _, target := range f.families() {
		for _, arm := range f.rivals() {
			lines = append(lines, f.standing(target, arm))
		}
	}
	return lines
}

// limits reports the runs that diverged or blew up, and the targets whose data is under-resolved.
func (f TransferFindings) limits() (lines []string) {
	for _, c := range f.Where(func(c Condition) bool { return c.Draw == 0 }) {
		for _, arm := range c.Arms {
			if c.Series != SourceSeries {
				where := fmt.Sprintf("%s, the %s arm at M = %d%s", c.Family, arm.Name, c.Trajectories, either(c.Series == TargetSeries, "", ", trained for longer"))
				lines = append(lines, mishaps(where, f.Draws(c.Family, c.Series, c.Trajectories, arm.Name).pooled())...)
			} else if arm.Diverged() > 0 {
				lines = append(lines, fmt.Sprintf("%s, the %s arm: %d of %d runs diverged on the sources.", c.Family, arm.Name, arm.Diverged(), len(arm.Runs)))
			}
		}
	}
	if lines == nil {
		lines = []string{fmt.Sprintf("No run diverged, and no rollout on a target had an error above %d.", BlowUp)}
	}
	for _, target := range f.families() {
		if f.Value(target, foundUnderResolved) == 1 {
			lines = append(lines, fmt.Sprintf("%s: the audit finds the data under-resolved on the paper's grid. Every arm is scored against that grid's solver, and not against the equation.", target))
		}
	}
	return lines
}

// filled returns those of the tables that have rows.
func filled(tables ...table.Table) (parts []fmt.Stringer) {
	for _, t := range tables {
		if t.Rows != nil {
			parts = append(parts, t)
		}
	}
	return parts
}
