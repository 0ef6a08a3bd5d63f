package main

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
)

// resultOf runs a command that must succeed, and decodes its JSON.
func resultOf[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	got := outcomeOf(t.Context(), append(args, "--json")...)
	if err := json.Unmarshal([]byte(got.stdout), &result); got.code != 0 || err != nil {
		t.Fatalf("%q: got %+v, %v", args, got, err)
	}
	return result
}

// compared and ran name the keys that outside scripts rely on, apart from the types that write them.
type compared struct {
	Verdict string
	Arms    map[string]struct {
		Error, Rollout float64
		Errors         []float64
	}
	Ratios          map[string]struct{ Value, Low, High *float64 }
	Trained, Reused int
}

type ran struct {
	Rows []struct {
		Family, Arm    string
		Density, Error float64
		Seed           int
	}
	Trained, Reused, Updates int
}

const burgersText = "u_t = -u*u_x + 0.02*u_xx"

// burgersFiles writes two small sets of trajectories, and gives the test an empty store.
func burgersFiles(t *testing.T) (train, test string) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	t.Setenv("PDEKIT_SCALE", "smoke")
	r := datasets.Headline
	r.Grid, r.Train, r.Test, r.Snapshots = field.Circle(33), 7, 2, 5
	data, err := datasets.Generate(t.Context(), datasets.Burgers.Equation(), r)
	train, test = filepath.Join(t.TempDir(), "train.npz"), filepath.Join(t.TempDir(), "test.npz")
	if err != nil || datasets.WriteNPZ(train, data.Train) != nil || datasets.WriteNPZ(test, data.Test) != nil {
		t.Fatal("cannot write the files", err)
	}
	return train, test
}

func TestCompare(t *testing.T) {
	train, test := burgersFiles(t)
	args := []string{"compare", train, "--equation", burgersText, "--test", test, "--set", "seeds=3"}
	first, second := resultOf[compared](t, args...), resultOf[compared](t, args...)
	physics := first.Arms["physics"]
	if first.Verdict == "" || first.Trained != 30 || second.Reused != 30 || !slices.Equal(physics.Errors, second.Arms["physics"].Errors) {
		t.Fatalf("got %+v, then %+v", first, second)
	}
	for _, name := range []string{"generic", "rescaled"} {
		arm, ratio := first.Arms[name], first.Ratios[name]
		want := stat.GeometricMean(arm.Errors, nil) / stat.GeometricMean(physics.Errors, nil)
		if math.Abs(*ratio.Value-want) > 1e-12 || *ratio.Low > want || *ratio.High < want || arm.Error != stat.Mean(arm.Errors, nil) || arm.Rollout < arm.Error {
			t.Errorf("%s: got %+v and a ratio of %g, want %g", name, arm, *ratio.Value, want)
		}
	}
	alone := resultOf[compared](t, "compare", train, "--equation", burgersText, "--set", "seeds=1", "--set", "epochs=2", "--set", "arms=Physics, generic")
	if alone.Verdict != "valid: incomplete" || alone.Ratios["generic"].Value == nil || alone.Ratios["generic"].Low != nil {
		t.Errorf("got %+v", alone)
	}
}

func TestRunHeadline(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	if list := resultOf[struct{ Experiments []string }](t, "run"); !slices.Contains(list.Experiments, "headline") {
		t.Errorf("got %+v", list)
	}
	args := []string{"run", "headline", "--scale", "smoke", "--set", "family=KdV,heat,kdv", "--set", "density=0.5"}
	first, second := resultOf[ran](t, args...), resultOf[ran](t, args...)
	if len(first.Rows) != 2*3*2 || first.Trained != 40 || first.Updates != 40*39 || second.Reused != 40 || second.Updates != 0 || !slices.Equal(first.Rows, second.Rows) {
		t.Fatalf("got %+v, then %+v", first, second)
	}
	if row := first.Rows[1]; row.Family != "kdv" || row.Density != 0.5 || row.Arm != "physics" || row.Seed != 1 || !(row.Error > 0) {
		t.Errorf("got %+v", row)
	}
}

func TestBench(t *testing.T) {
	for _, job := range []string{"train", "solve"} {
		if got := resultOf[struct{ MS float64 }](t, "bench", job, "--width", "2", "--grid", "9", "--batch", "2", "--seconds", "0.01", "--per-core"); !(got.MS > 0) {
			t.Errorf("%s: got %+v", job, got)
		}
	}
}

func TestStudyRefusals(t *testing.T) {
	train, _ := burgersFiles(t)
	compare := func(more ...string) []string {
		return append([]string{"compare", train, "--equation", burgersText}, more...)
	}
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"run", "headlines"}, exitUsage, "the experiments are headline"},
		{[]string{"run", "headline", "--scale", "big"}, exitUsage, "smoke, quick or paper"},
		{[]string{"run", "headline", "--set", "family=navier"}, exitUsage, "allencahn"},
		{[]string{"run", "headline", "--set", "density=0"}, exitUsage, "above 0"},
		{[]string{"run", "headline", "--set", "density=0.001"}, exitFailure, "observes none"},
		{[]string{"run", "headline", "--set", "seed=3"}, exitUsage, "seeds"},
		{[]string{"bench", "boost", "--rows", "1"}, exitUsage, "--rows must be"},
		{[]string{"bench", "train", "--width", "0"}, exitUsage, "at least 1"},
		{compare("--set", "seeds=2", "--set", "seeds=3"), exitUsage, "twice"},
		{compare("--set", "epochs=2", "--set", "updates=3"), exitUsage, "not both"},
		{compare("--set", "arms=magic"), exitUsage, "rescaled"},
		{compare("--set", "width=10000"), exitFailure, "narrower"},
		{compare("--test", train), exitFailure, "repeats training"},
	} {
		if got := outcomeOf(t.Context(), c.args...); got.code != c.code || got.stdout != "" || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%q: got %+v, want exit %d and a message with %q", c.args, got, c.code, c.says)
		}
	}
}
