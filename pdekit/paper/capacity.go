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

// Capacity is the experiment of Figure 2b: the three arms with every point observed, as the FNO widens.
type Capacity struct {
	Setup
	// Widths stand in for the setup's Width.
	Widths []int
}

// PaperWidth is the largest in the paper's capacity sweep.
const PaperWidth = 128

// widest holds the paper's advantage over the generic arm at that width, with its bootstrap interval.
var widest = map[string]stats.Interval{
	"heat": {Value: 1.95, Low: 0.76, High: 3.03}, "advdiff": {Value: 0.64, Low: 0.49, High: 0.84},
	"burgers": {Value: 3.1, Low: 2.95, High: 3.20}, "kdv": {Value: 3.5, Low: 3.30, High: 3.75}, "allencahn": {Value: 2.5, Low: 2.17, High: 2.73},
}

func paperWidest(family datasets.Family) string {
	if ratio, ok := widest[family.Name]; ok {
		return formatRatio(ratio)
	}
	return "–"
}

// CapacityAt returns the experiment at a scale. Quick scale has one linear and one nonlinear family.
func CapacityAt(s study.Scale) Capacity {
	c := Capacity{setupAt(s, datasets.Burgers, datasets.AdvDiff), study.Pick(s, []int{2, 4}, []int{8, 16, 32}, []int{8, 16, 32, 64, PaperWidth})}
	c.Width = 32
	return c
}

// String says what the scale is and how the settings differ from the paper's.
func (c Capacity) String() string {
	full := CapacityAt(study.Paper)
	return c.label(full.Setup, cutList("widths", c.Widths, full.Widths))
}

// CapacityResult holds the conditions, family by family in rising width.
type CapacityResult struct {
	Capacity Capacity
	Findings
}

// Run trains whatever the store lacks.
func (c Capacity) Run(ctx context.Context) (CapacityResult, error) {
	c.Families = distinct(c.Families)
	widths, err := rising("widths", c.Widths)
	if err = cmp.Or(err, c.check(study.StandardArms...)); err != nil {
		return CapacityResult{}, err
	}
	findings, err := c.onHeadlineData(ctx, c.String(), func(eq equation.Equation, data datasets.Splits) (questions []study.Question) {
		setup := c.Setup
		for _, setup.Width = range widths {
			questions = append(questions, setup.Question(eq, data, 1))
		}
		return questions
	})
	return CapacityResult{c, findings}, err
}

// Figure2b draws the advantage of physics against width. The paper gives numbers for widths 32 and 128.
func (r CapacityResult) Figure2b() figure.Figure {
	return r.advantages(byWidth, func(family datasets.Family) (x, y []float64) {
		if theirs, ok := widest[family.Name]; ok {
			return []float64{32, PaperWidth}, []float64{AppendixE(family, 1).Ratio(), theirs.Value}
		}
		return nil, nil
	})
}

// Errors draws the errors that the ratios are made of.
func (r CapacityResult) Errors() figure.Figure { return r.errorsFigure(byWidth) }

// Verdicts lists each condition's errors, ratios and verdict.
func (r CapacityResult) Verdicts() table.Table { return r.verdicts(byWidth) }

// Growth returns how many times larger the advantage over an arm is at a family's greatest width than at its least.
func (r CapacityResult) Growth(family datasets.Family, arm string) stats.Interval {
	conditions := r.Of(family)
	if len(conditions) < 2 {
		return study.Ratio(nil, nil)
	}
	return study.Ratio(conditions[len(conditions)-1].advantages(arm), conditions[0].advantages(arm))
}

// advantages returns each seed's error in an arm over that in the physics arm, or nothing if either is missing.
func (c Condition) advantages(arm string) []float64 {
	theirs, ours := c.Arm(arm).Errors(), c.Arm(study.PhysicsArm).Errors()
	ratios := make([]float64, min(len(theirs), len(ours)))
	for i := range ratios {
		ratios[i] = theirs[i] / ours[i]
	}
	return ratios
}

// Table sets the advantage at our greatest width beside the paper's at its own.
func (r CapacityResult) Table() table.Table {
	t := table.Table{
		Caption: "Growth is the advantage over the generic arm at the greatest width, divided by that at the least. " + r.Settings,
		Header:  []string{"family", "width", "generic ÷ physics", "rescaled ÷ physics", "growth", fmt.Sprint("paper's at width ", PaperWidth)},
	}
	for _, family := range r.families() {
		c := r.Of(family)[len(r.Of(family))-1]
		t.Rows = append(t.Rows, byWidth.cells(c, formatRatio(c.Ratio(study.GenericArm)), formatRatio(c.Ratio(study.RescaledArm)), formatRatio(r.Growth(family, study.GenericArm)), paperWidest(family)))
	}
	return t
}

// Summary says, family by family, what is left of the advantage at the greatest width.
func (r CapacityResult) Summary() string {
	lines := []string{"The paper reports that the advantage lasts for nonlinear equations, and falls to parity or below for linear ones."}
	for _, family := range r.families() {
		c, kind := r.Of(family)[len(r.Of(family))-1], "nonlinear"
		if Linear(family) {
			kind = "linear"
		}
		lines = append(lines, fmt.Sprintf("%s (%s), at width %d: the residual %s the generic arm and %s the rescaled control. Its advantage over the generic arm %s with width.",
			family, kind, c.Width, c.outcome(study.GenericArm), c.outcome(study.RescaledArm),
			side(r.Growth(family, study.GenericArm), "grows", "shrinks", "is not shown to change")))
	}
	setup := r.Capacity.Setup
	setup.Width = slices.Max(r.Capacity.Widths)
	return strings.Join(append(lines, setup.caveat(NonRedundancyAt(study.Paper).Setup)...), "\n")
}

// outcome is what the residual does to an arm, as a verb.
func (c Condition) outcome(arm string) string {
	if len(c.advantages(arm)) == 0 {
		return "was not set against"
	}
	if math.IsNaN(c.Ratio(arm).Low) {
		return "has no interval against"
	}
	return side(c.Ratio(arm), "beats", "loses to", "is not told apart from")
}

// Parts returns what a notebook shows.
func (r CapacityResult) Parts() []fmt.Stringer {
	return r.withAdvantages(r.Figure2b, r.Errors(), r.Verdicts(), r.Table(), study.Text(r.Summary()), r.Count)
}

func (r CapacityResult) String() string { return asText(r.Parts()) }
