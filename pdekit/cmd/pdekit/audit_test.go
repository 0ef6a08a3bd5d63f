package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
)

// audited names the keys that outside scripts rely on.
type audited struct {
	Verdict       string
	NonRedundancy *float64 `json:"non_redundancy"`
	Coefficients  map[string]float64
}

// waveFile writes sin(x − 2t + phase) for several phases, on the grid.
func waveFile(t *testing.T, grid field.Grid, dt float64) string {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	t.Setenv("PDEKIT_SCALE", "smoke")
	data := field.NewTrajectories(grid, []float64{0, dt, 2 * dt, 3 * dt, 4 * dt}, 7)
	for i := range data.Len() {
		for j, time := range data.Times {
			copy(data.At(i, j).Values, grid.Sample(func(x float64) float64 { return math.Sin(x - 2*time + float64(i)) }).Values)
		}
	}
	path := filepath.Join(t.TempDir(), "wave.npz")
	if err := datasets.WriteNPZ(path, data); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAudit(t *testing.T) {
	wave, figure := waveFile(t, field.Circle(16), 0.05), filepath.Join(t.TempDir(), "why.svg")
	got := resultOf[audited](t, "audit", wave, "--equation", "u_t = -c*u_x", "--coef", "c=1", "--figure", figure)
	if got.Verdict != "mismatch" || math.Abs(got.Coefficients["c"]-2) > 1e-3 || *got.NonRedundancy > 1e-9 {
		t.Errorf("got %+v", got)
	}
	if svg, err := os.ReadFile(figure); err != nil || !strings.Contains(string(svg), "<svg") {
		t.Errorf("there is no figure: %v", err)
	}
	if got := resultOf[audited](t, "audit", wave, "--equation", "u_t = -2*u_x"); got.Verdict != "valid" || got.Coefficients == nil {
		t.Errorf("got %+v", got)
	}
}

func TestCompareLeadsWithTheAuditAndSavesAModelThatPredicts(t *testing.T) {
	wave, model, out := waveFile(t, field.Circle(16), 0.4), filepath.Join(t.TempDir(), "winner.model"), filepath.Join(t.TempDir(), "out.npz")
	type withAudit struct {
		compared
		Residual, Summary string
		Audit             audited
	}
	args := []string{"compare", wave, "--equation", "u_t = -2*u_x", "--set", "seeds=1", "--set", "updates=2500", "--set", "arms=physics,rescaled"}
	got := resultOf[withAudit](t, append(args, "--save", model)...)
	if got.Verdict != "coarse-step: incomplete" || got.Audit.Verdict != "coarse-step" || got.Residual != "solver-consistent" || !strings.HasPrefix(got.Summary, "The audit") {
		t.Errorf("got %+v", got)
	}
	noisy := resultOf[withAudit](t, append(args, "--set", "noise=1")...)
	if noisy.Reused != 0 || noisy.Arms["rescaled"].Error < 2*noisy.Arms["physics"].Error {
		t.Errorf("noisy labels should hold the control back, and not the residual: %+v", noisy)
	}

	if err := os.Remove(wave); err != nil {
		t.Fatal(err)
	}
	type predicted struct {
		Distance float64
		Steps    int
	}
	finer := waveFile(t, field.Circle(40), 0.8)
	if got := resultOf[predicted](t, "predict", model, finer, "--out", out); got.Steps != 8 || !(got.Distance > 0 && got.Distance < 0.3) {
		t.Errorf("got %+v", got)
	}
	if file, err := datasets.Open(out, datasets.Options{}); err != nil || file.Grid.N != 40 || len(file.Times) != 9 || file.Len() != 7 {
		t.Errorf("got %v, %v", file, err)
	}

	longer := waveFile(t, field.Grid{N: 32, Period: 4 * math.Pi}, 0.4)
	for says, args := range map[string][]string{
		"would overwrite the input": {"compare", finer, "--equation", "u_t = -2*u_x", "--save", finer},
		"folder that exists":        {"compare", finer, "--equation", "u_t = -2*u_x", "--save", filepath.Join(out+".missing", "m")},
		"share of u's deviation":    {"compare", finer, "--equation", "u_t = -2*u_x", "--set", "noise=-1"},
		"not a saved pdekit model":  {"predict", finer, model, "--out", out},
		"period of 6.2831853":       {"predict", model, longer, "--out", out},
		"take fewer steps":          {"predict", model, finer, "--out", out, "--steps", "2000000000"},
		"give at least 1":           {"predict", model, finer, "--out", out, "--steps", "0"},
	} {
		if got := outcomeOf(t.Context(), args...); got.code == 0 || got.stdout != "" || !strings.Contains(got.stderr, says) {
			t.Errorf("%q: got %+v, want %q", args, got, says)
		}
	}
}
