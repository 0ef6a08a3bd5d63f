package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/store"
)

// trainHere trains distinct jobs on this machine, each from its checkpoint if it has one, and puts each in the store.
// If some fail, it trains the rest and then returns [Failures].
func trainHere(ctx context.Context, s store.Store, jobs []fit.Job) (Count, error) {
	if len(jobs) == 0 {
		return Count{}, nil
	}
	if err := s.Writable(); err != nil {
		return Count{}, err
	}
	todo, err := newBacklog(s, jobs)
	if err != nil {
		return Count{}, err
	}
	if forecast := todo.forecast(ctx); forecast.Time >= long {
		progress.Note(ctx, forecast.String())
	}
	w := worker{store: s, todo: todo, failures: Failures{}, task: progress.Start(ctx, fmt.Sprintf("Training (runs: %d)", len(jobs)), todo.updates(jobs))}
	defer w.task.Finish()
	err = Each(ctx, len(todo.alone), func(ctx context.Context, i int) error { return w.trainInGroups(ctx, todo.alone[i:i+1]) })
	if err == nil {
		err = eachOf(ctx, len(todo.stacks), stacksAtOnce, func(ctx context.Context, i int) error { return w.trainInGroups(ctx, todo.stacks[i]) })
	}
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		progress.Note(ctx, "The runs that had finished are kept, and those that had begun will go on from where they stopped.")
	}
	if err == nil && len(w.failures) > 0 {
		err = w.failures
	}
	return w.count, err
}

type worker struct {
	store store.Store
	todo  backlog
	task  *progress.Task

	// device is shared by the stacks in training, and held alone by one that has run out of memory.
	device sync.RWMutex

	mu       sync.Mutex
	count    Count
	failures Failures
}

func (w *worker) add(c Count) {
	w.task.Add(c.Updates)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.count.Trained, w.count.Reused, w.count.Updates = w.count.Trained+c.Trained, w.count.Reused+c.Reused, w.count.Updates+c.Updates
}

// largestStack is enough members to fill a GPU.
const largestStack = 256

// stacksAtOnce keeps a GPU busy: while some stacks compile, draw their batches or write to the store, another computes.
const stacksAtOnce = 6

// groupSize is that of the first of the fewest even groups into which n jobs go.
func groupSize(n, most int) int {
	groups := (n + most - 1) / most
	return (n + groups - 1) / groups
}

// trainInGroups trains jobs in the largest even groups that fit. PJRT does not say how much memory is free,
// so a group that runs out of it is tried with the device to itself, and then halved.
// One that fails otherwise is noted and passed over.
func (w *worker) trainInGroups(ctx context.Context, jobs []fit.Job) error {
	crowded := len(w.todo.stacks) > 1 && jobs[0].Stacks()
	turn := w.device.RLocker()
	for most := largestStack; len(jobs) > 0; {
		size := groupSize(len(jobs), most)
		turn.Lock()
		failure, err := w.train(ctx, jobs[:size])
		if turn.Unlock(); err != nil {
			return err
		}
		if crowded && outOfMemory(failure) {
			crowded, turn = false, &w.device
			continue
		}
		if size > 1 && outOfMemory(failure) {
			most = (size + 1) / 2
			continue
		}
		if failure != nil {
			w.fail(ctx, jobs[:size], failure)
		}
		jobs = jobs[size:]
	}
	return nil
}

// outOfMemory recognises XLA's status for it, which go-xla passes on only as text.
func outOfMemory(err error) bool {
	text := strings.ToLower(fmt.Sprint(err))
	return strings.Contains(text, "out of memory") || strings.Contains(text, "resource_exhausted") || strings.Contains(text, "(code=8)")
}

// train takes one stack from its checkpoints to the store. A failure is the stack's own, and an error ends the sweep.
func (w *worker) train(ctx context.Context, jobs []fit.Job) (failure, err error) {
	files := stackFiles{w.store, jobs}
	var left int64
	for m := range files.members() {
		left += w.todo.updates(jobs[m : m+1])
	}
	// settle counts each member, and the updates that were not needed after all.
	settle := func(each Count) {
		for range files.members() {
			w.add(each)
		}
		w.task.Add(left)
	}
	if done, err := files.finished(); err != nil {
		return nil, err
	} else if done {
		settle(Count{Reused: 1})
		return nil, nil
	}
	from, err := files.begin()
	if err != nil {
		return nil, err
	}
	// Checkpoints are written while the training goes on, one set at a time.
	var writer errgroup.Group
	training := fit.Training{
		From: from, Every: checkpointEvery,
		Keep: func(checkpoints []fit.Checkpoint) error {
			if err := writer.Wait(); err != nil {
				return err
			}
			writer.Go(func() error { return files.keep(checkpoints) })
			return nil
		},
		Advanced: func(member, updates int) {
			if !files.filler(member) {
				left -= int64(updates)
				w.add(Count{Updates: int64(updates)})
			}
		},
	}
	var outcomes []fit.Outcome
	panicked := backend.Catch(func() { outcomes, failure = training.Run(ctx, jobs) })
	if err := writer.Wait(); err != nil {
		return nil, err
	}
	if failure = errors.Join(panicked, failure); failure != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return failure, files.disband()
	}
	if err := files.finish(outcomes); err != nil {
		return nil, err
	}
	settle(Count{Trained: 1})
	return nil, nil
}

// fail records a failure, and tells of its cause if that is new.
func (w *worker) fail(ctx context.Context, jobs []fit.Job, failure error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.failures.Causes(), failure.Error()) {
		progress.Note(ctx, fmt.Sprintf("A run with seed %d failed, and the others go on: %v", jobs[0].Settings.Seed, failure))
	}
	for _, job := range jobs {
		w.failures[job.Key] = failure
	}
}
