package paper

import (
	"fmt"
	"slices"
)

func init() {
	explain(func(all Records) string {
		var errors []float64
		for _, c := range all["pushforward"].Findings().Conditions {
			errors = append(errors, c.Arm(OneStepArm).Rollout())
		}
		return fmt.Sprintf("Checked: tests hold the gradient of the K-step loss to finite differences, and each step to its own snapshot. "+
			"Our one-step arm takes as many updates as the other, and its rollouts are already stable, with errors of %.1e to %.1e. "+
			"Likely cause: the paper gives neither its viscosities, its time step nor its horizon, and does not say whether the gradient passes through the steps.",
			slices.Min(errors), slices.Max(errors))
	}, "pushforward-reduction")
}
