// Package diagnose measures how well a way of taking one time step follows the data,
// and holds the three references that a learned one is set beside.
package diagnose

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/field"
)

// Stepper predicts the next snapshot after each state. coefs holds each named coefficient's value for each state.
type Stepper func(ctx context.Context, states []field.Field, coefs map[string][]float64) ([]field.Field, error)

// Score is a stepper's error on some trajectories. Each error is a mean of ‖prediction − truth‖ / ‖truth − level‖.
type Score struct {
	// OneStep is over all pairs of neighbouring snapshots.
	OneStep float64
	// Rollout is over all snapshots after the first, each predicted from the last prediction. It is +Inf after a blow-up.
	Rollout float64
	// ByStep holds the rollout's error after 1, 2, ... steps.
	ByStep []float64
	// Cost is the time that one step of one state took, in a batch.
	Cost time.Duration
}

// Measure scores a stepper. Truth is measured from level, which is 0 for the usual relative error,
// or the field's mean for one that does not depend on where the unit of u has its zero. Truth must be [Scorable].
func Measure(ctx context.Context, step Stepper, truth field.Trajectories, level float64) (Score, error) {
	var score Score
	relative := relativeTo(truth, level)
	err := rollOut(ctx, step, truth, func(t int, states []field.Field) {
		sum := 0.0
		for i, state := range states {
			sum += relative(state, truth.At(i, t))
		}
		score.ByStep = append(score.ByStep, sum/float64(truth.Len()))
	})
	if err != nil {
		return Score{}, err
	}
	score.Rollout = stat.Mean(score.ByStep, nil)
	start := time.Now()
	score.OneStep, err = OneStep(ctx, step, truth, level)
	score.Cost = time.Since(start) / time.Duration(truth.Len()*len(score.ByStep))
	return score, err
}

// valuesAtOnce bounds the predictions that a score holds, unless one trajectory has more.
const valuesAtOnce = 1 << 19

// OneStep returns just [Score.OneStep].
func OneStep(ctx context.Context, step Stepper, truth field.Trajectories, level float64) (float64, error) {
	if err := Scorable(truth, field.Trajectories{}, level); err != nil {
		return 0, err
	}
	sum, relative := 0.0, relativeTo(truth, level)
	atOnce := max(1, valuesAtOnce/max(1, len(truth.Times)*truth.Grid.Points()))
	for from := 0; from < truth.Len(); from += atOnce {
		states, targets, coefs := truth.Select(from, min(from+atOnce, truth.Len())).Pairs()
		predicted, err := step(ctx, states, coefs)
		if err != nil {
			return 0, err
		}
		for i, target := range targets {
			sum += relative(predicted[i], target)
		}
	}
	return sum / float64(truth.Len()*(len(truth.Times)-1)), nil
}

// Rollout predicts each of truth's trajectories from its first snapshot alone.
func Rollout(ctx context.Context, step Stepper, truth field.Trajectories) (field.Trajectories, error) {
	predicted := truth
	predicted.Channels, predicted.Values = 1, make([]float64, truth.Len()*len(truth.Times)*truth.Grid.Points())
	keep := func(t int, states []field.Field) {
		for i, state := range states {
			copy(predicted.At(i, t).Values, state.Values)
		}
	}
	keep(0, truth.Starts())
	if err := rollOut(ctx, step, truth, keep); err != nil {
		return field.Trajectories{}, err
	}
	return predicted, nil
}

// rollOut calls visit with the predictions for each of truth's times after the first.
func rollOut(ctx context.Context, step Stepper, truth field.Trajectories, visit func(time int, states []field.Field)) (err error) {
	states := truth.Starts()
	for t := 1; t < len(truth.Times); t++ {
		if states, err = step(ctx, states, truth.Coefs); err != nil {
			return err
		}
		states = slices.Clone(states)
		for i := range states { // A stepper that does arithmetic has dropped them.
			states[i].Mask, states[i].Task = truth.Mask(i), truth.Task(i)
		}
		visit(t, states)
	}
	return nil
}

// relativeTo returns the error of one snapshot, which is +Inf if the prediction is not finite.
// A snapshot that has decayed to under a millionth of the typical one is measured against that much.
func relativeTo(truth field.Trajectories, level float64) func(got, want field.Field) float64 {
	size := func(values []float64) float64 {
		sum := 0.0
		for _, v := range values {
			sum += (v - level) * (v - level)
		}
		return math.Sqrt(sum)
	}
	least := negligible * size(truth.Values) / math.Sqrt(float64(truth.Len()*len(truth.Times)))
	return func(got, want field.Field) float64 {
		if e := floats.Distance(got.Values, want.Values, 2) / max(size(want.Values), least); !math.IsNaN(e) {
			return e
		}
		return math.Inf(1)
	}
}
