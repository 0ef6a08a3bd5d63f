package slurm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pdekit/lab/pdekit/progress"
)

// Work is something that a copy of this program can do in parts.
type Work struct {
	// Store is the folder of the result store.
	Store string
	// Parts says what they are, in the plural.
	Parts string
	// Missing names the parts that are not in the store yet. A name stands for a part's content, on any machine.
	Missing func() ([]string, error)
}

// Run submits the parts that are neither in the store nor in the queue, and returns when all are in the store or no
// task is left to bring them. If ctx ends first, the tasks go on.
func (o Options) Run(ctx context.Context, w Work) error {
	if err := o.Check(); err != nil {
		return err
	}
	d, err := openDesk(w.Store)
	if err != nil {
		return err
	}
	f := follower{Work: w, desk: d, said: map[string]bool{}}
	if err := d.locked(ctx, func() error { return f.submit(ctx, o) }); err != nil || len(f.missing) == 0 {
		return err
	}
	if err = f.follow(ctx); ctx.Err() != nil {
		progress.Note(ctx, fmt.Sprintf("The tasks go on. Run this again to follow them, or stop them with scancel %s.", jobsOf(f.tasks)))
		return ctx.Err()
	}
	_ = d.locked(ctx, func() error { // What is not tidied now will be at the next submission.
		queue, err := d.queue(ctx)
		if err == nil {
			d.tidy(queue)
		}
		return err
	})
	return err
}

// follower keeps track of the tasks that are to bring some work.
type follower struct {
	Work
	desk    desk
	missing []string
	tasks   []task
	said    map[string]bool
}

// submit sees to it that each missing part has a task. It reads the queue before the store, so that a task which ends
// in between is seen in one of them.
func (f *follower) submit(ctx context.Context, o Options) error {
	queue, err := f.desk.queue(ctx)
	if err != nil {
		return err
	}
	f.desk.tidy(queue)
	if f.missing, err = f.Missing(); err != nil {
		return err
	}
	open := setOf(f.missing)
	for _, t := range queue {
		if t.ended() || t.state == completing {
			continue
		}
		share, err := t.array.share(t.index)
		if err != nil {
			return err
		}
		if t.work = share.Work; t.holds(open) {
			f.tasks = append(f.tasks, t)
		}
		for _, name := range t.work {
			delete(open, name)
		}
	}
	if f.tasks != nil {
		progress.Note(ctx, fmt.Sprintf("Following job %s, which is still in the queue (%s: %d).", jobsOf(f.tasks), f.Parts, len(f.missing)-len(open)))
	}
	if len(open) == 0 {
		return nil
	}
	tasks, err := f.desk.submit(ctx, o, slices.DeleteFunc(slices.Clone(f.missing), func(name string) bool { return !open[name] }))
	if err != nil {
		return err
	}
	f.tasks = append(f.tasks, tasks...)
	progress.Note(ctx, fmt.Sprintf("Submitted job %s (%s: %d, tasks: %d). Its logs are in %s.", jobsOf(tasks), f.Parts, len(open), len(tasks), tasks[0].array))
	return nil
}

const (
	// A look at the queue comes after a tenth of the time waited so far, within these bounds.
	leastPause, mostPause = 500 * time.Millisecond, 30 * time.Second
	// lag is how long NFS, as usually mounted, may hide another machine's new file.
	lag = 70 * time.Second
	// exit is how long tasks get to leave the queue once all their results are in.
	exit = 5 * time.Second
	// patience is how many times running squeue may fail, as it does while the controller restarts.
	patience = 5
)

func (f *follower) follow(ctx context.Context) error {
	total := len(f.missing)
	bar := progress.Start(ctx, fmt.Sprintf("On Slurm (%s: %d)", f.Parts, total), int64(total))
	defer bar.Finish()
	start := time.Now()
	lastBusy, failures := start, 0
	for {
		pause := leastPause
		if len(f.missing) > 0 {
			pause = min(max(leastPause, time.Since(start)/10), mostPause)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		if err := f.refresh(ctx); err == nil {
			failures = 0
		} else if failures++; failures >= patience {
			return fmt.Errorf("%w\nThe tasks go on: run this again to follow them", err)
		}
		missing, err := f.Missing()
		if err != nil {
			return err
		}
		bar.Add(int64(len(f.missing) - len(missing)))
		owing := f.owing(missing)
		if len(f.missing) > 0 && (len(missing) == 0 || slices.ContainsFunc(owing, task.live)) {
			lastBusy = time.Now()
		}
		switch f.missing = missing; {
		case len(missing) == 0:
			if !slices.ContainsFunc(f.tasks, task.live) || time.Since(lastBusy) > exit {
				return nil
			}
		case slices.ContainsFunc(owing, task.live):
			f.tell(ctx, owing)
		case time.Since(lastBusy) > lag || slices.ContainsFunc(owing, func(t task) bool { return t.state != completed }):
			return f.shortfall(owing, total)
		}
	}
}

func (t task) live() bool { return !t.ended() }

func (t task) holds(names map[string]bool) bool {
	return slices.ContainsFunc(t.work, func(name string) bool { return names[name] })
}

// refresh brings the tasks' states up to date.
func (f *follower) refresh(ctx context.Context) error {
	queue, err := f.desk.queue(ctx)
	if err != nil {
		return err
	}
	now := map[place]task{}
	for _, t := range queue {
		now[t.place] = t
	}
	for i, t := range f.tasks {
		if seen, ok := now[t.place]; ok || t.live() {
			f.tasks[i].state, f.tasks[i].reason = seen.state, seen.reason
		}
	}
	return nil
}

// owing returns the tasks that have a missing part.
func (f *follower) owing(missing []string) []task {
	names := setOf(missing)
	return slices.DeleteFunc(slices.Clone(f.tasks), func(t task) bool { return !t.holds(names) })
}

// tell says once of each kind of ending, and of each reason for waiting other than a busy cluster.
func (f *follower) tell(ctx context.Context, owing []task) {
	for _, t := range owing {
		var news string
		if t.ended() && t.state != completed {
			news = endings[t.state] + ". The others go on."
		} else if t.state == pending && !slices.Contains([]string{"", "None", "Priority", "Resources"}, t.reason) {
			news = "is waiting, and Slurm's reason is " + t.reason + "."
		}
		if news != "" && !f.said[news] {
			f.said[news] = true
			progress.Note(ctx, fmt.Sprintf("Task %s %s", t, news))
		}
	}
}

// shortfall explains the first task that ended early.
func (f *follower) shortfall(owing []task, total int) error {
	t := owing[max(0, slices.IndexFunc(owing, func(t task) bool { return t.state != completed }))]
	text := fmt.Sprintf("%d of %d %s are missing. Task %s %s.", len(f.missing), total, f.Parts, t, endings[t.state])
	if len(owing) > 1 {
		text += fmt.Sprintf(" In all, %d tasks ended early.", len(owing))
	}
	log, err := os.ReadFile(t.array.log(t.index))
	if lines := strings.Split(strings.TrimSpace(string(log)), "\n"); len(log) > 0 {
		text += fmt.Sprintf("\nIts log, %s, ends:\n  %s", t.array.log(t.index), strings.Join(lines[max(0, len(lines)-5):], "\n  "))
	} else if errors.Is(err, fs.ErrNotExist) && t.state == "FAILED" {
		text += fmt.Sprintf("\nIt left no log, so the nodes may not see %s: set PDEKIT_STORE to a folder that they share.", f.desk.store)
	}
	return fmt.Errorf("%s\nFinished work is kept: run this again to submit only what is missing", text)
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// jobsOf lists the jobs that some tasks belong to.
func jobsOf(tasks []task) string {
	var jobs []string
	for _, t := range tasks {
		if !slices.Contains(jobs, t.job) {
			jobs = append(jobs, t.job)
		}
	}
	return strings.Join(jobs, ",")
}
