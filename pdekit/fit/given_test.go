package fit

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// gaining returns trajectories in which each point gains drift(trajectory, x) in a unit of time.
func gaining(count int, seed uint64, drift func(trajectory, x int) float64) field.Trajectories {
	t := field.NewTrajectories(field.Circle(16), []float64{0, 0.5, 1, 1.5, 2}, count)
	for i, start := range solve.RandomFields(t.Grid, count, 3, 1, seed) {
		for k, time := range t.Times {
			for x, v := range start.Values {
				t.At(i, k).Values[x] = v + time*drift(i, x)
			}
		}
	}
	return t
}

func steady(count int, seed uint64, rate float64) field.Trajectories {
	return gaining(count, seed, func(int, int) float64 { return rate })
}

// masked gains 1 inside the obstacles, which are every third point from one that depends on the trajectory.
func masked(count int, seed uint64) field.Trajectories {
	inside := func(i, x int) float64 { return float64(1 - min((i+x)%3, 1)) }
	t := gaining(count, seed, inside)
	for at := range count * 16 {
		t.Masks = append(t.Masks, inside(at/16, at%16))
	}
	return t
}

var (
	readsMask = surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		return graph.Add(u, surrogate.Readout(w, w.Inputs(u), 1))
	})
	// readsSupport adds an affine function of its set's mean change.
	readsSupport = surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		s, dims := w.Support(3), u.Shape().Dimensions
		changes := graph.Reshape(graph.SliceAxis(s.Pairs, 2, graph.AxisElem(1)), dims[0], s.Sets, 1, -1)
		gain := surrogate.Readout(w, graph.ReduceAndKeep(changes, graph.ReduceMean, 3), 1)
		return graph.Reshape(graph.Add(graph.Reshape(u, dims[0], s.Sets, -1, dims[3]), gain), dims...)
	})
	brisk = Settings{Updates: 400, Batch: 8, Rate: 0.05, FinalRate: 1e-3}
)

func trainOn(t *testing.T, data field.Trajectories, m surrogate.Model, s Settings) Trained {
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), m, nil, s))
	return Trained{jobs[0], must(Train(t.Context(), jobs, nil))[0]}
}

func rolloutError(t *testing.T, m Predictor, truth field.Trajectories) float64 {
	return must(diagnose.Measure(t.Context(), m.Step, truth, 0)).Rollout
}

func reloaded(t *testing.T, m Trained, model surrogate.Model) Predictor {
	path := filepath.Join(t.TempDir(), "m")
	if err := m.Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	return must(LoadInto(t.Context(), path, model))
}

func refuses(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one about %q", err, want)
	}
}

func TestEachStateMeetsItsOwnMask(t *testing.T) {
	s, test := brisk, masked(4, 2).Select(1, 4)
	s.Steps = 2
	m := trainOn(t, masked(6, 1), readsMask, s)
	for name, predictor := range map[string]Predictor{"trained": m.Predictor(), "loaded": reloaded(t, m, readsMask)} {
		if e := rolloutError(t, predictor, test); e > 1e-3 {
			t.Errorf("%s: the rollout's error is %g, and the model can be exact", name, e)
		}
		if rollout := must(predictor.Rollout(t.Context(), test.Starts(), 0, 2)); !slices.Equal(rollout.Masks, test.Masks) {
			t.Errorf("%s: the rollout lost its masks", name)
		}
		_, err := predictor.Step(t.Context(), steady(1, 0, 1).Starts(), nil)
		refuses(t, err, "has no mask")
	}
	other := masked(6, 1)
	other.Masks[0] = 0
	if prepared(other).key == m.program.data.key {
		t.Error("the key does not cover the masks")
	}
}

func TestSupportSetsTellTheTask(t *testing.T) {
	tasks := func(seed uint64) field.Trajectories {
		return must(field.JoinTasks(steady(3, seed, 1), steady(2, seed+1, -1), steady(2, seed+2, 0.3)))
	}
	m := trainOn(t, tasks(1), readsSupport, brisk)
	if e := rolloutError(t, m.Predictor(), tasks(5)); e > 1e-3 {
		t.Errorf("the rollout's error is %g, and the model can be exact", e)
	}
	loaded, unseen := reloaded(t, m, readsSupport), steady(2, 9, 2)
	for name, predictor := range map[string]Predictor{"trained": m.Predictor(), "loaded": loaded} {
		if e := rolloutError(t, must(predictor.Given(steady(1, 8, 2))), unseen); e > 1e-3 {
			t.Errorf("%s: the error on a new task is %g, and the model can be exact", name, e)
		}
	}
	_, err := loaded.Step(t.Context(), unseen.Starts(), nil)
	refuses(t, err, "Given")
	unseen.Tasks = []int{0, 7}
	_, err = m.Step(t.Context(), unseen.Starts(), nil)
	refuses(t, err, "task 7")
	unseen.Times = []float64{0, 1, 2, 3, 4}
	_, err = loaded.Given(unseen)
	refuses(t, err, "steps of 1 ")
	_, err = trainOn(t, unseen, line, Settings{Updates: 1}).Predictor().Given(unseen)
	refuses(t, err, "reads no support set")
}

// A model with a support set may see no more of the labels than any other arm does.
func TestSupportHoldsOnlyTheRunsLabels(t *testing.T) {
	data := prepared(steady(2, 1, 1))
	rapid.Check(t, func(t *rapid.T) {
		s := Settings{Seed: rapid.Uint64().Draw(t, "seed"), Density: 0.25, LabelNoise: 0.1}
		f, weights, errs := feed{Settings: s, data: data}, make([]float32, 160), make([]float32, 160)
		f.mask(weights)
		f.labelErrors(errs)
		row, pair := rapid.IntRange(0, 3).Draw(t, "row"), make([]float32, 32)
		newExamples(data, s).pair(pair, row)
		for x, got := range pair[16:] {
			at := (row+1)*16 + x
			if want := weights[at] * (1 + 2*errs[at]); math.Abs(float64(got-want)) > 1e-4 {
				t.Fatalf("the change at point %d is %g, want %g", x, got, want)
			}
		}
	})
}

func TestSupportLeavesOutThePairsToPredict(t *testing.T) {
	data := prepared(steady(4, 1, 1))
	e, batch, out := newExamples(data, Settings{Density: 1}), []int32{0, 6}, make([]float32, 64*32)
	e.draw(Settings{Steps: 2}, 0, batch, 1, out)
	for pair := range slices.Chunk(out, 32) {
		for _, row := range []int{0, 1, 6, 7} {
			if slices.Equal(pair[:16], data.snapshots[row*16:][:16]) {
				t.Fatalf("the support set holds the step from snapshot %d", row)
			}
		}
	}
}

func TestSupportResumesToTheSameBits(t *testing.T) {
	s := brisk
	s.Updates = 120
	whole := trainOn(t, must(field.JoinTasks(steady(3, 1, 1), steady(2, 2, -1))), readsSupport, s)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var kept []Checkpoint
	_, err := Training{Every: math.MaxInt64, Advanced: func(int, int) { cancel() }, Keep: func(c []Checkpoint) error {
		kept = c
		return nil
	}}.Run(ctx, []Job{whole.Job})
	if err == nil || kept[0].Update != Window {
		t.Fatalf("the run did not stop after one window: %v", err)
	}
	if resumed := must(Training{From: kept}.Run(t.Context(), []Job{whole.Job})); !slices.Equal(resumed[0].Weights, whole.Weights) {
		t.Error("the resumed run differs")
	}
}

func TestPretrainedStartsFromItsBody(t *testing.T) {
	body, b, target := trainOn(t, burgers(), small, Settings{Seed: 4, Updates: 20}), graphtest.Backend(t), prepared(burgers())
	model, still := must(Pretrained(body)), Settings{Seed: 4, Updates: 1, Rate: 1e-30}
	tuned := trainOn(t, burgers(), model, still)
	if distance(tuned.Weights, body.Weights) > 1e-20 {
		t.Error("the run did not start from the body's weights")
	}
	longer := must(Pretrained(trainOn(t, burgers(), small, Settings{Seed: 4, Updates: 21})))
	for _, other := range []surrogate.Model{small, longer} {
		if must(Jobs(t.Context(), b, target, other, nil, still))[0].Key == tuned.Key {
			t.Error("the key does not cover the starting weights")
		}
	}
	if text := reloaded(t, tuned, nil).String(); !strings.HasPrefix(text, "An FNO") {
		t.Errorf("a finetuned FNO is saved as %q", text)
	}
	_, err := Jobs(t.Context(), b, target, model, nil, Settings{Seed: 5})
	refuses(t, err, "not pretrained with seed 5")
	_, err = Jobs(t.Context(), b, prepared(masked(2, 1)), model, nil, still)
	refuses(t, err, "other parameters")
	_, err = Pretrained(body, body)
	refuses(t, err, "share a seed")
}

func TestNoMaskOrTaskIsLostInSilence(t *testing.T) {
	notes := func(data field.Trajectories, m surrogate.Model) []string {
		return must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), m, nil, brisk))[0].Notes()
	}
	if len(notes(masked(2, 1), line)) != 1 || notes(masked(2, 1), readsMask) != nil || notes(steady(2, 1, 1), line) != nil {
		t.Error("only a model that ignores obstacles should have a note")
	}

	tasks := must(field.JoinTasks(masked(1, 1), masked(2, 2)))
	_, err := field.JoinTasks(masked(1, 3), tasks)
	refuses(t, err, "set 1 has several tasks")

	must(diagnose.Rollout(t.Context(), func(_ context.Context, states []field.Field, _ map[string][]float64) (next []field.Field, _ error) {
		for i, state := range states {
			if next = append(next, state.Scale(2)); state.Task != tasks.Task(i) || !slices.Equal(state.Mask, tasks.Mask(i)) {
				t.Errorf("state %d of a rollout has task %d and the mask %v", i, state.Task, state.Mask)
			}
		}
		return next, nil
	}, tasks))
}

func TestTheKeyCoversTheStepThatScalesASupportSet(t *testing.T) {
	slower := steady(2, 1, 1)
	slower.Times = []float64{0, 1, 2, 3, 4}
	sameKey := func(m surrogate.Model) bool {
		job := func(data field.Trajectories) Job {
			return must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), m, nil, brisk))[0]
		}
		return job(slower).Key == job(steady(2, 1, 1)).Key
	}
	if !sameKey(line) || sameKey(readsSupport) {
		t.Error("other times should retrain a model that reads a support set, and no other")
	}
}
