package study

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
)

// priorBase is the weight of the rescaled loss under a prior: the middle one of the control's.
const priorBase = 0.1

// Prior is an arm for a penalty of your own, such as [objective.Mass], which gets a verdict as the physics arm does.
//
// A prior says nothing of most errors, so it is added to the control's rescaled loss, at 0.1, and not to the plain one.
// The penalty's own size does not matter: it is first brought to that of the rescaled loss by [fit.Data.Gauge].
// The weights, by default 0.001, 0.03 and 1, then run from a hundredth of that loss to ten times it.
func Prior(name string, penalty objective.Loss, weights ...float64) Arm {
	if len(weights) == 0 {
		weights = []float64{0.001, 0.03, 1}
	}
	return Arm{Name: name, Penalty: penalty, Configs: weighted(weights), prior: true}
}

// onControl returns the penalty that, times weight, is the rescaled loss at its base plus the gauged prior at that weight.
func onControl(prior objective.Loss, gauge fit.Gauge, weight float64) objective.Loss {
	return func(s objective.Step) *graph.Node {
		return graph.Add(graph.MulScalar(objective.Rescaled(s), priorBase/weight), graph.MulScalar(prior(s), gauge.Scale))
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
