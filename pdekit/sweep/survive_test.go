package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

var coarse = sync.OnceValue(func() *fit.Data {
	r := datasets.Headline
	r.Grid, r.Train, r.Validation, r.Test, r.Snapshots = field.Circle(32), 3, 1, 1, 6
	return must(fit.NewData(must(datasets.Generate(context.Background(), datasets.Heat.Equation(), r)).Train, objective.AsGiven))
})

// runs returns a job on coarse data for each of n seeds, counting from the settings' own.
func runs(t *testing.T, b backend.Backend, model surrogate.Model, n int, s fit.Settings) []fit.Job {
	s.Batch = 4
	settings := slices.Repeat([]fit.Settings{s}, n)
	for i := range settings {
		settings[i].Seed += uint64(i)
	}
	return must(fit.Jobs(t.Context(), b, coarse(), model, nil, settings...))
}

func outcomesIn(s store.Store, jobs []fit.Job) (outcomes []fit.Outcome) {
	for _, job := range jobs {
		outcomes = append(outcomes, must(sweep.Load(s, job)).Outcome)
	}
	return outcomes
}

func neverStopped(t *testing.T, jobs []fit.Job) []fit.Outcome {
	s := storeIn(t, t.TempDir())
	must(sweep.Train(t.Context(), s, jobs))
	return outcomesIn(s, jobs)
}

// noted collects notes.
type noted struct{ notes []string }

func (*noted) Progress(progress.Report) {}
func (n *noted) Note(text string)       { n.notes = append(n.notes, text) }

// stopOnceKept trains jobs until the last has a checkpoint.
func stopOnceKept(t *testing.T, s store.Store, jobs []fit.Job) {
	sweep.SetTimes(t, 0, time.Hour)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ctx.Err() == nil && !must(s.Has(jobs[len(jobs)-1].CheckpointKey())) {
			time.Sleep(100 * time.Microsecond)
		}
		cancel()
	}()
	if _, err := sweep.Train(ctx, s, jobs); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	sweep.SetTimes(t, time.Hour, time.Hour)
}

func updateOf(s store.Store, job fit.Job) int {
	checkpoint, _, _ := store.Get[fit.Checkpoint](s, job.CheckpointKey())
	return checkpoint.Update
}

func TestAnInterruptedRunGoesOnFromWhereItStopped(t *testing.T) {
	jobs := runs(t, graphtest.Backend(t), tiny, 1, fit.Settings{Updates: 2000, Noise: 0.1})
	want, s := neverStopped(t, jobs), storeIn(t, t.TempDir())
	stopOnceKept(t, s, jobs)
	sweep.SetTimes(t, time.Hour, time.Nanosecond)
	var heard noted
	taken := updateOf(s, jobs[0])
	if count := must(sweep.Train(progress.With(t.Context(), &heard), s, jobs)); taken == 0 || count != (sweep.Count{Trained: 1, Updates: int64(2000 - taken)}) {
		t.Errorf("got %+v after %d updates", count, taken)
	}
	if len(heard.notes) != 1 || !strings.HasPrefix(heard.notes[0], "Runs to train: 1 (1 from a checkpoint), in about") {
		t.Errorf("got the notes %q", heard.notes)
	}
	if left := must(s.List(t.Context())); !cmp.Equal(outcomesIn(s, jobs), want) || len(left) != 1 || left[0].Kind != store.Run {
		t.Errorf("the run differs, or the store holds more than it:\n%s", left)
	}
}

func TestADamagedCheckpointIsNamedAndNotUsed(t *testing.T) {
	jobs := runs(t, graphtest.Backend(t), tiny, 1, fit.Settings{Updates: 2000})
	want, s := neverStopped(t, jobs), storeIn(t, t.TempDir())
	stopOnceKept(t, s, jobs)
	entry := must(s.List(t.Context()))[0]
	if err := os.Truncate(entry.Path, entry.Bytes-1); err != nil {
		t.Fatal(err)
	}
	var heard noted
	count := must(sweep.Train(t.Context(), must(store.Open(progress.With(t.Context(), &heard))), jobs))
	if count.Updates != 2000 || !cmp.Equal(outcomesIn(s, jobs), want) || len(heard.notes) != 1 || !strings.Contains(heard.notes[0], entry.Path+" is damaged") {
		t.Errorf("got %+v and the notes %q", count, heard.notes)
	}
}

// The state is that of a kill while the outcomes were being written, and the next sweep has a run more.
// Each compiled stack is kept, so the model is built again only for a size that is new.
func TestAStackResumesAtTheSizeThatItHad(t *testing.T) {
	var sizes []int
	jobs := runs(t, graphtest.Accelerator(t), hooked(func(members int) {
		if members > 2 {
			sizes = append(sizes, members)
		}
	}), 6, fit.Settings{Updates: 290, LabelNoise: 0.1})
	want, s := neverStopped(t, jobs[:5]), storeIn(t, t.TempDir())
	stopOnceKept(t, s, jobs[:5])
	for i, job := range jobs[:2] {
		if err := errors.Join(store.Put(s, job.Key, want[i]), s.Delete(job.CheckpointKey())); err != nil {
			t.Fatal(err)
		}
	}
	sizes = nil
	left := int64(290 + 3*(290-updateOf(s, jobs[4])))
	if count := must(sweep.Train(t.Context(), s, jobs)); count != (sweep.Count{Trained: 4, Reused: 2, Updates: left}) || sizes != nil {
		t.Errorf("got %+v after building stacks of %v", count, sizes)
	}
	if held := must(s.List(t.Context())); !cmp.Equal(outcomesIn(s, jobs[:5]), want) || len(held) != 6 {
		t.Errorf("the runs differ, or the store holds more than them:\n%s", held)
	}
}

func TestARunThatPanicsOrDivergesDoesNotStopTheRest(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for name, b := range map[string]backend.Backend{"alone": graphtest.Backend(t), "stacked": graphtest.Accelerator(t)} {
		t.Run(name, func(t *testing.T) {
			broken := false
			bad := runs(t, b, hooked(func(members int) {
				if broken && members == 1 {
					var none []int
					_ = none[len(name)]
				}
			}), 2, fit.Settings{Updates: 7, Steps: 4})
			good, wild := runs(t, b, tiny, 2, fit.Settings{Updates: 9}), runs(t, b, tiny, 1, fit.Settings{Updates: 9, Rate: 1e30})
			jobs, s, heard := slices.Concat(bad, wild, good), storeIn(t, t.TempDir()), noted{}
			broken = true
			count, err := sweep.Train(progress.With(t.Context(), &heard), s, jobs)
			failures, _ := errors.AsType[sweep.Failures](err)
			if count.Trained != 3 || len(failures) != 2 || failures[bad[1].Key] == nil || len(heard.notes) != 1 || !strings.Contains(heard.notes[0], "index out of range") {
				t.Fatalf("got %+v, %v and the notes %q", count, err, heard.notes)
			}
			if got := outcomesIn(s, jobs[2:]); !got[0].Diverged || got[1].Diverged || len(must(s.List(t.Context()))) != 3 {
				t.Errorf("got %+v", got)
			}
			broken = false
			if count := must(sweep.Train(t.Context(), s, jobs)); count.Trained != 2 {
				t.Errorf("the second time, got %+v", count)
			}
		})
	}
}

func TestSweepsShareAStore(t *testing.T) {
	jobs := runs(t, graphtest.Backend(t), tiny, 6, fit.Settings{Updates: 30, Noise: 0.1})
	want, s := neverStopped(t, jobs), storeIn(t, t.TempDir())
	sweep.SetTimes(t, 0, time.Hour)
	var group errgroup.Group
	for i := range 3 {
		group.Go(func() error {
			count, err := sweep.Train(t.Context(), s, slices.Concat(jobs[i:], jobs[:i]))
			if err == nil && count.Trained+count.Reused != len(jobs) {
				err = fmt.Errorf("got %+v", count)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || !cmp.Equal(outcomesIn(s, jobs), want) {
		t.Errorf("the runs differ, or: %v", err)
	}
}
