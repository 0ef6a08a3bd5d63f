// Package sweep trains many runs with the whole machine, and keeps each in the store as it finishes.
// A CPU takes one run a core. An accelerator takes stacks of runs, as large as its memory allows.
// Past one machine, [WithShard] and [slurm.With] share a sweep out.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/store"
)

// Count says how much of a sweep was computed now.
type Count struct {
	Trained int `json:"trained"`
	Reused  int `json:"reused"`
	// Updates is the number of optimiser steps that were taken.
	Updates int64 `json:"updates"`
	// Elsewhere names the other kinds of machine whose runs were used, if there were any.
	Elsewhere string `json:"elsewhere,omitempty"`
}

func (c Count) String() string {
	text := fmt.Sprintf("Runs: %d trained now, %d reused from the store.", c.Trained, c.Reused)
	if c.Elsewhere != "" {
		text += " They include runs trained on another kind of machine: " + c.Elsewhere + "."
	}
	return text
}

// Plus returns the count of two sweeps.
func (c Count) Plus(other Count) Count {
	kinds := slices.Concat(strings.Split(c.Elsewhere, between), strings.Split(other.Elsewhere, between))
	return Count{c.Trained + other.Trained, c.Reused + other.Reused, c.Updates + other.Updates, listed(kinds)}
}

// Crediting returns the count with some of its reused runs as trained now, which an earlier [Spread] did.
func (c Count) Crediting(trained int) Count {
	return c.Plus(Count{Trained: trained, Reused: -trained})
}

// Each calls do for each i below n, one call a core. The first error ends the others' context, and is returned.
func Each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	return eachOf(ctx, n, runtime.GOMAXPROCS(0), do)
}

// eachOf is [Each] with a given number of calls at once.
func eachOf(ctx context.Context, n, atOnce int, do func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return do(inner, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// Train sees to it that every job is in the store. If it is interrupted, the runs that had finished are kept.
//
// Under a context that [Spreads], a run may come from another kind of machine. Its job's Key is then changed to that run's.
func Train(ctx context.Context, s store.Store, jobs []fit.Job) (Count, error) {
	if Spreads(ctx) {
		return trainSpread(ctx, s, jobs)
	}
	jobs = distinct(jobs)
	var missing []fit.Job
	for _, job := range jobs {
		found, err := s.Has(job.Key)
		if err != nil {
			return Count{}, err
		}
		if !found {
			missing = append(missing, job)
		}
	}
	if err := noteElsewhere(ctx, s, missing); err != nil {
		return Count{}, err
	}
	count, err := trainHere(ctx, s, missing)
	count.Reused += len(jobs) - len(missing)
	return count, err
}

func distinct(jobs []fit.Job) (once []fit.Job) {
	seen := map[store.Key]bool{}
	for _, job := range jobs {
		if !seen[job.Key] {
			seen[job.Key], once = true, append(once, job)
		}
	}
	return once
}

// Load returns a job that [Train] has put in the store.
func Load(s store.Store, job fit.Job) (fit.Trained, error) {
	outcome, found, err := store.Get[fit.Outcome](s, job.Key)
	if err == nil && !found {
		err = errors.New("a trained run has gone from the result store: run the study again to retrain it")
	}
	return fit.Trained{Job: job, Outcome: outcome}, err
}
