package sweep

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/store"
)

// long is the length of a sweep that says what it needs before it starts.
var long = 30 * time.Second

// forecast is what a backlog needs.
type forecast struct {
	// Runs is the number to train, of which Begun have a checkpoint.
	Runs, Begun int
	Time        time.Duration
}

func (f forecast) String() string {
	begun := ""
	if f.Begun > 0 {
		begun = fmt.Sprintf(" (%d from a checkpoint)", f.Begun)
	}
	return fmt.Sprintf("Runs to train: %d%s, in about %s on this machine. You can stop at any time, and start again from there.", f.Runs, begun, roughly(f.Time))
}

func roughly(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f seconds", d.Round(10*time.Second).Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f hours", d.Hours())
	}
	return fmt.Sprintf("%.1f days", d.Hours()/24)
}

// trialShare is the most of a graph's updates that are spent on timing it, as one in so many.
const trialShare = 100

// trial times the jobs that share a graph.
type trial struct {
	jobs []fit.Job
	// stack is the number of them that train at once.
	stack int
}

// pace returns the time that one update of one job takes. It is zero if there are too few to spare any,
// or if they fail, which the training will report.
func (t trial) pace(ctx context.Context, updates int64) (pace time.Duration) {
	stack := slices.Repeat(t.jobs[:1], t.stack)
	most := int(updates / int64(t.stack*trialShare))
	if most < 3 {
		return 0
	}
	var err error
	if panicked := backend.Catch(func() { pace, err = fit.Pace(ctx, stack, most) }); t.stack > 1 && (outOfMemory(err) || outOfMemory(panicked)) {
		return trial{t.jobs, (t.stack + 1) / 2}.pace(ctx, updates)
	}
	return pace / time.Duration(t.stack)
}

// trials sorts groups of jobs by their graph.
func trials(groups [][]fit.Job) (all []trial) {
	index := map[store.Key]int{}
	for _, group := range groups {
		graph := group[0].Graph()
		if _, ok := index[graph]; !ok {
			index[graph], all = len(all), append(all, trial{stack: groupSize(len(group), largestStack)})
		}
		all[index[graph]].jobs = append(all[index[graph]].jobs, group...)
	}
	return all
}

// forecast times a few updates of each graph. The runs that train alone are timed with as many cores busy as there will be.
func (b backlog) forecast(ctx context.Context) forecast {
	f := forecast{Runs: len(b.jobs), Begun: len(b.taken)}
	alone := trials(slices.Collect(slices.Chunk(b.alone, 1)))
	cores := make([]time.Duration, min(runtime.GOMAXPROCS(0), len(b.alone)))
	paces := make([]time.Duration, max(len(alone), len(cores)))
	repeats := int64(len(paces)+len(alone)-1) / int64(max(len(alone), 1))
	_ = Each(ctx, len(paces), func(ctx context.Context, i int) error { // The training meets an interrupt next.
		t := alone[i%len(alone)]
		paces[i] = t.pace(ctx, b.updates(t.jobs)/repeats)
		return nil
	})
	paceOf := map[store.Key]time.Duration{}
	for i, t := range alone {
		paceOf[t.jobs[0].Graph()] = paces[i]
	}
	for i, job := range b.alone {
		core := &cores[slices.Index(cores, slices.Min(cores))]
		*core += paceOf[job.Graph()] * time.Duration(b.updates(b.alone[i:i+1]))
		f.Time = max(f.Time, *core)
	}
	stacked := trials(b.stacks)
	// XLA takes seconds to compile a graph and keeps the result, so they compile side by side and are then timed in turn.
	_ = Each(ctx, len(stacked), func(_ context.Context, i int) error { // The training meets any failure next.
		_ = backend.Catch(func() { _ = fit.Compile(stacked[i].jobs[0], stacked[i].stack) })
		return nil
	})
	for _, t := range stacked {
		f.Time += t.pace(ctx, b.updates(t.jobs)) * time.Duration(b.updates(t.jobs))
	}
	return f
}
