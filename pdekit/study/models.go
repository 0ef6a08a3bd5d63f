package study

import (
	"fmt"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// ModelArm is an arm that trains a model of its own, on the data alone.
func ModelArm(name string, model surrogate.Model) Arm {
	return Arm{Name: name, Model: model, Configs: []Config{{}}}
}

// Pretrained returns the arm's model, such that each seed of a later comparison starts from that seed's chosen run here.
func (a ArmResult) Pretrained() (surrogate.Model, error) {
	if len(a.Runs) == 0 {
		return nil, fmt.Errorf("there is no arm %q to start from: name one of the result's", a.Name)
	}
	bodies := make([]fit.Trained, len(a.Runs))
	for i, run := range a.Runs {
		var err error
		if bodies[i], err = run.Model(); err != nil {
			return nil, err
		}
	}
	return fit.Pretrained(bodies...)
}
