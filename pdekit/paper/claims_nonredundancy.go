package paper

import (
	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	share := func(families []datasets.Family, paper Stated) func(Record) []Case {
		return byFamily(families, func(f Findings, family datasets.Family) Case {
			return Case{Paper: paper, Ours: exactly(f.Value(family, NonRedundant))}
		})
	}
	correlation := func(f Findings, quantity string) stats.Interval {
		if len(f.Conditions) == 0 {
			return pointEstimate(nan)
		}
		return NonRedundancyResult{Findings: f}.Correlation(quantity, study.GenericArm)
	}
	only := func(f Findings, family datasets.Family) Condition { return append(f.Of(family), Condition{})[0] }
	addTopic(Topic{Place: 40, Title: "What a linear filter misses", Experiment: "nonredundancy", Claims: []Claim{
		{
			ID: "nonredundancy-linear-zero", Source: "Proposition 1", Kind: KindZero, Untrained: true, Cases: share(linearFamilies, says(0)),
			Statement: "The share of a step that the best linear filter misses, ρ_nr, is zero for the linear families.",
		},
		{
			ID: "nonredundancy-nonlinear-positive", Source: "Proposition 1", Kind: KindDirection, Untrained: true,
			Statement: "It is not zero for the nonlinear ones.", Cases: share(nonlinearFamilies, saysAbove(zeroLevel)),
		},
		{
			ID: "nonredundancy-correlation", Source: "Figure 4", Kind: KindCorrelation,
			Statement: "Pearson's r between ρ_nr and the advantage at width 128, across the five families.",
			Cases:     oneCase(func(f Findings) Case { return Case{Paper: says(Figure4Pearson), Ours: correlation(f, NonRedundant)} }),
		},
		{
			ID: "nonredundancy-weighting", Source: "Section 3.3", Kind: KindNoGain,
			Statement: "Weighting by stiffness does not improve that fit (its r less the plain one's).",
			Cases: oneCase(func(f Findings) Case {
				return Case{Paper: saysAtMost(0), Ours: exactly(correlation(f, StiffnessWeighted).Value - correlation(f, NonRedundant).Value)}
			}),
		},
		{
			ID: "nonredundancy-weakest", Source: "Section 3.3", Kind: KindDirection,
			Statement: "Allen–Cahn has the least ρ_nr and the least advantage of the nonlinear families (each other's ÷ its).",
			Cases: allCases(
				byFamily(fluxFamilies, func(f Findings, family datasets.Family) Case {
					return Case{Name: "ρ_nr", Paper: saysAbove(1), Ours: exactly(f.Value(family, NonRedundant) / f.Value(datasets.AllenCahn, NonRedundant))}
				}),
				byFamily(fluxFamilies, func(f Findings, family datasets.Family) Case {
					return Case{Name: "advantage", Paper: saysAbove(1), Ours: only(f, family).advantageOver(only(f, datasets.AllenCahn))}
				}),
			),
		},
	}})
}
