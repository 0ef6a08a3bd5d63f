package sweep

import (
	"iter"
	"time"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/store"
)

// checkpointEvery leaves another half a minute to finish an update and write the checkpoint, so that a kill costs under a minute.
var checkpointEvery = 30 * time.Second

// roster names the members of a stack that has begun, so that it resumes with the same ones: an accelerator's
// rounding can depend on a stack's size. It is kept under the last member, which is the last to reach the store.
type roster struct{ Runs []store.Key }

func (roster) StoreKind() store.Kind { return store.Checkpoint }

func rosterKey(last fit.Job) store.Key { return store.KeyOf("roster 1", last.Key) }

// stackFiles is what the store holds of one stack, or of one run alone. A kill between any two writes leaves
// a state that resumes.
type stackFiles struct {
	store store.Store
	jobs  []fit.Job
}

func (f stackFiles) last() fit.Job { return f.jobs[len(f.jobs)-1] }

// filler says whether a member only stands in for one that has finished. The last member is repeated to do so.
func (f stackFiles) filler(member int) bool {
	return member < len(f.jobs)-1 && f.jobs[member].Key == f.last().Key
}

// members yields all but the fillers.
func (f stackFiles) members() iter.Seq2[int, fit.Job] {
	return func(yield func(int, fit.Job) bool) {
		for m, job := range f.jobs {
			if !f.filler(m) && !yield(m, job) {
				return
			}
		}
	}
}

// finished says whether another process has trained every member in the meantime.
func (f stackFiles) finished() (bool, error) {
	for _, job := range f.members() {
		if found, err := f.store.Has(job.Key); !found {
			return false, err
		}
	}
	return true, nil
}

// begin writes the roster, and returns where each member starts.
func (f stackFiles) begin() (from []fit.Checkpoint, err error) {
	var r roster
	from = make([]fit.Checkpoint, len(f.jobs))
	for m, job := range f.jobs {
		r.Runs = append(r.Runs, job.Key)
		if from[m], _, err = store.Get[fit.Checkpoint](f.store, job.CheckpointKey()); err != nil {
			return nil, err
		}
	}
	if len(f.jobs) > 1 {
		err = store.Put(f.store, rosterKey(f.last()), r)
	}
	return from, err
}

func (f stackFiles) keep(checkpoints []fit.Checkpoint) error {
	for m, job := range f.members() {
		if err := store.Put(f.store, job.CheckpointKey(), checkpoints[m]); err != nil {
			return err
		}
	}
	return nil
}

// finish replaces each member's checkpoint by its outcome.
func (f stackFiles) finish(outcomes []fit.Outcome) error {
	for m, job := range f.members() {
		if err := store.Put(f.store, job.Key, outcomes[m]); err != nil {
			return err
		}
		if err := f.store.Delete(job.CheckpointKey()); err != nil {
			return err
		}
	}
	return f.disband()
}

func (f stackFiles) disband() error { return f.store.Delete(rosterKey(f.last())) }
