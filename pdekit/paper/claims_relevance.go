package paper

import (
	"fmt"

	"github.com/pdekit/lab/datasets"
)

func init() {
	burgers, kdv, allenCahn := datasets.Burgers, datasets.KdV, datasets.AllenCahn
	overScratch := func(target datasets.Family, arm string, paper Stated, sizes ...int) func(Record) []Case {
		return armOver(target, arm, ScratchArm, paper, sizes...)
	}
	asInTable2 := func(target datasets.Family, arm string) func(Record) []Case {
		ratio := says(table2[target.Name][arm] / table2[target.Name][ScratchArm])
		ratio.Words = fmt.Sprintf("%.3g", ratio.Value)
		return overScratch(target, arm, ratio, table2Size)
	}
	var destroyed []func(Record) []Case
	for _, target := range nonlinearFamilies {
		destroyed = append(destroyed, overScratch(target, NoMapArm, saysAbove(1), table2Size), overScratch(target, NoiseArm, saysAbove(1), table2Size))
	}
	longer := func(f Findings, arm string) []float64 { return f.bySeed(burgers, LongerSeries, table2Size, arm) }
	addTopic(Topic{Place: 70, Title: "The relevance of the source", Experiment: "relevance", Selectors: transferSelectors, Claims: []Claim{
		{
			ID: "relevance-related-hurts-burgers", Source: "Figure 7, Section 3.6", Kind: KindDirection,
			Statement: "On Burgers, pretraining on the other families is worse than none from M = 2 on.",
			Cases:     overScratch(burgers, RelatedArm, saysAbove(1), paperSizes[1:]...),
		},
		{
			ID: "relevance-related-ties", Source: "Section 3.6", Kind: KindNoDifference,
			Statement: "With one trajectory of Burgers, the two tie.",
			Cases:     overScratch(burgers, RelatedArm, saysParity(1), 1),
		},
		{
			ID: "relevance-related-hurts-others", Source: "Figure 7, Appendix G", Kind: KindDirection,
			Statement: "At M = 16 it is worse than none on KdV and Allen–Cahn too.",
			Cases:     allCases(overScratch(kdv, RelatedArm, saysAbove(1), table2Size), overScratch(allenCahn, RelatedArm, saysAbove(1), table2Size)),
		},
		{
			ID: "relevance-allencahn-penalty", Source: "Section 3.6", Kind: KindRatio,
			Statement: "By how much it is worse on Allen–Cahn.",
			Cases:     overScratch(allenCahn, RelatedArm, says(3.4), table2Size),
		},
		{
			ID: "relevance-kdv-head-start", Source: "Section 3.6, Appendix G", Kind: KindDirection,
			Statement: "On KdV it helps with one trajectory, and hurts by M = 4.",
			Cases:     allCases(overScratch(kdv, RelatedArm, saysBelow(1), 1), overScratch(kdv, RelatedArm, saysAbove(1), 4)),
		},
		{
			ID: "relevance-rich-inert", Source: "Section 3.6, Appendix G", Kind: KindNoDifference,
			Statement: "Pretraining on a random smooth operator changes nothing: on Burgers at every M, and on KdV at M = 16.",
			Cases:     allCases(overScratch(burgers, RichArm, saysParity(1), paperSizes...), overScratch(kdv, RichArm, saysParity(1), table2Size)),
		},
		{
			ID: "relevance-rich-helps-allencahn", Source: "Section 3.6, Appendix G", Kind: KindDirection,
			Statement: "On Allen–Cahn it helps at M = 16.",
			Cases:     overScratch(allenCahn, RichArm, saysBelow(1), table2Size),
		},
		{
			ID: "relevance-noise-hurts", Source: "Figure 7, Appendix G", Kind: KindDirection,
			Statement: "A source with no map to learn still does harm at M = 16, on all three targets.",
			Cases:     allCases(destroyed...),
		},
		{
			ID: "relevance-noise-penalty", Source: "Section 3.6", Kind: KindRatio,
			Statement: "On Burgers that harm is an order of magnitude.",
			Cases:     allCases(asInTable2(burgers, NoMapArm), asInTable2(burgers, NoiseArm)),
		},
		{
			ID: "relevance-longer-unchanged", Source: "Section 3.6", Kind: KindRatio,
			Statement: "Three times the epochs on Burgers leave the errors as they were (450 epochs ÷ 150, at M = 16).",
			Cases: byArm([]string{RelatedArm, ScratchArm}, func(f Findings, arm string) Case {
				return Case{Paper: says(1), Ours: judgedRatio(longer(f, arm), f.bySeed(burgers, TargetSeries, table2Size, arm))}
			}),
		},
		{
			ID: "relevance-longer-still-hurts", Source: "Section 3.6", Kind: KindDirection,
			Statement: "With those epochs, pretraining on the other families is still worse than none (related ÷ scratch).",
			Cases: oneCase(func(f Findings) Case {
				return Case{Paper: saysAbove(1), Ours: judgedRatio(longer(f, RelatedArm), longer(f, ScratchArm))}
			}),
		},
		table2Claim(burgers, "Section 3.6"), table2Claim(kdv, "Table 2"), table2Claim(allenCahn, "Table 2"),
		{
			ID: "relevance-errors-one-trajectory", Source: "Section 3.6, Appendix G", Kind: KindError,
			Statement: "The rollout errors with one trajectory.",
			Cases: allCases(
				meanErrors(burgers, 1, map[string]Stated{RelatedArm: says(0.365), ScratchArm: says(0.419)}),
				meanErrors(kdv, 1, map[string]Stated{RelatedArm: saysWithin(0.525, 0.498, 0.550), ScratchArm: saysWithin(0.632, 0.567, 0.699)}),
			),
		},
	}})
	explain(func(Records) string {
		return "The paper does not give its random operator. Ours replaces u, so the FNO learns to cancel its own skip connection, as it does from noise. " +
			"Notebook 17 sets it beside the same operator as a small step from u."
	}, "relevance-rich-inert", "relevance-rich-helps-allencahn")
}

func table2Claim(target datasets.Family, source string) Claim {
	paper := map[string]Stated{}
	for _, arm := range RelevanceArms {
		paper[arm] = table2Entry(target, arm)
	}
	return Claim{
		ID: "relevance-errors-" + target.Name, Source: source, Kind: KindError,
		Statement: fmt.Sprintf("The rollout errors on %s at M = %d.", target, table2Size),
		Cases:     meanErrors(target, table2Size, paper),
	}
}

// meanErrors makes a case of each arm whose error the paper gives.
func meanErrors(target datasets.Family, size int, paper map[string]Stated) func(Record) []Case {
	var arms []string
	for _, arm := range RelevanceArms {
		if _, ok := paper[arm]; ok {
			arms = append(arms, arm)
		}
	}
	return byArm(arms, func(f Findings, arm string) Case {
		return Case{Name: target.Title, Paper: paper[arm], Ours: f.meanError(target, size, arm)}
	})
}
