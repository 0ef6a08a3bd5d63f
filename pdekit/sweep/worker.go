package sweep

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/store"
)

// trainHere trains distinct jobs on this machine, and puts each in the store.
func trainHere(ctx context.Context, s store.Store, jobs []fit.Job) (Count, error) {
	count := Count{Trained: len(jobs)}
	if len(jobs) == 0 {
		return count, nil
	}
	var alone []fit.Job
	var stacks [][]fit.Job
	var total int64
	stackOf := map[store.Key]int{}
	for _, job := range jobs {
		total += int64(job.Settings.Updates)
		if !job.Stacks() {
			alone = append(alone, job)
		} else if i, ok := stackOf[job.Stack()]; ok {
			stacks[i] = append(stacks[i], job)
		} else {
			stackOf[job.Stack()], stacks = len(stacks), append(stacks, []fit.Job{job})
		}
	}
	if err := s.Writable(); err != nil {
		return count, err
	}
	w := worker{store: s, task: progress.Start(ctx, fmt.Sprintf("Training (runs: %d)", count.Trained), total)}
	defer w.task.Finish()
	err := Each(ctx, len(alone), func(ctx context.Context, i int) error { return w.train(ctx, alone[i:i+1]) })
	for i := 0; i < len(stacks) && err == nil; i++ {
		err = w.trainInGroups(ctx, stacks[i])
	}
	if count.Updates = w.updates.Load(); ctx.Err() != nil {
		progress.Note(ctx, "The runs that had finished are kept, and will not train again.")
	}
	return count, err
}

type worker struct {
	store   store.Store
	task    *progress.Task
	updates atomic.Int64
}

func (w *worker) train(ctx context.Context, jobs []fit.Job) error {
	outcomes, err := fit.Train(ctx, jobs, func(updates int) {
		w.updates.Add(int64(updates * len(jobs)))
		w.task.Add(int64(updates * len(jobs)))
	})
	for i, outcome := range outcomes {
		err = errors.Join(err, store.Put(w.store, jobs[i].Key, outcome))
	}
	return err
}

// largestStack is enough members to fill a GPU, and few enough that an interrupt loses little.
const largestStack = 256

// trainInGroups trains jobs in the largest even groups that fit. PJRT does not say how much memory is free,
// so a group that runs out of it is halved.
func (w *worker) trainInGroups(ctx context.Context, jobs []fit.Job) error {
	for most := largestStack; len(jobs) > 0; {
		groups := (len(jobs) + most - 1) / most
		size := (len(jobs) + groups - 1) / groups
		switch err := w.train(ctx, jobs[:size]); {
		case err == nil:
			jobs = jobs[size:]
		case size > 1 && outOfMemory(err):
			most = (size + 1) / 2
		default:
			return err
		}
	}
	return nil
}

// outOfMemory recognises XLA's status for it, which go-xla passes on only as text.
func outOfMemory(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "out of memory") || strings.Contains(text, "resource_exhausted") || strings.Contains(text, "(code=8)")
}
