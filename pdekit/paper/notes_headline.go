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
}
