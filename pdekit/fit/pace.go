package fit

import (
	"context"
	"time"

	"github.com/pdekit/lab/pdekit/store"
)

// Graph is the same for the jobs whose updates are one computation, and so take the same time.
func (j Job) Graph() store.Key { return j.program.update }

// Compile readies XLA for a stack of runs like this one, so that its training starts at once. Other backends need no readying.
func Compile(job Job, members int) error {
	if !job.program.sharesGraphs() {
		return nil
	}
	_, err := job.updater(members)
	return err
}

// paceTime is how long a burst of updates must last to be a fair sample.
const paceTime = 100 * time.Millisecond

// Pace returns the time that one update of a stack takes. It tries at most the given number of updates, in
// bursts that double until one lasts a tenth of a second, and keeps nothing of them.
func Pace(ctx context.Context, jobs []Job, most int) (time.Duration, error) {
	t, err := newTrainer(jobs)
	if err != nil {
		return 0, err
	}
	defer t.release()
	var pace time.Duration
	for burst := 1; t.done+burst <= min(most, t.total); burst *= 2 {
		start := time.Now()
		for end := t.done + burst; t.done < end; {
			if err := context.Cause(ctx); err != nil {
				return 0, err
			}
			if err := t.advance(min(t.chunk, end-t.done)); err != nil {
				return 0, err
			}
		}
		took := time.Since(start)
		// The first update also allocates, and on an accelerator loads its kernels.
		if pace = took / time.Duration(burst); took >= paceTime && burst > 1 {
			break
		}
	}
	return pace, nil
}
