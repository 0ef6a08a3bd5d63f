package paper_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// Heat's waves do not mix, so the same initial function has the same solution on any grid that holds it.
func TestResolveStartsFromTheSameFunctions(t *testing.T) {
	e := paper.ResolutionAt(study.Smoke)
	e.Points = 16
	q, err := e.Question(t.Context(), datasets.Heat)
	if err != nil {
		t.Fatal(err)
	}
	fine, err := paper.Resolve(t.Context(), datasets.Heat, q.Data.Test, 48)
	if err != nil {
		t.Fatal(err)
	}
	for i := range fine.Len() {
		for x, want := range q.Data.Test.At(i, 39).Values {
			if got := fine.At(i, 39).Values[3*x]; math.Abs(got-want) > 1e-12 {
				t.Fatalf("trajectory %d ends with %g at point %d, want %g", i, got, x, want)
			}
		}
	}
}

func TestResolutionTrainsOnceAndScoresOnEachGrid(t *testing.T) {
	e := paper.ResolutionAt(study.Smoke)
	e.Points, e.Grids = 32, []int{128, 32, 64}
	r := shown(t, e.Run)
	if r.Trained != e.Seeds || len(r.Conditions) != 3 {
		t.Fatalf("%d runs gave %d conditions", r.Trained, len(r.Conditions))
	}
	q, _ := e.Question(t.Context(), datasets.Burgers)
	for i, points := range []int{32, 64, 128} {
		truth, _ := paper.Resolve(t.Context(), datasets.Burgers, q.Data.Test, points)
		run := r.Conditions[i].Arm(paper.KStepArm).Runs[1]
		model, _ := run.Model()
		want, err := diagnose.Measure(t.Context(), model.Step, truth, 0)
		if err != nil || r.Conditions[i].Points != points || math.Abs(run.Rollout/want.Rollout-1) > 1e-6 || model.Predictor().Grid() != field.Circle(32) {
			t.Errorf("on %d points the error is %g, want %g: %v", points, run.Rollout, want.Rollout, err)
		}
	}
	// Burgers' shocks need more than 32 points, and one epoch learns next to nothing.
	if gap := r.Value(datasets.Burgers, paper.TruthGap); !(0.01 < gap && gap < 0.2) || !strings.Contains(r.Summary(), "doing nothing") {
		t.Errorf("the gap is %g: %s", gap, r.Summary())
	}
}

// Heat's truth is the same on every grid, so holding it changes nothing.
func TestHoldingAnUnchangingTruthGivesTheWholeChange(t *testing.T) {
	e := paper.ResolutionAt(study.Smoke)
	e.Families, e.Points, e.Grids, e.Steps = []datasets.Family{datasets.Heat}, 16, []int{24}, 1
	r := shown(t, e.Run)
	if own, whole := r.Value(datasets.Heat, paper.OwnChange), r.Change(r.Conditions[1]).Value; whole == 1 || !(math.Abs(own-whole) <= math.Abs(whole-1)/100) {
		t.Errorf("the change is %g, and %g with the truth held", whole, own)
	}
}

func TestResolutionRefusesBadSettings(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	for says, edit := range map[string]func(*paper.Resolution){
		"give at least one":         func(r *paper.Resolution) { r.Grids = nil },
		"add another, such as 256":  func(r *paper.Resolution) { r.Grids = []int{128} },
		"4096 points, not 100000":   func(r *paper.Resolution) { r.Grids = []int{100000} },
		"4096 points, not 4":        func(r *paper.Resolution) { r.Points = 4 },
		"1 to 39 steps, not 40":     func(r *paper.Resolution) { r.Steps = 40 },
		"a family, a width and epo": func(r *paper.Resolution) { r.Families = nil },
	} {
		e := paper.ResolutionAt(study.Smoke)
		edit(&e)
		if _, err := e.Run(t.Context()); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
