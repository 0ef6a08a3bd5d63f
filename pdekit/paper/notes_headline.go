package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	const cause = "Likely cause: the generic arm's gradients are near Adam's ε, so its error depends strongly on the initial weights and fields, which the paper does not give."

	explain(func(all Records) string {
		f := all["headline"].Findings()
		return fmt.Sprintf("Checked: each arm's own error. The paper's generic and physics errors are these multiples of ours: %s. "+
			"A test also holds our errors on Burgers within a factor of two of an independent implementation's. %s",
			perFamily(nonlinearFamilies, func(family datasets.Family) string {
				theirs, ours := appendixE[family.Name][slices.Index(Densities, 1)], f.on(family, byDensity, 1)
				return fmt.Sprintf("%.1f and %.1f", theirs.Generic/ours.Arm(study.GenericArm).OneStep(), theirs.Physics/ours.Arm(study.PhysicsArm).OneStep())
			}), cause)
	}, "headline-full-supervision")

	explain(func(all Records) string {
		f := all["headline"].Findings()
		rise := func(arm string, family datasets.Family) float64 {
			return f.on(family, byDensity, Densities[0]).Arm(arm).OneStep() / f.on(family, byDensity, 1).Arm(arm).OneStep()
		}
		var physics []float64
		for _, family := range datasets.Families {
			physics = append(physics, rise(study.PhysicsArm, family))
		}
		return fmt.Sprintf("Checked: each arm's error at ρ = %g over that at ρ = 1. The physics arm's is %.2f to %.2f, so the advantage grows only as the generic arm worsens. That arm's is %s. %s",
			Densities[0], slices.Min(physics), slices.Max(physics),
			perFamily(datasets.Families, func(family datasets.Family) string {
				theirs := appendixE[family.Name]
				return fmt.Sprintf("%.2f (the paper's %.2f)", rise(study.GenericArm, family), theirs[0].Generic/theirs[len(theirs)-1].Generic)
			}), cause)
	}, "headline-grows-with-sparsity")
}
