package paper

import (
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

// Figure2a draws the advantage of physics against density: over the generic arm, with the paper's curves dashed,
// and over the rescaled control, which the paper lacks.
func (r HeadlineResult) Figure2a() figure.Figure {
	return r.advantages(byDensity, func(family datasets.Family) (x, y []float64) {
		for i, reported := range appendixE[family.Name] {
			x, y = append(x, Densities[i]), append(y, reported.Ratio())
		}
		return x, y
	})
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
		t.Rows = append(t.Rows, byDensity.cells(c, study.FormatError(generic.OneStep()), study.FormatError(physics.OneStep()), formatRatio(ratio),
			difference, study.FormatError(reported.Generic), study.FormatError(reported.Physics), formatRatio(stats.Interval{Value: reported.Ratio(), Low: math.NaN()})))
	}
	return t
}

// Verdicts lists each condition's errors, ratios and verdict.
func (r HeadlineResult) Verdicts() table.Table { return r.verdicts(byDensity) }

// Summary counts the conditions in which the residual passes the paper's test, and the stricter one.
func (r HeadlineResult) Summary() string {
	var beats, helps int
	for _, c := range r.Conditions {
		if study.Wins(c.Ratio(study.GenericArm)) {
			beats++
		}
		if c.Verdict() == study.Helps {
			helps++
		}
	}
	lines, baselines := []string{"The paper's test needs the physics and generic arms, and was not run."}, r.Conditions[0].Baselines()
	if slices.Contains(baselines, study.GenericArm) {
		lines[0] = fmt.Sprintf("The residual is shown to beat the generic arm in %d of %d conditions. The paper reports that it does in all of its own.", beats, len(r.Conditions))
		if slices.Contains(baselines, study.RescaledArm) && beats > 0 {
			lines = append(lines, fmt.Sprintf("It also beats the rescaled control in %d of those %d. Only there can the gain be credited to the equation.", helps, beats))
		}
	}
	lines = append(lines, r.Headline.caveat(HeadlineAt(study.Paper).Setup)...)
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r HeadlineResult) Parts() []fmt.Stringer {
	return r.withAdvantages(r.Figure2a, r.TableE(), r.Verdicts(), study.Text(r.Summary()), r.Count)
}

func (r HeadlineResult) String() string { return asText(r.Parts()) }
