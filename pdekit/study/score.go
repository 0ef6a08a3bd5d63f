package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// scorer scores trained runs on one split, and remembers the scores in the store.
type scorer struct {
	store store.Store
	split field.Trajectories
	key   store.Key
	level float64
}

// scoreVersion stands in each score's key for the definition of the errors.
const scoreVersion = 1

func newScorer(s store.Store, split field.Trajectories, units objective.Units) scorer {
	return scorer{s, split, store.KeyOfTrajectories(split), units.Mean}
}

// score returns what compute makes of a run. One that diverged has infinite errors.
func (s scorer) score(job fit.Job, kind string, compute func(diagnose.Stepper) (diagnose.Score, error)) (diagnose.Score, error) {
	score, err := store.Memo(s.store, store.KeyOf(fmt.Sprint(kind, " score ", scoreVersion), job.ModelKey(), s.key), func() (storedScore, error) {
		trained, err := sweep.Load(s.store, job)
		if err != nil || trained.Diverged {
			return storedScore{OneStep: math.Inf(1), Rollout: math.Inf(1)}, err
		}
		score, err := compute(trained.Step)
		return storedScore(score), err
	})
	return diagnose.Score(score), err
}

type storedScore diagnose.Score

func (storedScore) StoreKind() store.Kind { return store.Score }

// unknown is the score of a seed that has a failed run. NaN spreads to every mean that it enters.
func (s scorer) unknown() diagnose.Score {
	return diagnose.Score{OneStep: math.NaN(), Rollout: math.NaN(), ByStep: slices.Repeat([]float64{math.NaN()}, len(s.split.Times)-1)}
}

func (s scorer) measure(ctx context.Context, job fit.Job) (diagnose.Score, error) {
	return s.score(job, "full", func(step diagnose.Stepper) (diagnose.Score, error) {
		return diagnose.Measure(ctx, step, s.split, s.level)
	})
}

// validator is a scorer that holds the validation split. It is all that selection is given.
type validator struct{ scorer }

// choose returns the run of a contest with the least one-step error, the first of equals, and the error of each.
// A run that failed has the error NaN.
func (v validator) choose(ctx context.Context, c contest, failures sweep.Failures) (best int, errs []float64, err error) {
	errs = make([]float64, len(c.jobs))
	for i, job := range c.jobs {
		if failures[job.Key] != nil {
			errs[i] = math.NaN()
			continue
		}
		score, err := v.score(job, "one-step", func(step diagnose.Stepper) (diagnose.Score, error) {
			e, err := diagnose.OneStep(ctx, step, v.split, v.level)
			return diagnose.Score{OneStep: e}, err
		})
		if err != nil {
			return 0, nil, err
		}
		errs[i] = score.OneStep
	}
	return floats.MinIdx(errs), errs, nil
}
