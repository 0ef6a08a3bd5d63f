package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// desk is where a store keeps one user's arrays. With Slurm's queue, it is the only record of what was submitted.
type desk struct{ store, dir string }

func openDesk(store string) (desk, error) {
	store, err := filepath.Abs(store)
	if err != nil {
		return desk{}, err
	}
	d := desk{store, filepath.Join(store, "slurm", strconv.Itoa(os.Getuid()))}
	return d, os.MkdirAll(d.dir, 0o777)
}

func (d desk) array(name string) array { return array(filepath.Join(d.dir, name)) }

// locked keeps two programs from submitting the same work. Some parallel file systems have no locks.
func (d desk) locked(ctx context.Context, work func() error) error {
	lock := flock.New(filepath.Join(d.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.ENOLCK) {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

// place identifies a task.
type place struct {
	array array
	index int
}

// task is one of an array's, as the queue last showed it.
type task struct {
	place
	job, state, reason string
	work               []string
}

func (t task) String() string { return fmt.Sprintf("%s_%d", t.job, t.index) }

// Some of Slurm's states, and one for a task that it has forgotten.
const (
	pending    = "PENDING"
	completing = "COMPLETING"
	completed  = "COMPLETED"
	cancelled  = "CANCELLED"
	forgotten  = ""
)

// endings puts each final state into words.
var endings = map[string]string{
	completed:       "ended without its results reaching this machine: the cell or command must submit the same study each time that it runs",
	forgotten:       "has left the queue",
	cancelled:       "was cancelled",
	"FAILED":        "failed",
	"TIMEOUT":       "ran out of time: ask for more time or more tasks",
	"OUT_OF_MEMORY": "ran out of memory: ask for more",
	"PREEMPTED":     "was pre-empted",
	"NODE_FAIL":     "lost its node",
	"BOOT_FAIL":     "lost its node",
	"DEADLINE":      "missed its deadline",
	"REVOKED":       "was revoked",
}

func (t task) ended() bool { return endings[t.state] != "" }

// queue returns the tasks of this desk's arrays that Slurm knows, which include those that ended in the last minutes.
func (d desk) queue(ctx context.Context) ([]task, error) {
	cmd := exec.CommandContext(ctx, "squeue", "--noheader", "--array", "--all", "--states=all", "--user="+strconv.Itoa(os.Getuid()), "--format=%j|%F|%K|%T|%r")
	cmd.Env = environmentWithout("SQUEUE_") // These would hide jobs.
	listing, err := output(cmd)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	arrays := d.arrays()
	var tasks []task
	for line := range strings.Lines(listing) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 5)
		if len(fields) < 5 || !slices.Contains(arrays, d.array(fields[0])) {
			continue
		}
		if index, err := strconv.Atoi(fields[2]); err == nil {
			tasks = append(tasks, task{place: place{d.array(fields[0]), index}, job: fields[1], state: fields[3], reason: fields[4]})
		}
	}
	return tasks, err
}

func (d desk) arrays() (arrays []array) {
	entries, _ := os.ReadDir(d.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), namePrefix) {
			arrays = append(arrays, d.array(entry.Name()))
		}
	}
	return arrays
}

// tidy removes the programs that no task will start again. The logs stay. It needs the lock.
func (d desk) tidy(queue []task) {
	for _, a := range d.arrays() {
		if !slices.ContainsFunc(queue, func(t task) bool { return t.array == a && !t.ended() }) {
			_ = os.Remove(a.program())
		}
	}
}
