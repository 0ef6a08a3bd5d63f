package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
)

// Prior is an arm for a penalty of your own, such as [objective.Mass], which gets a verdict as the physics arm does.
//
// A prior says nothing of most errors, so it is added to the control's rescaled loss and not to the plain one. It is
// tried on each of the control's weights, so that one which never acts is exactly the control.
// The penalty's own size does not matter: it is first brought to that of the rescaled loss by [fit.Data.Gauge].
// The weights are by default 0.001, 0.03 and 1.
func Prior(name string, penalty objective.Loss, weights ...float64) Arm {
	if len(weights) == 0 {
		weights = []float64{0.001, 0.03, 1}
	}
	return Arm{Name: name, Penalty: penalty, Configs: weighted(weights), prior: true}
}

// controls returns the weights that the rescaled arm tunes, as configurations for a prior.
func (q Question) controls() []Config {
	control := Rescaled()
	if i := slices.IndexFunc(q.Arms, func(a Arm) bool { return a.Name == RescaledArm && !a.prior }); i >= 0 {
		control = q.Arms[i]
	}
	var configs []Config
	for _, c := range q.configs(control) {
		configs = append(configs, Config{Control: cmp.Or(c.Weight, q.Training.Weight)})
	}
	return configs
}

// onControl returns the penalty that, times weight, is the rescaled loss at the control's weight plus the gauged prior at that weight.
func onControl(prior objective.Loss, gauge fit.Gauge, weight, control float64) objective.Loss {
	return func(s objective.Step) *graph.Node {
		return graph.Add(graph.MulScalar(objective.Rescaled(s), control/weight), graph.MulScalar(prior(s), gauge.Scale))
	}
}

// obedience says whether the data itself obeys a prior.
func obedience(name string, gauge fit.Gauge) string {
	does := "obeys"
	if gauge.Breach > diagnose.Tolerance {
		does = "does not obey"
	}
	return fmt.Sprintf("The training data %s the prior %q: its true steps break it as an error of %.2g of a step would.", does, name, gauge.Breach)
}
