package paper

import (
	"fmt"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	explain(func(all Records) string {
		f := all["headline"].Findings()
		return fmt.Sprintf("Checked: each arm's own error. The paper's generic and physics errors are these multiples of ours: %s. "+
			"A test also holds our errors on Burgers within a factor of two of an independent implementation's. "+
			"Likely cause: the generic arm's gradients are near Adam's ε, so its error depends strongly on the initial weights and fields, which the paper does not give.",
			perFamily(nonlinearFamilies, func(family datasets.Family) string {
				theirs, ours := AppendixE(family, 1), f.on(family, byDensity, 1)
				return fmt.Sprintf("%.1f and %.1f", theirs.Generic/ours.Arm(study.GenericArm).OneStep(), theirs.Physics/ours.Arm(study.PhysicsArm).OneStep())
			}))
	}, "headline-full-supervision")

	explain(func(all Records) string {
		physics := all["headline-figure3"].Findings().on(datasets.Burgers, byDensity, Figure3Density).Arm(study.PhysicsArm)
		return fmt.Sprintf("Checked: the physics arm's rollout error over its one-step error. Ours is %.0f. The paper's is %.0f, by its one-step error at ρ = %g in Appendix E. "+
			"Likely cause: its one example runs for longer than our rollouts, or is a harder one.",
			physics.Rollout()/physics.OneStep(), Figure3Physics/AppendixE(datasets.Burgers, Densities[1]).Physics, Densities[1])
	}, "rollout-errors")
}
