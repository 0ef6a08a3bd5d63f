package paper

import (
	"context"
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
)

// rescored returns an arm whose runs have their errors on other test data. A run that diverged keeps its infinite ones.
// If adapt is not nil, it changes each seed's model first.
func rescored(ctx context.Context, arm study.ArmResult, test field.Trajectories, adapt func(fit.Predictor) (fit.Predictor, error)) (study.ArmResult, error) {
	arm.Runs = slices.Clone(arm.Runs)
	return arm, sweep.Each(ctx, len(arm.Runs), func(ctx context.Context, i int) error {
		run := &arm.Runs[i]
		trained, err := run.Model()
		if err != nil || trained.Diverged {
			return err
		}
		model := trained.Predictor()
		if adapt != nil {
			if model, err = adapt(model); err != nil {
				return err
			}
		}
		run.Score, err = diagnose.Measure(ctx, model.Step, test, 0)
		return err
	})
}

// BlowUp is the relative error above which a rollout is said to have blown up. Predicting zero has an error of 1.
const BlowUp = 10

// blownUp counts the runs that trained to the end and whose rollout blew up.
func blownUp(arm study.ArmResult) int {
	n := 0
	for _, run := range arm.Runs {
		if run.Diverged < len(arm.Configs) && !(run.Rollout <= BlowUp) {
			n++
		}
	}
	return n
}

// mishaps returns a line if any of an arm's runs diverged or blew up.
func mishaps(where string, arm study.ArmResult) []string {
	if arm.Diverged()+blownUp(arm) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: of %d runs, %d diverged in training and %d blew up in the rollout. They stay in every mean, and an infinite error leaves none.",
		where, len(arm.Runs), arm.Diverged(), blownUp(arm))}
}

// reference returns the score of one of the ways to take a step that need no network.
func (c Condition) reference(name string) diagnose.Score {
	for _, ref := range c.References {
		if ref.Name == name {
			return ref.Score
		}
	}
	return diagnose.Score{OneStep: nan, Rollout: nan}
}
