package sweep

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/slurm"
	"github.com/pdekit/lab/pdekit/store"
)

// Pointer is what the store keeps under a run's portable key: its key on the machine that took it on.
// The run itself stays under that key, so no machine takes another's bits for its own.
type Pointer struct {
	Key     store.Key
	Machine string
}

// StoreKind is what the store lists it as.
func (Pointer) StoreKind() store.Kind { return "pointer" }

// pointed returns the pointer under a portable key, if the run that it points to is in the store.
func pointed(s store.Store, portable store.Key) (p Pointer, found bool, err error) {
	if p, found, err = store.Get[Pointer](s, portable); found {
		found, err = s.Has(p.Key)
	}
	return p, found, err
}

// shared is distinct runs that any kind of machine may train.
type shared struct {
	store    store.Store
	jobs     []fit.Job
	portable []store.Key
	// found has the runs that are known to be done, by their key here.
	found map[store.Key]Pointer
}

// trainSpread is [Train] for a context that [Spreads].
func trainSpread(ctx context.Context, s store.Store, jobs []fit.Job) (Count, error) {
	r := shared{store: s, jobs: distinct(jobs), found: map[store.Key]Pointer{}}
	r.portable = fit.PortableKeys(r.jobs)
	count, err := Spread(ctx, s, Work{Parts: "runs", Keys: r.portable, Done: r.done, Do: r.train, Announce: r.announce, Tally: r.tally})
	if err != nil {
		return count, err
	}
	var foreign []string
	for _, job := range r.jobs {
		if p := r.found[job.Key]; p.Key != job.Key {
			foreign = append(foreign, p.Machine)
		}
	}
	if count.Elsewhere = listed(foreign); foreign != nil {
		provenance.Record(func() provenance.Step {
			return provenance.Step{What: "training elsewhere", Data: fmt.Sprintf("%d of %d runs", len(foreign), len(r.jobs)), Backend: count.Elsewhere}
		})
	}
	for i, job := range jobs {
		jobs[i].Key = r.found[job.Key].Key
	}
	count.Reused = len(r.jobs) - count.Trained
	return count, nil
}

// done prefers the run that is pointed to over this machine's own, so that all machines choose among the same runs.
func (r shared) done(i int) (bool, error) {
	if _, ok := r.found[r.jobs[i].Key]; ok {
		return true, nil
	}
	p, found, err := pointed(r.store, r.portable[i])
	if !found && err == nil {
		if found, err = r.store.Has(r.jobs[i].Key); found {
			p, err = r.pointHere(i)
		}
	}
	if found {
		r.found[r.jobs[i].Key] = p
	}
	return found, err
}

func (r shared) pointHere(i int) (Pointer, error) {
	p := Pointer{r.jobs[i].Key, r.jobs[i].Machine()}
	return p, store.Put(r.store, r.portable[i], p)
}

// train writes the pointers first, so that a run can be found the moment that it is kept.
func (r shared) train(ctx context.Context, parts []int) (Count, error) {
	if err := checkGPU(); err != nil {
		return Count{}, err
	}
	missing, err := Work{Done: r.done}.missing(parts)
	if err != nil {
		return Count{}, err
	}
	var jobs []fit.Job
	for _, i := range missing {
		if _, err := r.pointHere(i); err != nil {
			return Count{}, err
		}
		jobs = append(jobs, r.jobs[i])
	}
	count, err := trainHere(ctx, r.store, jobs)
	count.Reused += len(parts) - len(missing)
	if failures, ok := errors.AsType[Failures](err); ok {
		err = errors.New(failures.Error()) // Failures would promise that every other run is in the store.
	}
	return count, err
}

// announce gives the time that the runs would take here, from which to choose the tasks and their limit.
func (r shared) announce(ctx context.Context, parts []int) error {
	var jobs []fit.Job
	for _, i := range parts {
		jobs = append(jobs, r.jobs[i])
	}
	todo, err := newBacklog(r.store, jobs)
	if err != nil {
		return err
	}
	if f := todo.forecast(ctx); f.Time >= long {
		progress.Note(ctx, fmt.Sprintf("Runs to train: %d, in about %s on this machine's %d cores. The array's tasks share that time.", f.Runs, roughly(f.Time), runtime.GOMAXPROCS(0)))
	}
	return nil
}

func (r shared) tally(parts []int) Count {
	count := Count{Trained: len(parts)}
	for _, i := range parts {
		count.Updates += int64(r.jobs[i].Settings.Updates)
	}
	return count
}

// checkGPU keeps a task from holding a GPU while it trains on a CPU.
func checkGPU() error {
	if !slurm.InTask() {
		return nil
	}
	share, err := slurm.OwnShare()
	if err != nil || !share.GPU {
		return err
	}
	info, err := backend.Describe()
	if err == nil && !info.Accelerator {
		err = fmt.Errorf("this task was given a GPU, but %s\nMend that where you submit the study, or ask for no GPU", info.GPU)
	}
	return err
}

// noteElsewhere says so if runs that are about to be trained here have been trained on another kind of machine.
func noteElsewhere(ctx context.Context, s store.Store, missing []fit.Job) error {
	portable := fit.PortableKeys(missing)
	var foreign []string
	for i, key := range portable {
		p, found, err := pointed(s, key)
		if err != nil {
			return err
		}
		if found && p.Key != missing[i].Key {
			foreign = append(foreign, p.Machine)
		}
	}
	if foreign != nil {
		progress.Note(ctx, fmt.Sprintf("%d of the missing runs were trained with %s. This machine has %s, whose last bits differ, so it trains them again. "+
			"To use them instead, add --slurm or --shard 0/1, or pass the context of slurm.With.", len(foreign), listed(foreign), missing[0].Machine()))
	}
	return nil
}

const between = "; "

// listed joins the distinct names of some machines.
func listed(machines []string) string {
	return strings.TrimPrefix(strings.Join(slices.Compact(slices.Sorted(slices.Values(machines))), between), between)
}
