package paper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Preregistration judges the headline's results by the four [Hypotheses] of Appendix D.
type Preregistration struct{ Headline }

// The quantities that it measures for each family.
const (
	// Modes99 is m₉₉, the number of modes that hold 99% of the energy.
	Modes99 = "m99"
	// CrossoverDensity is ρ* = 2·m₉₉/N, at which there are as many labels as numbers in those modes.
	CrossoverDensity = "crossover density"
)

// The paper's values of the two, for every family.
const (
	PaperModes99   = 5
	PaperCrossover = 0.156
)

// PreregistrationAt returns the experiment at a scale. At paper scale its runs are the headline's.
func PreregistrationAt(s study.Scale) Preregistration {
	densities := study.Pick(s, []float64{0.03, 1}, []float64{0.03, 0.12, 0.25, 1}, slices.Clone(Densities))
	return Preregistration{Headline{setupAt(s, datasets.Burgers, datasets.KdV, datasets.AllenCahn), densities}}
}

// PreregistrationResult holds the headline's conditions and the two measures.
type PreregistrationResult struct {
	Preregistration Preregistration
	Findings
}

// Run trains whatever the store lacks.
func (p Preregistration) Run(ctx context.Context) (PreregistrationResult, error) {
	p.Families = distinct(p.Families)
	headline, err := p.Headline.Run(ctx)
	r := PreregistrationResult{p, headline.Findings}
	for _, family := range r.families() {
		data, err := family.Headline(ctx)
		if err != nil {
			return r, err
		}
		modes := float64(diagnose.Bandwidth(data.Train, 0.99))
		r.measure(family, Modes99, 0, modes)
		r.measure(family, CrossoverDensity, 0, 2*modes/float64(data.Train.Grid.N))
	}
	return r, err
}

// Figure draws the advantages that the rules read.
func (r PreregistrationResult) Figure() figure.Figure {
	return HeadlineResult{r.Preregistration.Headline, r.Findings}.Figure2a()
}

// Bandwidths sets m₉₉ and ρ* beside the paper's.
func (r PreregistrationResult) Bandwidths() table.Table {
	t := table.Table{Caption: "The modes that hold 99% of the training data's energy, and ρ* = 2·m₉₉/N.", Header: []string{"family", "m₉₉", "paper's", "ρ*", "paper's"}}
	for _, family := range r.families() {
		t.Rows = append(t.Rows, []string{family.Title, format("%.0f", r.Value(family, Modes99)), fmt.Sprint(PaperModes99), format("%.3f", r.Value(family, CrossoverDensity)), fmt.Sprint(PaperCrossover)})
	}
	return t
}

// Table judges each hypothesis by the advantage over an arm. The paper registered them for the generic arm.
func (r PreregistrationResult) Table(arm string) table.Table {
	t := table.Table{Caption: fmt.Sprintf("The rules, applied to %s ÷ physics. %s", arm, r.Settings), Header: []string{"hypothesis", "outcome", "paper's", "evidence"}}
	for _, h := range Hypotheses {
		outcome, evidence := h.Judge(r.Findings, arm)
		t.Rows = append(t.Rows, []string{h.Name, string(outcome), either(arm == study.GenericArm, string(h.Reported), "–"), evidence})
	}
	return t
}

// Summary counts the outcomes that are the paper's.
func (r PreregistrationResult) Summary() string {
	same := 0
	for _, h := range Hypotheses {
		if outcome, _ := h.Judge(r.Findings, study.GenericArm); outcome == h.Reported {
			same++
		}
	}
	count := fmt.Sprintf("%d of the %d outcomes are the paper's.", same, len(Hypotheses))
	full := HeadlineAt(study.Paper)
	if cmp.Or(cutFamilies(r.Preregistration.Families, full.Families), cutList("densities", r.Preregistration.Densities, full.Densities)) != "" {
		count += " The families or densities are not the paper's, so none of them is settled."
	}
	return strings.Join(append([]string{count}, r.Preregistration.caveat(full.Setup)...), "\n")
}

// Parts returns what a notebook shows.
func (r PreregistrationResult) Parts() []fmt.Stringer {
	return r.withAdvantages(r.Figure, r.Bandwidths(), r.Table(study.GenericArm), r.Table(study.RescaledArm), study.Text(r.Summary()), r.Count)
}

func (r PreregistrationResult) String() string { return asText(r.Parts()) }
