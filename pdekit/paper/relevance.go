package paper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Relevance is the experiment of Figure 7 and Appendix G. An FNO is pretrained on single steps of each of four sources,
// with one budget, and then finetuned on the target beside an FNO from scratch.
type Relevance struct {
	Transfer
	// Longer multiplies the epochs in the control, which trains the related arm and the one from scratch again on the
	// first target at the largest M. With 1 there is no control.
	Longer int
}

// RelevanceArms lists its arms.
var RelevanceArms = []string{ScratchArm, RelatedArm, RichArm, NoMapArm, NoiseArm}

// LongerSeries has the conditions of the control.
const LongerSeries = "longer"

// table2Size is the M at which the paper gives its errors.
const table2Size = 16

// table2 holds them by target and arm: its Table 2, and for Burgers its text. Its tripled budget changed neither
// Burgers' related arm nor the one from scratch.
var table2 = map[string]map[string]float64{
	"burgers":   {RelatedArm: 0.186, RichArm: 0.088, NoMapArm: 0.79, NoiseArm: 0.95, ScratchArm: 0.094},
	"kdv":       {RelatedArm: 0.473, RichArm: 0.428, NoMapArm: 0.797, NoiseArm: 0.994, ScratchArm: 0.427},
	"allencahn": {RelatedArm: 0.185, RichArm: 0.048, NoMapArm: 1.184, NoiseArm: 1.370, ScratchArm: 0.055},
}

// table2Intervals holds the intervals of its Table 2.
var table2Intervals = map[string]map[string][2]float64{
	"kdv":       {RelatedArm: {0.464, 0.484}, RichArm: {0.412, 0.442}, NoMapArm: {0.758, 0.846}, NoiseArm: {0.941, 1.05}, ScratchArm: {0.410, 0.443}},
	"allencahn": {RelatedArm: {0.172, 0.198}, RichArm: {0.046, 0.050}, NoMapArm: {1.04, 1.32}, NoiseArm: {1.20, 1.54}, ScratchArm: {0.054, 0.056}},
}

// table2Entry returns the paper's error, which is NaN if it gives none.
func table2Entry(target datasets.Family, arm string) Stated {
	entry := says(reported(table2[target.Name], arm))
	if ends, ok := table2Intervals[target.Name][arm]; ok {
		entry.Low, entry.High = ends[0], ends[1]
	}
	return entry
}

// RelevanceAt returns the experiment at a scale.
func RelevanceAt(s study.Scale) Relevance {
	r := Relevance{transferAt(s), 3}
	if s == study.Paper {
		r.Families = []datasets.Family{datasets.Burgers, datasets.KdV, datasets.AllenCahn}
	}
	return r
}

// String says what the scale is and how the settings differ from the paper's.
func (r Relevance) String() string {
	full := RelevanceAt(study.Paper)
	return r.label(full.Setup, append(r.cuts(full.Transfer), cut("control's multiple of the epochs", r.Longer, full.Longer))...)
}

// RelevanceResult has the conditions of [SourceSeries], one for each target and source, then of [TargetSeries] and [LongerSeries].
type RelevanceResult struct {
	Relevance Relevance
	TransferFindings
}

// Run trains whatever the store lacks: first the bodies, and then all that start from them.
func (r Relevance) Run(ctx context.Context) (result RelevanceResult, err error) {
	r.Families = distinct(r.Families)
	if r.Transfer, err = r.checked(RelevanceArms); err != nil {
		return result, err
	}
	if r.Longer < 1 || r.Longer > 100 {
		return result, fmt.Errorf("the control takes 2 to 100 times the epochs, or 1 for no control, and not %d", r.Longer)
	}
	bodies, err := r.pretrain(ctx)
	if err != nil {
		return result, err
	}
	var targets trials
	finetune := func(t Transfer, target datasets.Family, series string, from ...string) error {
		arms, err := finetuning(bodies, target, from...)
		if err != nil {
			return err
		}
		return t.addTarget(ctx, &targets, target, series, arms)
	}
	for _, target := range r.Families {
		if err := finetune(r.Transfer, target, TargetSeries, RelevanceArms...); err != nil {
			return result, err
		}
	}
	if control := r.Transfer; r.Longer > 1 {
		control.Sizes, control.Epochs = r.Sizes[len(r.Sizes)-1:], r.Longer*r.Epochs
		if err := finetune(control, r.Families[0], LongerSeries, RelatedArm); err != nil {
			return result, err
		}
	}
	findings, err := r.answerAfter(ctx, bodies, targets)
	return RelevanceResult{r, findings}, err
}

func (r Relevance) pretrain(ctx context.Context) (Findings, error) {
	var sources trials
	for _, target := range r.Families {
		related, err := r.SourceData(ctx, target)
		if err != nil {
			return Findings{}, err
		}
		for _, name := range RelevanceArms[1:] {
			if !r.asks(name) {
				continue
			}
			data, err := sourceLike(related, name)
			if err != nil {
				return Findings{}, err
			}
			sources.add(Condition{Family: target, Series: SourceSeries}, r.OnSource(data, 1, study.ModelArm(name, r.Model())))
		}
	}
	return sources.answer(ctx, r.String())
}

// Figure7 draws each target's errors against M, and their ratios to that from scratch.
func (r RelevanceResult) Figure7() figure.Figure { return r.Curves() }

// Table2 sets our errors at the largest M beside the paper's, with both kinds of interval.
func (r RelevanceResult) Table2() table.Table {
	t := table.Table{
		Caption: fmt.Sprintf("Rollout errors at M = %d. The t interval is over the seeds, each with the geometric mean of its draws. The paper's bootstrap takes every run as independent. %s", r.largest(), r.Settings),
		Header:  []string{"target", "arm", "geometric mean, t interval", "mean, the paper's bootstrap", fmt.Sprintf("paper's, at M = %d", table2Size), "diverged", "blown up"},
	}
	for _, target := range r.Relevance.Families {
		for _, arm := range r.arms() {
			draws, theirs := r.Draws(target, TargetSeries, r.largest(), arm), table2Entry(target, arm)
			t.Rows = append(t.Rows, []string{target.Title, arm, formatRollout(draws.Error()), formatRollout(draws.Bootstrap()), either(theirs.Low < theirs.High, fmt.Sprintf("%g [%g, %g]", theirs.Value, theirs.Low, theirs.High), format("%g", theirs.Value)),
				fmt.Sprint(draws.pooled().Diverged()), fmt.Sprint(blownUp(draws.pooled()))})
		}
	}
	return t
}

// Bodies says how much of its source each body has learnt.
func (r RelevanceResult) Bodies() table.Table {
	t := table.Table{
		Caption: "One-step errors of the pretrained bodies on new pairs from their own source. Where the answers are independent of the inputs, the best error is about 1. " + r.Settings,
		Header:  []string{"target", "source", "updates", "error", "error of doing nothing"},
	}
	for _, c := range r.in(SourceSeries) {
		t.Rows = append(t.Rows, []string{c.Family.Title, c.Arms[0].Name, fmt.Sprint(c.Training.Updates), study.FormatError(c.Arms[0].OneStep()), study.FormatError(c.reference(study.DoingNothing).OneStep)})
	}
	return t
}

// control returns an arm's runs with the usual epochs, and with more.
func (r RelevanceResult) control(arm string) (usual, longer Draws) {
	target := r.Relevance.Families[0]
	return r.Draws(target, TargetSeries, r.largest(), arm), r.Draws(target, LongerSeries, r.largest(), arm)
}

// Control lists what the longer training changes. It has no rows if there was no control.
func (r RelevanceResult) Control() table.Table {
	e := r.Relevance
	t := table.Table{
		Caption: fmt.Sprintf("Rollout errors on %s at M = %d, with 95%% t intervals. On Burgers the paper reports the same errors with three times the epochs. %s", e.Families[0], r.largest(), r.Settings),
		Header:  []string{"arm", fmt.Sprint("epochs: ", e.Epochs), fmt.Sprint("epochs: ", e.Longer*e.Epochs), "longer ÷ usual"},
	}
	for _, arm := range RelevanceArms {
		if usual, longer := r.control(arm); longer != nil {
			t.Rows = append(t.Rows, []string{arm, formatRollout(usual.Error()), formatRollout(longer.Error()), formatRatio(longer.Over(usual))})
		}
	}
	return t
}

// Summary says where each source helps or hurts, and whether longer training changes that for the related one.
func (r RelevanceResult) Summary() string {
	lines := r.standings()
	if _, related := r.control(RelatedArm); related != nil {
		_, scratch := r.control(ScratchArm)
		ratio := related.Over(scratch)
		lines = append(lines, fmt.Sprintf("%s, with %d times the epochs at M = %d: the related arm's error is %s times that from scratch, so it is %s.",
			r.Relevance.Families[0], r.Relevance.Longer, r.largest(), formatRatio(ratio), side(ratio, "worse", "better", "not told apart")))
	}
	return strings.Join(slices.Concat(lines, r.limits(), r.Relevance.caveat(RelevanceAt(study.Paper).Transfer)), "\n")
}

// Parts returns what a notebook shows.
func (r RelevanceResult) Parts() []fmt.Stringer {
	return slices.Concat([]fmt.Stringer{r.Figure7()}, filled(r.Table2(), r.Ratios(), r.Control(), r.Bodies()), []fmt.Stringer{study.Text(r.Summary()), r.Count})
}

func (r RelevanceResult) String() string { return asText(r.Parts()) }
