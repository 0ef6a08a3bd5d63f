package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/store"
)

// unbroken trains jobs to the end, and returns the checkpoints that it passed on the way, after each call.
func unbroken(ctx context.Context, jobs []Job) (outcomes []Outcome, passed [][]Checkpoint) {
	keep := func(c []Checkpoint) error {
		passed = append(passed, c)
		return nil
	}
	outcomes = must(Training{Keep: keep}.Run(ctx, jobs))
	return outcomes, passed
}

// An epoch is five updates. The run has no validation score to lose, since it is always its last weights that count.
func TestARunStoppedAfterEpochTwoOfFiveResumes(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	s := must(store.Default())
	job := func() []Job {
		return must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, residual, Settings{Epochs: 5, Batch: 4, Weight: 0.01, Noise: 0.1, Density: 0.5}))
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := Training{Keep: func(c []Checkpoint) error {
		if c[0].Update == 10 {
			stop()
		}
		if c[0].Update > 10 {
			return nil
		}
		return store.Put(s, job()[0].CheckpointKey(), c[0])
	}}.Run(ctx, job())
	from, _, _ := store.Get[Checkpoint](s, job()[0].CheckpointKey())
	if !errors.Is(err, context.Canceled) || from.Update != 10 {
		t.Fatalf("got %v at update %d", err, from.Update)
	}
	taken := 0
	resumed := must(Training{From: []Checkpoint{from}, Advanced: func(_, updates int) { taken += updates }}.Run(t.Context(), job()))
	if diff := cmp.Diff(must(Train(t.Context(), job(), nil)), resumed); diff != "" || taken != 15 {
		t.Errorf("after %d more updates: %s", taken, diff)
	}
}

// Members may start from different updates, as they do when a kill falls between the writing of their checkpoints.
func TestAnyRunResumesFromAnyUpdateToTheSameBits(t *testing.T) {
	data, backends := prepared(burgers()), []backend.Backend{graphtest.Backend(t), graphtest.Accelerator(t)}
	for name, s := range map[string]Settings{
		"plain": {}, "noise": {Noise: 0.1}, "masks": {Density: 0.4}, "label noise": {LabelNoise: 0.1}, "K steps": {Steps: 3},
		"all": {Noise: 0.1, Density: 0.4, LabelNoise: 0.1, Steps: 2, WeightDecay: 0.1},
	} {
		for _, members := range []int{1, 3} {
			t.Run(fmt.Sprint(name, members), func(t *testing.T) {
				settings := make([]Settings, members)
				for m := range settings {
					s.Seed, s.Updates, s.Batch = uint64(m), 113, 3
					settings[m] = s
				}
				jobs := must(Jobs(t.Context(), backends[members/3], data, line, nil, settings...))
				want, passed := unbroken(t.Context(), jobs)
				passed = append(passed, make([]Checkpoint, members))
				for example := range 8 {
					from, left, taken := make([]Checkpoint, members), 0, 0
					for m := range from {
						from[m] = passed[rapid.IntRange(0, len(passed)-1).Example(example*members+m)][m]
						left += s.Updates - from[m].Update
					}
					got := must(Training{
						From: from, Advanced: func(_, updates int) { taken += updates },
						Keep: func(c []Checkpoint) error {
							for m := range c {
								if !slices.ContainsFunc(passed, func(p []Checkpoint) bool { return reflect.DeepEqual(p[m], c[m]) }) || c[m].Update < from[m].Update {
									return fmt.Errorf("member %d has a wrong checkpoint at update %d", m, c[m].Update)
								}
							}
							return nil
						},
					}.Run(t.Context(), jobs))
					if diff := cmp.Diff(want, got); diff != "" || taken != left {
						t.Fatalf("after %d of %d updates: %s", taken, left, diff)
					}
				}
			})
		}
	}
}

func TestAStackWaitsForAMemberAheadThoughTheRestHaveDiverged(t *testing.T) {
	jobs := must(Jobs(t.Context(), graphtest.Accelerator(t), prepared(burgers()), small, nil, Settings{Updates: 160, Rate: 1e30}, Settings{Updates: 160}))
	want, passed := unbroken(t.Context(), jobs)
	got := must(Training{From: []Checkpoint{passed[0][0], passed[2][1]}}.Run(t.Context(), jobs))
	if !got[0].Diverged || !cmp.Equal(got[1], want[1]) {
		t.Errorf("got %+v", got)
	}
}

func TestACheckpointOfAnotherRunIsRefused(t *testing.T) {
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), line, nil, Settings{Updates: 3}, Settings{Updates: 3, Seed: 1}))
	_, passed := unbroken(t.Context(), jobs[:1])
	if _, err := (Training{From: passed[0]}).Run(t.Context(), jobs[1:]); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("got %v", err)
	}
}

// testdata/store-1 holds update 60 of this run in format 1, and every later release must open it. A run's key
// names the processor, so the sample has a key of its own, and is matched only to rounding.
func TestACheckpointOfFormatOneResumes(t *testing.T) {
	t.Setenv("PDEKIT_STORE", "testdata/store-1")
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), line, nil, Settings{Updates: 70, Batch: 3, Rate: 0.05, Noise: 0.3}))
	want, passed := unbroken(t.Context(), jobs)
	from, found, err := store.Get[Checkpoint](must(store.Default()), store.KeyOf("sample"))
	if from.Run = jobs[0].Key; !found || from.Update != passed[59][0].Update {
		t.Fatalf("got %+v, %v", from, err)
	}
	got := must(Training{From: []Checkpoint{from}}.Run(t.Context(), jobs))[0]
	graphtest.Near(t, "the weights", widen(got.Weights), widen(want[0].Weights), 1e-5)
	graphtest.Near(t, "the losses", got.Losses, want[0].Losses, 1e-5)
	if len(got.Gradients) != 2 || math.Abs(got.Gradients[0].Median/want[0].Gradients[0].Median-1) > 1e-4 {
		t.Errorf("got the gradients %+v, want %+v", got.Gradients, want[0].Gradients)
	}
}

func TestSolvedStepsOfFormatOneOpen(t *testing.T) {
	t.Setenv("PDEKIT_STORE", "testdata/store-1")
	kept, _, err := store.Get[solvedSteps](must(store.Default()), store.KeyOf("sample solved"))
	if got := must(kept.values()); !slices.Equal(got, []float32{0.5, -2}) {
		t.Errorf("got %v, %v", got, err)
	}
}
