package crosscheck

import (
	"context"
	"fmt"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

// otherModels compares what each of the other models predicts after a short run: stacked on the subject, alone on the reference.
func otherModels(ctx context.Context, subject, reference backend.Backend, line field.Trajectories) ([]Check, error) {
	recipe := datasets.GeometryRecipe(8)
	recipe.Train, recipe.Validation, recipe.Test, recipe.Modes = 4, 1, 1, 2
	plane, err := datasets.GenerateObstacles(ctx, datasets.Drift, recipe)
	if err != nil {
		return nil, err
	}
	cases := []struct {
		name  string
		model surrogate.Model
		data  field.Trajectories
	}{
		{"U-Net", surrogate.UNet{Width: 4}, line},
		{"FiLM", surrogate.FiLM{Width: 8, Modes: 6, Depth: 2}, line},
		{"Transformer", surrogate.Transformer{Width: 8, Modes: 6, Depth: 1}, line},
		{"FNO around obstacles", surrogate.FNO{Width: 4, Modes: 3, Depth: 2}, plane.Train},
		{"CNN around obstacles", surrogate.CNN{Width: 4, Depth: 2, Kernel: 3}, plane.Train},
	}
	checks := make([]Check, len(cases))
	return checks, sweep.Each(ctx, len(cases), func(ctx context.Context, i int) error {
		var changes [2][]float32
		starts := cases[i].data.Starts()
		for side, b := range []backend.Backend{subject, reference} {
			runs, err := train(ctx, b, cases[i].data, cases[i].model, objective.Rescaled, side == 0)
			if err != nil {
				return fmt.Errorf("%s: %w", cases[i].name, err)
			}
			for _, run := range runs {
				next, err := run.Step(ctx, starts, nil)
				if err != nil {
					return fmt.Errorf("%s: %w", cases[i].name, err)
				}
				for k, state := range next {
					changes[side] = append(changes[side], narrow(state.Sub(starts[k]).Values)...)
				}
			}
		}
		checks[i] = Check{Name: "trained " + cases[i].name, Distance: distance(changes[0], changes[1]), Limit: trainedLimit}
		return nil
	})
}
