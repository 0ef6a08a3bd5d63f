package fit

import (
	"errors"

	"github.com/pdekit/lab/pdekit/surrogate"
)

// Pretrained returns the model of some trained runs, such that a run with one of their seeds starts from that one's
// weights. Adam's averages and the schedule start afresh.
func Pretrained(bodies ...Trained) (surrogate.Model, error) {
	if len(bodies) == 0 {
		return nil, errors.New("there is no trained run to start from: give one for each seed")
	}
	weights := map[uint64][]float32{}
	for _, body := range bodies {
		if body.program == nil || len(body.Weights) != body.program.layout.Size {
			return nil, errUntrained
		}
		if weights[body.Settings.Seed] != nil || body.program.predict != bodies[0].program.predict {
			return nil, errors.New("the runs to start from differ in model or share a seed: give one model's run for each seed")
		}
		weights[body.Settings.Seed] = body.Weights
	}
	return bodies[0].program.layout.StartingFrom(weights), nil
}
