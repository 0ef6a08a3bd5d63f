package paper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// The paper's Transformer's loss, at the start and the end of its training on the sources.
const (
	paperFirstLoss = 12.7
	paperLastLoss  = 2.6e-3
)

// Losses draws the loss of [Conditioning]'s arms on each target's sources. It needs an arm that was trained on them.
func (f TransferFindings) Losses() figure.Figure {
	var panels []figure.Figure
	for _, c := range f.in(SourceSeries) {
		var curves []figure.Series
		for _, arm := range c.Arms {
			at, losses := f.Curve(c.Family, lossOf(arm.Name))
			curves = append(curves, figure.Series{Name: arm.Name, X: at, Y: losses, Markers: len(at) < 12})
		}
		panels = append(panels, figure.Lines(figure.Axes{Title: "On the families other than " + c.Family.Title, X: "update", Y: "training loss", LogY: true}, curves...))
	}
	return figure.Grid(min(len(panels), 3), panels...).Captioned(fmt.Sprintf("The mean loss of each %d updates, as a geometric mean over the seeds. %s", fit.Window, f.Settings))
}

// overSeeds is the geometric mean of a quantity that was measured at each seed.
func (f TransferFindings) overSeeds(target datasets.Family, quantity string) stats.Interval {
	_, values := f.Curve(target, quantity)
	return judgedRatio(values, slices.Repeat([]float64{1}, len(values)))
}

// Sources says how far each arm has learnt the sources. It has no rows if none was trained on them.
func (r ConditioningResult) Sources() table.Table {
	t := table.Table{
		Caption: fmt.Sprintf("The loss in the first and last %d updates on the sources, and rollout errors on new trajectories of those. The paper's Transformer goes from %g to %g. %s",
			fit.Window, paperFirstLoss, paperLastLoss, r.Settings),
		Header: []string{"target", "arm", "updates", "first loss", "last loss", "error on the sources", "error of doing nothing"},
	}
	for _, c := range r.in(SourceSeries) {
		for _, arm := range c.Arms {
			t.Rows = append(t.Rows, []string{
				c.Family.Title, arm.Name, fmt.Sprint(c.Training.Updates),
				study.FormatError(r.overSeeds(c.Family, firstLossOf(arm.Name)).Value), study.FormatError(r.overSeeds(c.Family, lastLossOf(arm.Name)).Value),
				formatRollout(typical(arm.Rollouts())), format("%#.3g", c.reference(study.DoingNothing).Rollout),
			})
		}
	}
	return t
}

// Gains lists each arm's size, and what it gains from the smallest M to the largest.
func (r ConditioningResult) Gains() table.Table {
	fewest, most := r.sizes()[0], r.largest()
	t := table.Table{
		Caption: "Rollout errors, with 95% t intervals over the seeds. A gain of 1 is a flat curve, which the paper reports for FiLM and the Transformer. " + r.Settings,
		Header:  []string{"target", "arm", "weights", fmt.Sprint("error at M = ", fewest), fmt.Sprint("error at M = ", most), "gain"},
	}
	for _, target := range r.families() {
		for _, arm := range r.arms() {
			few, many := r.Draws(target, TargetSeries, fewest, arm), r.Draws(target, TargetSeries, most, arm)
			t.Rows = append(t.Rows, []string{
				target.Title, arm, fmt.Sprintf("%.0f", r.Value(r.families()[0], weightsOf(arm))), formatRollout(few.Error()), formatRollout(many.Error()), formatRatio(few.Over(many)),
			})
		}
	}
	return t
}

// Summary says at which M each arm beats the FNO from scratch, and at which it loses.
func (r ConditioningResult) Summary() string {
	return strings.Join(slices.Concat(r.standings(), r.limits(), r.Conditioning.caveat(ConditioningAt(study.Paper).Transfer)), "\n")
}

func (f TransferFindings) conditioningFigures() []figure.Figure {
	if len(f.in(SourceSeries)) == 0 {
		return []figure.Figure{f.Curves()}
	}
	return []figure.Figure{f.Curves(), f.Losses()}
}

// Parts returns what a notebook shows.
func (r ConditioningResult) Parts() []fmt.Stringer {
	var figures []fmt.Stringer
	for _, drawn := range r.conditioningFigures() {
		figures = append(figures, drawn)
	}
	return slices.Concat(figures, filled(r.Ratios(), r.Gains(), r.Sources()), []fmt.Stringer{study.Text(r.Summary()), r.Count})
}

func (r ConditioningResult) String() string { return asText(r.Parts()) }
