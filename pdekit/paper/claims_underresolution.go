package paper

import (
	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

// The paper does not name its grids. These are the ends of ours.
const coarsestGrid, finestGrid = 16, 128

func init() {
	advantage := func(points float64, paper Stated) func(Record) []Case {
		return byFamily(fluxFamilies, func(f Findings, family datasets.Family) Case {
			return Case{Paper: paper, Ours: f.on(family, byPoints, points).advantage()}
		})
	}
	const source = "Section 3.4"
	addTopic(Topic{Place: 50, Title: "Coarse grids", Experiment: "underresolution", Selectors: []string{"family", "points"}, Claims: []Claim{
		{
			ID: "coarse-resolved-helps", Source: source, Kind: KindDirection, Cases: advantage(finestGrid, saysAbove(1)),
			Statement: "On the finest grid, 128 points, the residual beats the generic arm (generic ÷ physics).",
		},
		{
			ID: "coarse-reverses", Source: source, Kind: KindDirection, Cases: advantage(coarsestGrid, saysBelow(1)),
			Statement: "On the coarsest, 16 points, it loses.",
		},
		{
			ID: "coarse-ratios", Source: source, Kind: KindRatio, Cases: advantage(coarsestGrid, saysBetween(0.16, 0.17)),
			Statement: "The size of that ratio.",
		},
		{
			ID: "coarse-true-residual", Source: "Figure 5, Section 3.4", Kind: KindFloor, Untrained: true,
			Statement: "The true data's residual on the finest and the coarsest grid, read as a root mean square.",
			Cases: across("N = %g", []float64{finestGrid, coarsestGrid}, func(points float64) func(Record) []Case {
				return byFamily(fluxFamilies, func(f Findings, family datasets.Family) Case {
					return Case{Paper: says(map[float64]float64{finestGrid: 1e-7, coarsestGrid: 1e-1}[points]), Ours: exactly(f.valueAt(family, TrueResidual, points))}
				})
			}),
		},
		{
			ID: "coarse-heat-floor", Source: "Figure 5", Kind: KindRatio, Untrained: true,
			Statement: "Heat's true residual stays at its floor (that on 16 points ÷ that on 128).",
			Cases: oneCase(func(f Findings) Case {
				return Case{Paper: says(1), Ours: exactly(f.valueAt(datasets.Heat, TrueResidual, coarsestGrid) / f.valueAt(datasets.Heat, TrueResidual, finestGrid))}
			}),
		},
		{
			ID: "coarse-heat-stable", Source: source, Kind: KindNoGain,
			Statement: "On heat the generic arm does not gain the lead on 16 points (physics ÷ generic).",
			Cases: oneCase(func(f Findings) Case {
				c := f.on(datasets.Heat, byPoints, coarsestGrid)
				return Case{Paper: saysAtMost(1), Ours: judgedRatio(c.Arm(study.PhysicsArm).Errors(), c.Arm(study.GenericArm).Errors())}
			}),
		},
	}})
}
