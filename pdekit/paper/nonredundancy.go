package paper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// NonRedundancy is the experiment of Proposition 1 and Figure 4: ρ_nr against the advantage of a wide FNO.
type NonRedundancy struct{ Setup }

// The quantities that it measures.
const (
	// NonRedundant is ρ_nr on the headline data.
	NonRedundant = "non-redundancy"
	// StiffnessWeighted is the same with each mode weighted by the square of the linear symbol.
	StiffnessWeighted = "stiffness-weighted non-redundancy"
	// VaryingCoefficients is ρ_nr when each trajectory has coefficients of its own.
	VaryingCoefficients = "non-redundancy with varying coefficients"
)

// Figure4Pearson is the paper's correlation.
const Figure4Pearson = 0.90

// NonRedundancyAt returns the experiment at a scale. A correlation needs every family, so only the rest is cut.
func NonRedundancyAt(s study.Scale) NonRedundancy {
	setup := setupAt(s, datasets.Heat)
	setup.Families, setup.Width = slices.Clone(datasets.Families), study.Pick(s, 2, 16, PaperWidth)
	return NonRedundancy{setup}
}

// String says what the scale is and how the settings differ from the paper's.
func (n NonRedundancy) String() string { return n.label(NonRedundancyAt(study.Paper).Setup) }

// NonRedundancyResult has a condition and the three measures for each family.
type NonRedundancyResult struct {
	NonRedundancy NonRedundancy
	Findings
}

// Run trains whatever the store lacks. Its runs are those of [Capacity] at the same width.
func (n NonRedundancy) Run(ctx context.Context) (NonRedundancyResult, error) {
	n.Families = distinct(n.Families)
	capacity, err := Capacity{n.Setup, []int{n.Width}}.Run(ctx)
	if err != nil {
		return NonRedundancyResult{}, err
	}
	r := NonRedundancyResult{n, capacity.Findings}
	r.Settings = n.String()
	for _, family := range n.Families {
		recipe := family.HeadlineRecipe()
		fixed, err := datasets.Generate(ctx, family.Equation(), recipe)
		if err != nil {
			return r, err
		}
		recipe.Ranges = family.TransferRecipe().Ranges
		varying, err := datasets.Generate(ctx, family.Form, recipe)
		if err != nil {
			return r, err
		}
		symbol, err := family.Equation().Symbol(recipe.Grid)
		if err != nil {
			return r, err
		}
		redundancy := diagnose.NonRedundancy(fixed.Train, 0)
		r.measure(family, NonRedundant, 0, redundancy.Share())
		r.measure(family, StiffnessWeighted, 0, redundancy.Weighted(symbol))
		r.measure(family, VaryingCoefficients, 0, diagnose.NonRedundancy(varying.Train, 0).Share())
	}
	return r, nil
}

// Correlation returns Pearson's r, across the families, between a quantity and the advantage over an arm.
func (r NonRedundancyResult) Correlation(quantity, arm string) stats.Interval {
	var x, y []float64
	for _, c := range r.Conditions {
		x, y = append(x, r.Value(c.Family, quantity)), append(y, c.Ratio(arm).Value)
	}
	return stats.Correlation(x, y)
}

// Figure4 draws each family's advantage against its ρ_nr.
func (r NonRedundancyResult) Figure4() figure.Figure {
	share := axis{long: "non-redundant share of the step", of: func(c Condition) float64 { return r.Value(c.Family, NonRedundant) }}
	var panels []figure.Figure
	for _, arm := range r.Conditions[0].Baselines() {
		var series []figure.Series
		for _, family := range r.families() {
			series = append(series, share.series(family.Title, r.Of(family), func(c Condition) stats.Interval { return c.Ratio(arm) }))
		}
		title := fmt.Sprintf("Against the %s arm: r = %s", arm, format("%.2f", r.Correlation(NonRedundant, arm).Value))
		panels = append(panels, figure.Lines(figure.Axes{Title: title, X: share.long, Y: arm + " error ÷ physics error", LogY: true, Parity: true}, series...))
	}
	return figure.Row(panels...).SharedRange().Captioned(barsCaption + r.Settings)
}

// Table lists each family's measures and advantages.
func (r NonRedundancyResult) Table() table.Table {
	t := table.Table{
		Caption: "The share of one step that the best linear filter misses. " + r.Settings,
		Header:  []string{"family", "ρ_nr", "stiffness-weighted", "with varying coefficients", "generic ÷ physics", "rescaled ÷ physics", fmt.Sprint("paper's at width ", PaperWidth)},
	}
	for _, c := range r.Conditions {
		share := func(quantity string) string { return format("%.2g", r.Value(c.Family, quantity)) }
		t.Rows = append(t.Rows, []string{c.Family.Title, share(NonRedundant), share(StiffnessWeighted), share(VaryingCoefficients),
			formatRatio(c.Ratio(study.GenericArm)), formatRatio(c.Ratio(study.RescaledArm)), paperWidest(c.Family)})
	}
	return t
}

// Correlations sets ours beside the paper's, and beside that of our measures with the paper's advantages.
func (r NonRedundancyResult) Correlations() table.Table {
	t := table.Table{
		Caption: fmt.Sprintf("Pearson's r across %d families, with Fisher's 95%% interval.", len(r.Conditions)),
		Header:  []string{"measure", "with generic ÷ physics", "with rescaled ÷ physics", "with the paper's advantages", "paper's r"},
	}
	for _, quantity := range []string{NonRedundant, StiffnessWeighted} {
		var ours, theirs []float64
		for _, family := range r.families() {
			if ratio, ok := widest[family.Name]; ok {
				ours, theirs = append(ours, r.Value(family, quantity)), append(theirs, ratio.Value)
			}
		}
		t.Rows = append(t.Rows, []string{quantity, formatRatio(r.Correlation(quantity, study.GenericArm)), formatRatio(r.Correlation(quantity, study.RescaledArm)),
			formatRatio(stats.Correlation(ours, theirs)), format("%.2f", reported(map[string]float64{NonRedundant: Figure4Pearson}, quantity))})
	}
	return t
}

// Summary says whether the correlation is resolved.
func (r NonRedundancyResult) Summary() string {
	var lines []string
	for _, arm := range r.Conditions[0].Baselines() {
		correlation, finding := r.Correlation(NonRedundant, arm), "is not shown to follow"
		if correlation.Low > 0 {
			finding = "rises with"
		} else if correlation.High < 0 {
			finding = "falls with"
		}
		lines = append(lines, fmt.Sprintf("The advantage over the %s arm %s ρ_nr: r is %s.", arm, finding, formatRatio(correlation)))
	}
	return strings.Join(append(lines, r.NonRedundancy.caveat(NonRedundancyAt(study.Paper).Setup)...), "\n")
}

// Parts returns what a notebook shows.
func (r NonRedundancyResult) Parts() []fmt.Stringer {
	return r.withAdvantages(r.Figure4, r.Table(), r.Correlations(), study.Text(r.Summary()), r.Count)
}

func (r NonRedundancyResult) String() string { return asText(r.Parts()) }
