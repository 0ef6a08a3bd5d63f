package paper

import (
	"math"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	// measured makes a case of each family, from a record that has its closure term.
	measured := func(families []datasets.Family, name string, paper map[string]float64, of func(ClosureResult, datasets.Family) float64) func(Record) []Case {
		return byFamily(families, func(f Findings, family datasets.Family) Case {
			c := Case{Name: name, Paper: says(paper[family.Name]), Ours: pointEstimate(nan)}
			grids, _ := f.Curve(family, ClosureNorm)
			if tails, _ := f.Curve(family, TailNorm); grids != nil && slices.Equal(grids, tails) {
				c.Ours = exactly(of(ClosureResult{Findings: f}, family))
			}
			return c
		})
	}
	rateOf := func(quantity string) func(ClosureResult, datasets.Family) float64 {
		return func(r ClosureResult, family datasets.Family) float64 { return r.Rate(family, quantity) }
	}
	addTopic(Topic{Place: 110, Title: "The closure term", Experiment: "closure", Selectors: []string{"family"}, Claims: []Claim{
		{
			ID: "closure-linear-zero", Source: "Proposition 2, Figure 11", Kind: KindZero, Untrained: true,
			Statement: "The closure term τ of a linear equation is zero (its largest norm on any grid).",
			Cases: measured(linearFamilies, "", nil, func(r ClosureResult, family datasets.Family) float64 {
				_, norms := r.Curve(family, ClosureNorm)
				return slices.Max(norms)
			}),
		},
		{
			ID: "closure-bound", Source: "Proposition 2", Kind: KindCount, Untrained: true,
			Statement: "The tail bounds τ (the number of grids on which any field breaks the bound).",
			Cases: measured(nonlinearFamilies, "", nil, func(r ClosureResult, family datasets.Family) float64 {
				if _, used := r.Curve(family, BoundUsed); used != nil {
					return float64(countOf(used, func(share float64) bool { return share > 1 || math.IsNaN(share) }))
				}
				return nan
			}),
		},
		{
			ID: "closure-slopes", Source: "Figure 11a", Kind: KindSlope, Untrained: true,
			Statement: "The exponent of ‖τ‖ against the tail ‖Qu‖.", Cases: measured(nonlinearFamilies, "", closureSlopes, ClosureResult.Slope),
		},
		{
			ID: "closure-rates", Source: "Figure 11b, Appendix B.1", Kind: KindSlope, Untrained: true,
			Statement: "The exponents with which the two fall as the grid is refined.",
			Cases:     allCases(measured(fluxFamilies, "‖τ‖", closureRates, rateOf(ClosureNorm)), measured(fluxFamilies, "‖Qu‖", tailRates, rateOf(TailNorm))),
		},
		{
			ID: "closure-rates-match", Source: "Figure 11b", Kind: KindRatio, Untrained: true,
			Statement: "They fall in parallel (the exponent of ‖τ‖ ÷ that of ‖Qu‖).",
			Cases: measured(fluxFamilies, "", map[string]float64{"burgers": 1, "kdv": 0.97}, func(r ClosureResult, family datasets.Family) float64 {
				return r.Rate(family, ClosureNorm) / r.Rate(family, TailNorm)
			}),
		},
	}})
	addTopic(Topic{Place: 115, Title: "The bias of a coarse residual", Experiment: "bias", Claims: []Claim{{
		ID: "bias-more-data", Source: "Corollary 1, Section 3.4", Kind: KindNoGain,
		Statement: "More data does not lower the physics arm's error on a coarse grid (Burgers on 32 points: that with 64 trajectories ÷ that with 256).",
		Cases: oneCase(func(f Findings) Case {
			errors := func(size float64) []float64 {
				return f.on(datasets.Burgers, byTrajectories, size).Arm(study.PhysicsArm).Errors()
			}
			return Case{Paper: saysAtMost(1), Ours: judgedRatio(errors(64), errors(256))}
		}),
	}}})
}
