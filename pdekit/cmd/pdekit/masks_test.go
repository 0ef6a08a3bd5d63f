package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
)

func TestMasksGoThroughTheCommands(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	dir, recipe := t.TempDir(), datasets.GeometryRecipe(12)
	recipe.Train, recipe.Validation, recipe.Test, recipe.Snapshots = 4, 1, 1, 4
	data, err := datasets.GenerateObstacles(t.Context(), datasets.Drift, recipe)
	if err != nil {
		t.Fatal(err)
	}
	write := func(name string, trajectories field.Trajectories) string {
		path := filepath.Join(dir, name)
		if err := datasets.Write(path, trajectories); err != nil {
			t.Fatal(err)
		}
		return path
	}
	says := func(code int, want string, args ...string) {
		t.Helper()
		if got := outcomeOf(t.Context(), args...); got.code != code || !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%s: got %+v, want %q", args[0], got, want)
		}
	}
	const eq = "--equation=u_t = -0.5*u_x - 0.3*u_y + 0.002*lap(u)"
	bare := data.Train
	bare.Masks = nil
	masked, unmasked, model, out := write("masked.npz", data.Train), write("bare.npz", bare), filepath.Join(dir, "a.model"), filepath.Join(dir, "out.csv")

	if result, written := solved(t, masked, eq, "--step", "0.004"); *result.Distance > 1e-12 || !slices.Equal(written.Masks, data.Train.Masks) {
		t.Errorf("the solution is %g from the file, or has other masks", *result.Distance)
	}
	says(1, "the largest stable one is", "solve", masked, eq, "--step", "1", "--out", out)
	says(1, "only with no obstacles", "solve", masked, "--equation", "u_t = -u*u_x", "--out", out)
	says(0, "The data has obstacles", "audit", masked, eq)

	quickly := []string{eq, "--scale", "smoke", "--set", "updates=2", "--set", "seeds=1", "--save", model}
	says(0, "The data has obstacles", append([]string{"compare", masked, "--set", "arms=physics"}, quickly...)...)
	says(0, "Wrote 3 steps", "predict", model, masked, "--out", out)
	if predicted, err := datasets.Open(out, datasets.Options{Periodic: true}); err != nil || !slices.Equal(predicted.Masks, data.Train.Masks) {
		t.Errorf("the prediction has other masks: %v", err)
	}
	says(1, "trained with obstacles", "predict", model, unmasked, "--out", out)
	says(0, "Saved", append([]string{"compare", unmasked, "--set", "arms=generic"}, quickly...)...)
	says(0, "reads no mask", "predict", model, masked, "--out", out)
}
