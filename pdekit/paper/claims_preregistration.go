package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	var claims []Claim
	for i, h := range Hypotheses {
		claims = append(claims, Claim{
			ID: fmt.Sprint("hypothesis-", i+1), Source: "Appendix D", Kind: KindOutcome,
			Statement: fmt.Sprintf("The outcome of %s. %s", h.Name, h.Claim), Cases: oneCase(h.outcomeCase),
		})
	}
	each := func(quantity string, paper float64) func(Record) []Case {
		return byFamily(datasets.Families, func(f Findings, family datasets.Family) Case {
			return Case{Paper: says(paper), Ours: exactly(f.Value(family, quantity))}
		})
	}
	addTopic(Topic{Place: 140, Title: "The registered hypotheses", Experiment: "preregistration", Claims: append(claims,
		Claim{
			ID: "bandwidth", Source: "Appendix D", Kind: KindCount, Untrained: true, Cases: each(Modes99, PaperModes99),
			Statement: "The number of modes that hold 99% of each family's energy, m₉₉.",
		},
		Claim{
			ID: "crossover-density", Source: "Appendix D", Kind: KindSize, Untrained: true, Cases: each(CrossoverDensity, PaperCrossover),
			Statement: "The density ρ* = 2·m₉₉/N.",
		},
	)})
}

// outcomeCase is 1 if the hypothesis has the paper's outcome, and 0 if it has another.
func (h Hypothesis) outcomeCase(f Findings) Case {
	c := Case{Paper: Stated{1, 1, 1, string(h.Reported)}, Ours: pointEstimate(nan)}
	seeds := func(c Condition) int { return len(c.advantages(study.GenericArm)) }
	if len(f.Conditions) == 0 || slices.ContainsFunc(f.Conditions, func(c Condition) bool { return seeds(c) == 0 || seeds(c) != seeds(f.Conditions[0]) }) {
		return c
	}
	outcome, _ := h.Judge(f, study.GenericArm)
	if c.Ours, c.Words = exactly(0), string(outcome); outcome == h.Reported {
		c.Ours = exactly(1)
	}
	return c
}
