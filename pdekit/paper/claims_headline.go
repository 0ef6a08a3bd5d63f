package paper

import (
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

// printedRatios is Appendix E's column of ratios, which its rounded errors give only to two digits.
var printedRatios = map[string][]float64{
	"heat":      {5.41, 4.96, 4.65, 4.69, 4.63, 4.58},
	"advdiff":   {2.52, 1.99, 1.74, 1.52, 1.45, 1.43},
	"burgers":   {8.90, 6.47, 4.88, 4.27, 3.73, 3.41},
	"kdv":       {9.48, 6.21, 4.91, 3.84, 3.44, 3.19},
	"allencahn": {8.11, 3.75, 2.44, 2.13, 1.96, 1.89},
}

func init() {
	dense := map[string]float64{"burgers": 3.4, "kdv": 3.2, "allencahn": 1.9}
	claims := []Claim{
		{
			ID: "headline-beats-generic", Source: "Figure 2a, Appendix E", Kind: KindDirection,
			Statement: "The residual beats the generic arm for every family and density (generic ÷ physics).",
			Cases: across("ρ = %g", Densities, func(density float64) func(Record) []Case {
				return byFamily(datasets.Families, func(f Findings, family datasets.Family) Case {
					return Case{Paper: saysAbove(1), Ours: f.on(family, byDensity, density).advantage()}
				})
			}),
		},
		{
			ID: "headline-full-supervision", Source: "Section 3.2", Kind: KindRatio,
			Statement: "That advantage on the nonlinear families, with every point observed.",
			Cases: byFamily(nonlinearFamilies, func(f Findings, family datasets.Family) Case {
				return Case{Paper: says(dense[family.Name]), Ours: f.on(family, byDensity, 1).advantage()}
			}),
		},
		{
			ID: "headline-grows-with-sparsity", Source: "Section 3.2", Kind: KindDirection,
			Statement: "The advantage is larger with few labels (that at ρ = 0.03 ÷ that at ρ = 1).",
			Cases: byFamily(datasets.Families, func(f Findings, family datasets.Family) Case {
				return Case{Paper: saysAbove(1), Ours: f.on(family, byDensity, Densities[0]).advantageOver(f.on(family, byDensity, 1))}
			}),
		},
	}
	for _, family := range datasets.Families {
		claims = append(claims, appendixEClaims(family)...)
	}
	addTopic(Topic{Place: 20, Title: "The residual against the generic arm", Experiment: "headline", Selectors: []string{"family", "density"}, Claims: claims})

	rollouts := func(f Findings, arm string) []float64 {
		return f.on(datasets.Burgers, byDensity, Figure3Density).Arm(arm).Rollouts()
	}
	addTopic(Topic{Place: 30, Title: "A rollout with few labels", Experiment: "headline", Selectors: []string{"family", "density"}, Claims: []Claim{
		{
			ID: "rollout-better", Source: "Figure 3", Kind: KindDirection,
			Statement: "On Burgers at ρ = 0.08, the physics arm has the better rollout (generic ÷ physics).",
			Cases: oneCase(func(f Findings) Case {
				return Case{Paper: saysAbove(1), Ours: judgedRatio(rollouts(f, study.GenericArm), rollouts(f, study.PhysicsArm))}
			}),
		},
		{
			ID: "rollout-errors", Source: "Figure 3", Kind: KindError,
			Statement: "The two rollout errors. The paper's are of one example, and ours of the whole test split.",
			Cases: func(r Record) []Case {
				return []Case{
					{Name: study.PhysicsArm, Paper: says(Figure3Physics), Ours: judgedMean(rollouts(r.Findings(), study.PhysicsArm))},
					{Name: study.GenericArm, Paper: says(Figure3Generic), Ours: judgedMean(rollouts(r.Findings(), study.GenericArm))},
				}
			},
		},
	}})
}

// appendixEClaims are those of one family's rows.
func appendixEClaims(family datasets.Family) []Claim {
	byRow := func(of func(c Condition, row int) []Case) func(Record) []Case {
		return across("ρ = %g", Densities, func(density float64) func(Record) []Case {
			return func(r Record) []Case {
				return of(r.Findings().on(family, byDensity, density), slices.Index(Densities, density))
			}
		})
	}
	return []Claim{
		{
			ID: "headline-ratios-" + family.Name, Source: "Appendix E", Kind: KindRatio,
			Statement: family.Title + ": generic ÷ physics at each density.",
			Cases: byRow(func(c Condition, row int) []Case {
				return []Case{{Paper: says(printedRatios[family.Name][row]), Ours: c.advantage()}}
			}),
		},
		{
			ID: "headline-errors-" + family.Name, Source: "Appendix E", Kind: KindError,
			Statement: family.Title + ": both arms' one-step errors at each density.",
			Cases: byRow(func(c Condition, row int) []Case {
				theirs := appendixE[family.Name][row]
				return []Case{
					{Name: study.GenericArm, Paper: says(theirs.Generic), Ours: judgedMean(c.Arm(study.GenericArm).Errors())},
					{Name: study.PhysicsArm, Paper: says(theirs.Physics), Ours: judgedMean(c.Arm(study.PhysicsArm).Errors())},
				}
			}),
		},
	}
}
