package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/google/go-cmp/cmp"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func storeIn(t *testing.T, dir string) store.Store {
	t.Setenv("PDEKIT_STORE", dir)
	return must(store.Default())
}

var tiny = surrogate.FNO{Width: 3, Modes: 4, Depth: 2}

// seeds returns a short run for each of n seeds.
func seeds(t *testing.T, b backend.Backend, model surrogate.Model, n int) []fit.Job {
	data := must(fit.NewData(must(datasets.Burgers.Headline(t.Context())).Test, objective.AsGiven))
	settings := make([]fit.Settings, n)
	for i := range settings {
		settings[i] = fit.Settings{Seed: uint64(i), Updates: 10, Batch: 4, Weight: 0.1, Density: 0.5}
	}
	return must(fit.Jobs(t.Context(), b, data, model, objective.CrankNicolson(datasets.Burgers.Equation()), settings...))
}

func TestTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first []fit.Outcome
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		s, jobs := storeIn(t, t.TempDir()), seeds(t, graphtest.Backend(t), tiny, 5)
		must(sweep.Train(t.Context(), s, jobs))
		var outcomes []fit.Outcome
		for _, job := range jobs {
			outcomes = append(outcomes, must(sweep.Load(s, job)).Outcome)
		}
		if first == nil {
			first = outcomes
		}
		if !cmp.Equal(first, outcomes) || cmp.Equal(outcomes[0], outcomes[1]) {
			t.Errorf("on %d cores, the runs do not depend on their seeds alone", cores)
		}
	}
}

func TestOnlyWhatIsMissingIsTrained(t *testing.T) {
	s, jobs := storeIn(t, t.TempDir()), seeds(t, graphtest.Backend(t), tiny, 5)
	got := []sweep.Count{must(sweep.Train(t.Context(), s, jobs[:2])), must(sweep.Train(t.Context(), s, slices.Concat(jobs, jobs))), must(sweep.Train(t.Context(), s, jobs))}
	if want := []sweep.Count{{Trained: 2, Updates: 20}, {Trained: 3, Reused: 2, Updates: 30}, {Reused: 5}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

// hooked is the tiny model, with a call each time that it is built.
func hooked(hook func(members int)) surrogate.Model {
	return surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		hook(u.Shape().Dim(0))
		return tiny.Predict(w, u)
	})
}

func TestAnInterruptKeepsFinishedRuns(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir := t.TempDir()
	s, jobs := storeIn(t, dir), seeds(t, graphtest.Backend(t), hooked(func(int) {
		if kept, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(kept) == 2 {
			cancel()
		}
	}), 5)
	if _, err := sweep.Train(ctx, s, jobs); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if count := must(sweep.Train(t.Context(), s, jobs)); count.Reused != 2 || count.Trained != 3 {
		t.Errorf("got %+v", count)
	}
}

func TestStacksShrinkUntilTheyFit(t *testing.T) {
	var sizes []int
	s, jobs := storeIn(t, t.TempDir()), seeds(t, graphtest.Accelerator(t), hooked(func(members int) {
		if members > 2 {
			sizes = append(sizes, members)
		}
		if members > 3 {
			panic(errors.New("PJRT error (code=8): cannot allocate"))
		}
	}), 9)
	if count := must(sweep.Train(t.Context(), s, jobs)); count.Updates != 90 || !slices.Equal(sizes, []int{9, 5, 3}) {
		t.Errorf("got %+v after building stacks of %v", count, sizes)
	}
	weights := func(o fit.Outcome) (wide []float64) {
		for _, w := range o.Weights {
			wide = append(wide, float64(w))
		}
		return wide
	}
	alone := must(fit.Train(t.Context(), seeds(t, graphtest.Backend(t), tiny, 9)[7:8], nil))[0]
	graphtest.Near(t, "the stored member", weights(must(sweep.Load(s, jobs[7])).Outcome), weights(alone), 1e-5)
}

// The device here has room for one stack. The two meet on it, so one runs out and must wait for the other.
func TestAStackThatIsCrowdedOutWaitsAndKeepsItsSize(t *testing.T) {
	var arrived, halved atomic.Int32
	both := make(chan struct{})
	hook := func(members int) {
		switch members {
		case 3:
			halved.Add(1)
		case 6:
			switch arrived.Add(1) {
			case 1:
				select {
				case <-both:
				case <-time.After(time.Minute):
					t.Error("the second stack did not start beside the first")
				}
			case 2:
				close(both)
				panic(errors.New("RESOURCE_EXHAUSTED"))
			}
		}
	}
	wider := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		return surrogate.Pointwise(w.In("last"), hooked(hook).Predict(w, u), 1)
	})
	b := graphtest.Accelerator(t)
	count := must(sweep.Train(t.Context(), storeIn(t, t.TempDir()), slices.Concat(seeds(t, b, hooked(hook), 6), seeds(t, b, wider, 6))))
	if count.Trained != 12 || count.Updates != 120 || arrived.Load() != 3 || halved.Load() != 0 {
		t.Errorf("got %+v from %d whole stacks and %d halves", count, arrived.Load(), halved.Load())
	}
}

// testdata/store-1 was written by format 1, and every later release must open it.
func TestAStoreOfFormatOneOpens(t *testing.T) {
	want := fit.Outcome{Weights: []float32{0.5, -2}, Losses: []float64{1e-9}, Gradients: []fit.GradientSize{{Update: 50, Low: 1, Median: 2, High: 3, Stalled: 0.5}}, Diverged: true}
	s := storeIn(t, filepath.Join("testdata", "store-1"))
	if diff := cmp.Diff(want, must(sweep.Load(s, fit.Job{Key: store.KeyOf("sample")})).Outcome); diff != "" {
		t.Error(diff)
	}
	if got, _, err := store.Get[sweep.Pointer](s, store.KeyOf("sample pointer")); got != (sweep.Pointer{Key: store.KeyOf("sample"), Machine: "go on avx2"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, _, err := store.Get[sweep.Roster](s, store.KeyOf("sample roster")); !slices.Equal(got.Runs, []store.Key{store.KeyOf("sample")}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func ExampleEach() {
	squares := make([]int, 4)
	err := sweep.Each(context.Background(), len(squares), func(_ context.Context, i int) error {
		squares[i] = i * i
		return nil
	})
	fmt.Println(squares, err)
	// Output: [0 1 4 9] <nil>
}
