package solve

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/batch"
	"github.com/pdekit/lab/pdekit/progress"
	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

// attempt is how one trajectory fared on one schedule.
type attempt struct {
	trajectory int
	// brokeAfter counts the steps to its first value that is not finite, which came at time brokeAt. It is 0 if none did.
	brokeAfter int
	brokeAt    float64
	// changes holds, for each time, how far the snapshot moved from the one it overwrote. It is nil unless asked for.
	changes []float64
	peak    float64 // the largest norm so far
}

func (a *attempt) broke() bool { return a.brokeAfter > 0 }

// chore is the number of steps between looks at the context, reports of progress and flushes.
const chore = 32

// integrate solves the trajectories on the schedule, on all cores, and writes their snapshots into p.out.
func (p *problem) integrate(ctx context.Context, trajectories []int, legs schedule, compare bool) ([]attempt, error) {
	attempts := make([]attempt, len(trajectories))
	for i, trajectory := range trajectories {
		attempts[i].trajectory = trajectory
		if compare {
			attempts[i].changes = make([]float64, len(p.out.Times))
		}
	}
	task := progress.Start(ctx, fmt.Sprintf("solving with step %.3g", legs.longestStep()), int64(legs.steps())*int64(len(attempts)))
	defer task.Finish()
	var group errgroup.Group
	cores := runtime.GOMAXPROCS(0)
	group.SetLimit(cores)
	width := min(batch.MaxWidth, (len(attempts)+cores-1)/cores)
	if p.out.Grid.Planar() {
		width = 1 // One field fills the vectors, and more would only crowd the cache.
	}
	for tile := range slices.Chunk(attempts, width) {
		group.Go(func() error { return p.integrateTile(ctx, tile, legs, task) })
	}
	return attempts, group.Wait()
}

// integrateTile solves the trajectories of one batch, until the schedule ends or all of them have broken.
func (p *problem) integrateTile(ctx context.Context, tile []attempt, legs schedule, task *progress.Task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	trajectories := make([]int, len(tile))
	for lane := range tile {
		trajectories[lane] = tile[lane].trajectory
	}
	s := newStepper(p, trajectories)
	f := field.Field{Grid: p.out.Grid, Values: make([]float64, p.out.Grid.Points())}
	taken, alive := 0, len(tile)
	defer func() { task.Add(int64(taken % chore * len(tile))) }()
	breaks := func(lane int, time float64) {
		if !tile[lane].broke() {
			tile[lane].brokeAfter, tile[lane].brokeAt = taken, time
			alive--
		}
	}
	for i, l := range legs {
		s.setStep(l.step())
		for k := 1.0; k <= l.steps; k++ {
			s.step()
			taken++
			for lane := range tile {
				if s.broken(lane) {
					breaks(lane, p.out.Times[i]+k*l.step())
				}
			}
			if taken%chore == 0 {
				s.flush()
				task.Add(int64(chore * len(tile)))
				if err := ctx.Err(); err != nil {
					return err
				}
			}
			if alive == 0 {
				return nil
			}
		}
		s.snapshot(f, func(lane int) {
			if f.Validate() != nil {
				breaks(lane, p.out.Times[i+1])
			}
			tile[lane].record(p.out, i+1, f.Values)
		})
	}
	return nil
}

// record overwrites a snapshot, having measured the change if that was asked for.
//
// The change is relative to the snapshot's variation about its mean, so that an offset in u cannot hide an error. A
// field that has gone flat is held to a thousandth of its largest norm, since rounding is then all that is left.
func (a *attempt) record(out field.Trajectories, time int, values []float64) {
	stored := out.At(a.trajectory, time).Values
	if a.changes != nil {
		if time == 1 {
			a.peak = floats.Norm(out.At(a.trajectory, 0).Values, 2)
		}
		a.peak = max(a.peak, floats.Norm(values, 2))
		if gap := floats.Distance(stored, values, 2); gap != 0 {
			copy(stored, values)
			floats.AddConst(-floats.Sum(values)/float64(len(values)), stored)
			a.changes[time] = gap / max(floats.Norm(stored, 2), 1e-3*a.peak)
		}
		if math.IsNaN(a.changes[time]) {
			a.changes[time] = math.Inf(1)
		}
	}
	copy(stored, values)
}
