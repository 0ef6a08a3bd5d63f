package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Figure2a draws the advantage of physics against density: over the generic arm, with the paper's curves dashed,
// and over the rescaled control, which the paper lacks.
func (r HeadlineResult) Figure2a() figure.Figure {
	var panels []figure.Figure
	for _, arm := range r.Conditions[0].Baselines() {
		var series []figure.Series
		for conditions := range slices.Chunk(r.Conditions, len(r.Headline.Densities)) {
			family := conditions[0].Family
			ours := figure.Series{Name: family.Title, X: r.Headline.Densities, Markers: true}
			for _, c := range conditions {
				ratio := c.Ratio(arm)
				if ours.Y = append(ours.Y, ratio.Value); r.Headline.Seeds > 1 {
					ours.Low, ours.High = append(ours.Low, ratio.Low), append(ours.High, ratio.High)
				}
			}
			if series = append(series, ours); arm == study.GenericArm && appendixE[family.Name] != nil {
				theirs := figure.Series{ColourOf: family.Title, X: Densities, Dashed: true}
				for _, reported := range appendixE[family.Name] {
					theirs.Y = append(theirs.Y, reported.Ratio())
				}
				series = append(series, theirs)
			}
		}
		if arm == study.GenericArm {
			series = append(series, figure.Series{Name: "the paper's", ColourOf: "truth", Dashed: true})
		}
		axes := figure.Axes{Title: "Against the " + arm + " arm", X: "share of points observed, ρ", Y: arm + " error ÷ physics error", LogX: true, LogY: true, Parity: true}
		panels = append(panels, figure.Lines(axes, series...))
	}
	return figure.Row(panels...).SharedRange().Captioned("Above the parity line the residual wins. Bars are 95% paired t intervals. " + r.Headline.String())
}

func (c Condition) cells(rest ...string) []string {
	return append([]string{c.Family.Title, fmt.Sprint(c.Density)}, rest...)
}

func formatRatio(ratio stats.Interval) string {
	switch {
	case math.IsNaN(ratio.Value):
		return "–"
	case math.IsNaN(ratio.Low):
		return fmt.Sprintf("%.2f", ratio.Value)
	}
	return fmt.Sprintf("%.2f [%.2f, %.2f]", ratio.Value, ratio.Low, ratio.High)
}

// TableE is Appendix E's table, ours beside the paper's, with the paper's kind of interval.
func (r HeadlineResult) TableE() table.Table {
	t := table.Table{
		Caption: "One-step test error, as in Appendix E. The ratio is of the means, and Δ is generic − physics. Intervals are the paper's 95% percentile bootstrap, which is too narrow for so few seeds. " + r.Headline.String(),
		Header:  []string{"family", "ρ", "generic", "physics", "ratio", "Δ", "paper's generic", "paper's physics", "paper's ratio"},
	}
	for _, c := range r.Conditions {
		generic, physics, reported := c.Arm(study.GenericArm), c.Arm(study.PhysicsArm), AppendixE(c.Family, c.Density)
		ratio, difference := c.Ratio(study.GenericArm), "–"
		if d := stats.BootstrapDifference(generic.Errors(), physics.Errors(), 0); !math.IsNaN(ratio.Low) {
			ratio, difference = stats.BootstrapRatio(generic.Errors(), physics.Errors(), 0), fmt.Sprintf("%.1e [%.1e, %.1e]", d.Value, d.Low, d.High)
		}
		t.Rows = append(t.Rows, c.cells(study.FormatError(generic.OneStep()), study.FormatError(physics.OneStep()), formatRatio(ratio),
			difference, study.FormatError(reported.Generic), study.FormatError(reported.Physics), formatRatio(stats.Interval{Value: reported.Ratio(), Low: math.NaN()})))
	}
	return t
}

// Verdicts lists each condition's ratios and verdict.
func (r HeadlineResult) Verdicts() table.Table {
	t := table.Table{
		Caption: "Each arm's one-step error over the physics arm's: the geometric mean over seeds, with its 95% paired t interval. " + r.Headline.String(),
		Header:  []string{"family", "ρ", "rescaled error", "generic ÷ physics", "rescaled ÷ physics", "diverged runs", "verdict"},
	}
	for _, c := range r.Conditions {
		diverged := 0
		for _, arm := range c.Arms {
			diverged += arm.Diverged()
		}
		t.Rows = append(t.Rows, c.cells(study.FormatError(c.Arm(study.RescaledArm).OneStep()),
			formatRatio(c.Ratio(study.GenericArm)), formatRatio(c.Ratio(study.RescaledArm)), fmt.Sprint(diverged), string(c.Verdict())))
	}
	return t
}

// Summary counts the conditions in which the residual passes the paper's test, and the stricter one.
func (r HeadlineResult) Summary() string {
	var beats, helps int
	for _, c := range r.Conditions {
		if c.Ratio(study.GenericArm).Low > 1 {
			beats++
		}
		if c.Verdict() == study.Helps {
			helps++
		}
	}
	lines, baselines := []string{"The paper's test needs the physics and generic arms, and was not run."}, r.Conditions[0].Baselines()
	if slices.Contains(baselines, study.GenericArm) {
		lines[0] = fmt.Sprintf("The residual is shown to beat the generic arm in %d of %d conditions. The paper reports that it does in all of its own.", beats, len(r.Conditions))
		if slices.Contains(baselines, study.RescaledArm) {
			lines = append(lines, fmt.Sprintf("It also beats the rescaled control in %d of those %d. Only there can the gain be credited to the equation.", helps, beats))
		}
	}
	if full := HeadlineAt(study.Paper); r.Headline.Width != full.Width || r.Headline.Epochs != full.Epochs || r.Headline.Seeds < full.Seeds {
		lines = append(lines, "The width, epochs or seeds are not the paper's, so this neither reproduces nor contradicts it.")
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r HeadlineResult) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{r.TableE(), r.Verdicts(), study.Text(r.Summary()), r.Count}
	if r.Conditions[0].Baselines() == nil {
		return parts
	}
	return append([]fmt.Stringer{r.Figure2a()}, parts...)
}

func (r HeadlineResult) String() string {
	return fmt.Sprintf("%s\n\n%s\n\n%s\n%s", strings.TrimSpace(r.TableE().String()), strings.TrimSpace(r.Verdicts().String()), r.Summary(), r.Count)
}
