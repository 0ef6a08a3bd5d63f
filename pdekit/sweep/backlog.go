package sweep

import (
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/store"
)

// backlog is the work that some distinct jobs still need, as this machine would take it.
type backlog struct {
	jobs   []fit.Job
	alone  []fit.Job
	stacks [][]fit.Job
	// taken holds the number of updates in each checkpoint.
	taken map[store.Key]int
}

func newBacklog(s store.Store, jobs []fit.Job) (backlog, error) {
	b := backlog{jobs: jobs, taken: map[store.Key]int{}}
	free := map[store.Key]fit.Job{}
	for _, job := range jobs {
		checkpoint, found, err := store.Get[struct{ Update int }](s, job.CheckpointKey())
		if err != nil {
			return b, err
		}
		if found {
			b.taken[job.Key] = checkpoint.Update
		}
		if job.Stacks() {
			free[job.Key] = job
		} else {
			b.alone = append(b.alone, job)
		}
	}
	for _, job := range jobs {
		if err := b.regroup(s, job, free); err != nil {
			return b, err
		}
	}
	stackOf := map[store.Key]int{}
	for _, job := range jobs {
		if _, ok := free[job.Key]; !ok {
			continue
		}
		if i, ok := stackOf[job.Stack()]; ok {
			b.stacks[i] = append(b.stacks[i], job)
		} else {
			stackOf[job.Stack()], b.stacks = len(b.stacks), append(b.stacks, []fit.Job{job})
		}
	}
	return b, nil
}

// regroup takes out of free the stack that had begun with this job as its last member, if there is one.
func (b *backlog) regroup(s store.Store, last fit.Job, free map[store.Key]fit.Job) error {
	if _, ok := free[last.Key]; !ok {
		return nil
	}
	r, found, err := store.Get[roster](s, rosterKey(last))
	if !found {
		return err
	}
	var stack []fit.Job
	for _, key := range r.Runs {
		if job, ok := free[key]; ok {
			stack = append(stack, job)
		} else if finished, err := s.Has(key); err != nil {
			return err
		} else if finished {
			stack = append(stack, last)
		}
	}
	for _, job := range stack {
		delete(free, job.Key)
	}
	b.stacks = append(b.stacks, stack)
	return nil
}

// updates returns the number that some of the jobs have left to take.
func (b backlog) updates(jobs []fit.Job) (left int64) {
	for _, job := range jobs {
		left += int64(job.Settings.Updates - b.taken[job.Key])
	}
	return left
}
