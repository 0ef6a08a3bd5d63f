package paper

import (
	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
)

func init() {
	atWidest := func(families []datasets.Family, paper func(stats.Interval) Stated) func(Record) []Case {
		return byFamily(families, func(f Findings, family datasets.Family) Case {
			return Case{Paper: paper(widest[family.Name]), Ours: f.on(family, byWidth, PaperWidth).advantage()}
		})
	}
	always := func(s Stated) func(stats.Interval) Stated { return func(stats.Interval) Stated { return s } }
	printed := func(i stats.Interval) Stated { return saysWithin(i.Value, i.Low, i.High) }
	change := func(families []datasets.Family, from float64, paper Stated) func(Record) []Case {
		return byFamily(families, func(f Findings, family datasets.Family) Case {
			return Case{Paper: paper, Ours: f.on(family, byWidth, PaperWidth).advantageOver(f.on(family, byWidth, from))}
		})
	}
	const source = "Figure 2b, Section 3.2"
	addTopic(Topic{Place: 25, Title: "Wider models", Experiment: "capacity", Selectors: []string{"family", "width"}, Claims: []Claim{
		{
			ID: "capacity-nonlinear-lasts", Source: source, Kind: KindDirection, Cases: atWidest(nonlinearFamilies, always(saysAbove(1))),
			Statement: "At width 128 the residual still beats the generic arm on the nonlinear families (generic ÷ physics).",
		},
		{
			ID: "capacity-nonlinear-ratios", Source: source, Kind: KindRatio, Cases: atWidest(nonlinearFamilies, printed),
			Statement: "The size of that advantage.",
		},
		{
			ID: "capacity-nonlinear-grows", Source: "Abstract, Section 1", Kind: KindDirection, Cases: change(nonlinearFamilies, 8, saysAbove(1)),
			Statement: "It grows with width (the advantage at 128 ÷ that at 8).",
		},
		{
			ID: "capacity-linear-shrinks", Source: source, Kind: KindDirection, Cases: change(linearFamilies, 32, saysBelow(1)),
			Statement: "On the linear families it shrinks (the advantage at 128 ÷ that at the headline's 32).",
		},
		{
			ID: "capacity-heat-parity", Source: source, Kind: KindNoDifference, Cases: atWidest([]datasets.Family{datasets.Heat}, always(saysParity(1))),
			Statement: "At width 128, heat's advantage is not told apart from parity.",
		},
		{
			ID: "capacity-advdiff-reverses", Source: source, Kind: KindDirection, Cases: atWidest([]datasets.Family{datasets.AdvDiff}, always(saysBelow(1))),
			Statement: "At width 128, the residual loses on advection–diffusion.",
		},
		{
			ID: "capacity-linear-ratios", Source: source, Kind: KindRatio, Cases: atWidest(linearFamilies, printed),
			Statement: "The size of those two ratios.",
		},
	}})
}
