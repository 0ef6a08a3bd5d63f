package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func TestEachModelIsComparedSavedAndRolledOut(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	dir, r := t.TempDir(), datasets.Headline
	r.Grid, r.Train, r.Test, r.Snapshots = field.Circle(32), 5, 2, 5
	data := must.M1(datasets.Generate(t.Context(), datasets.Burgers.Equation(), r))
	written := func(name string, trajectories field.Trajectories) string {
		must.M(datasets.Write(filepath.Join(dir, name), trajectories))
		return filepath.Join(dir, name)
	}
	train, test, out := written("train.npz", data.Train), written("test.npz", data.Test), filepath.Join(dir, "out.npz")
	compare := func(name string, more ...string) []string {
		return append([]string{"compare", train, "--equation", burgersText, "--scale", "smoke", "--set", "seeds=1", "--set", "arms=rescaled", "--set", "model=" + name}, more...)
	}
	predict := func(name, file string, more ...string) []string {
		return append([]string{"predict", filepath.Join(dir, name), file, "--out", out}, more...)
	}
	for i, name := range surrogate.Names {
		got := resultOf[struct{ Model string }](t, compare(strings.ToUpper(name), "--save", filepath.Join(dir, name))...)
		model, args := must.M1(fit.Load(t.Context(), filepath.Join(dir, name))), predict(name, test)
		if title := []string{"An FNO", "A U-Net", "A CNN", "A FiLM", "A Transformer"}[i]; got.Model != name || !strings.HasPrefix(model.String(), title) {
			t.Errorf("%s: compare named %q, and saved: %v", name, got.Model, model)
		}
		if model.ReadsSupport() {
			model, args = must.M1(model.Given(data.Train)), append(args, "--support", train)
		}
		resultOf[struct{}](t, args...)
		want := must.M1(model.Rollout(t.Context(), data.Test.Starts(), 0, 4))
		if !slices.Equal(must.M1(datasets.Open(out, datasets.Options{})).Values, want.Values) {
			t.Errorf("%s: predict wrote another rollout than the library's", name)
		}
	}

	// A trajectory's past may support its future.
	past, future := written("past.npz", data.Test.Window(0, 3)), written("future.npz", data.Test.Window(2, 5))
	resultOf[struct{}](t, predict("film", future, "--support", past)...)
	coarse := written("coarse.npz", data.Train.Map(func(u field.Field) field.Field { return u.Resample(field.Circle(16)) }))
	tasked := func(name string, trajectories field.Trajectories, tasks ...int) string {
		trajectories.Tasks = tasks
		return written(name, trajectories)
	}
	lopsided, mixed := tasked("lopsided.npz", data.Train, 3, 3, 3, 3, 7), tasked("mixed.npz", data.Test, 3, 5)
	unseen := compare("film")
	unseen[1] = lopsided
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{compare("resnet"), exitUsage, "the models are fno, unet"},
		{compare("cnn", "--equation", "u_t = 0.02*u_xx + sin(x)"), exitUsage, "use fno or unet"},
		{unseen, exitFailure, "no training trajectory has task 7"},
		{predict("film", mixed, "--support", lopsided), exitFailure, "of task 5, only of [3 7]"},
		{predict("film", mixed, "--support", train), 0, "names no tasks"},
		{predict("film", test), exitUsage, "give --support"},
		{predict("cnn", test, "--support", train), exitUsage, "leave out --support"},
		{predict("film", test, "--support", test), exitFailure, "shown its answer"},
		{predict("film", test, "--support", future, "--snapshots", "::4"), exitFailure, "shown its answer"},
		{predict("film", test, "--support", coarse), exitFailure, "give it the model's"},
		{predict("film", test, "--support", out), exitFailure, "overwrite"},
	} {
		if got := outcomeOf(t.Context(), c.args...); got.code != c.code || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%q: got %+v, want exit %d and a message with %q", c.args, got, c.code, c.says)
		}
	}
}
