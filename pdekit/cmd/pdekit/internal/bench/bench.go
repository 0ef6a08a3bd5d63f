// Package bench times the code that studies run, on the jobs of the peers' script.
package bench

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
)

// Size is the size of a job.
type Size struct {
	Width, Grid, Batch int
	// Members is the number of runs in a stack.
	Members int
}

// Work repeats a unit of work until its context ends, and calls did after every few units.
type Work func(ctx context.Context, did func(units int)) error

var burgers = datasets.Burgers.Equation()

func (s Size) states() []field.Field {
	return solve.RandomFields(field.Circle(s.Grid), s.Batch, 4, 1, 0)
}

// Train returns the work whose unit is one member's update of a model.
func Train(b backend.Backend, m Model, s Size) (Work, error) {
	pairs, err := m.pairs(s)
	if err != nil {
		return nil, err
	}
	data, err := fit.NewData(pairs, objective.AsGiven)
	if err != nil {
		return nil, err
	}
	settings := make([]fit.Settings, s.Members)
	for i := range settings {
		settings[i] = fit.Settings{Seed: uint64(i), Updates: fit.MaxUpdates, Batch: s.Batch}
		if m.penalty != nil {
			settings[i].Weight = 0.1
		}
	}
	jobs, err := fit.Jobs(context.Background(), b, data, m.of(s.Width), m.penalty, settings...)
	return func(ctx context.Context, did func(int)) error {
		if m.Planar && !b.Info.Accelerator {
			return trainByCheckpoints(ctx, jobs, did)
		}
		_, err := fit.Train(ctx, jobs, func(updates int) { did(updates * len(jobs)) })
		return err
	}, err
}

// trainByCheckpoints reports twice a second, where [fit.Train] would wait for a window of updates, which may be a minute.
func trainByCheckpoints(ctx context.Context, jobs []fit.Job, did func(int)) error {
	reported := 0
	_, err := fit.Training{Every: time.Second / 2, Keep: func(c []fit.Checkpoint) error {
		did((c[0].Update - reported) * len(jobs))
		reported = c[0].Update
		return nil
	}}.Run(ctx, jobs)
	return err
}

// Solve returns the work whose unit is 200 ETDRK4 steps of Burgers for a batch of states.
func Solve(s Size) Work {
	states, step := s.states(), 0.064/float64(s.Grid)
	return func(ctx context.Context, did func(int)) error {
		for {
			if _, err := solve.Run(ctx, burgers, states, []float64{0, 200 * step}, solve.Options{Step: step}); err != nil {
				return err
			}
			did(1)
		}
	}
}

var errEnough = errors.New("timed for long enough")

// Time runs copies of the work at once, and returns the milliseconds that the machine takes for one unit.
// Each copy is timed from its first report, which leaves out compilation, until all have been timed for the duration.
func Time(ctx context.Context, work Work, copies int, duration time.Duration) (float64, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	group, inner := errgroup.WithContext(ctx)
	rates, finished := make([]float64, copies), make(chan struct{}, copies)
	for i := range rates {
		group.Go(func() error {
			var start time.Time
			units := 0
			err := work(inner, func(n int) {
				if start.IsZero() {
					start = time.Now()
					return
				}
				if units += n; rates[i] == 0 && time.Since(start) >= duration {
					rates[i] = float64(units) / time.Since(start).Seconds()
					if finished <- struct{}{}; len(finished) == copies {
						stop(errEnough)
					}
				}
			})
			return cmp.Or(err, errors.New("the work ended before it had been timed"))
		})
	}
	if err := group.Wait(); slices.Contains(rates, 0) {
		return 0, err
	}
	total := 0.0
	for _, rate := range rates {
		total += rate
	}
	return 1e3 / total, nil
}
