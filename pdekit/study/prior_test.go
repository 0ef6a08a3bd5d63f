package study_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/study"
)

func massTimes(factor float64) objective.Loss {
	return objective.Penalty(func(input, prediction *graph.Node) *graph.Node {
		return graph.MulScalar(objective.SpaceMean(graph.Sub(prediction, input)), factor)
	})
}

func withPrior(t *testing.T, p study.Protocol, data datasets.Splits, arms ...study.Arm) study.Result {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	return must(p.Compare(t.Context(), data, tiny, append(arms, study.Generic(), study.Rescaled())...))
}

func TestATruePriorThatSaysMuchHelps(t *testing.T) {
	// With few labels, the equation itself is such a prior.
	p := protocol
	p.Seeds, p.Training.Updates, p.Training.Density = 4, 300, 0.03
	r := withPrior(t, p, splits(), study.Prior("Burgers", objective.CrankNicolson(burgers)))
	if r.Verdict() != study.Helps || r.Audit != nil || !strings.Contains(r.Summary(), `data obeys the prior "Burgers"`) || !strings.Contains(r.Summary(), `The prior "Burgers" helps`) {
		t.Errorf("got %s", r)
	}
}

func TestAFalsePriorHurtsAndLeavesTheOtherVerdictsAlone(t *testing.T) {
	p := protocol
	p.Seeds, p.Training.Updates = 3, 200
	still := objective.Penalty(func(input, prediction *graph.Node) *graph.Node { return graph.Sub(prediction, input) })
	r := withPrior(t, p, splits(), study.Prior("stillness", still, 0.1, 1), study.Residual(burgers, 0.1))
	if _, err := r.Figure().SVG(); err != nil || r.VerdictOn("stillness") != study.Hurts || !strings.Contains(r.Summary(), `does not obey the prior "stillness"`) {
		t.Errorf("got %s, %v", r, err)
	}
	// Staying still is out by exactly one step.
	if breach := r.Arm("stillness").Prior.Breach; math.Abs(breach-1) > 1e-3 {
		t.Errorf("the breach is %g, want 1", breach)
	}
	if !slices.Equal(r.Subjects(), []string{"physics", "stillness"}) || !slices.Equal(r.Baselines(), []string{"generic", "rescaled"}) || r.Verdict() != r.VerdictOn("physics") {
		t.Errorf("the subjects are %v and the baselines %v", r.Subjects(), r.Baselines())
	}
}

func TestAPriorsSizeAndUnitsDoNotMatter(t *testing.T) {
	want := withPrior(t, protocol, splits(), study.Prior("mass", massTimes(1))).Arm("mass")
	larger := splits()
	for _, part := range []field.Trajectories{larger.Train, larger.Validation, larger.Test} {
		floats.Scale(4096, part.Values)
	}
	for _, got := range []study.Result{
		withPrior(t, protocol, splits(), study.Prior("mass", massTimes(1.0/1024))), withPrior(t, protocol, larger, study.Prior("mass", massTimes(1))),
	} {
		if !floats.EqualApprox(got.Arm("mass").Errors(), want.Errors(), 1e-7) || len(want.Configs) != 3*len(got.Arm(study.RescaledArm).Configs) {
			t.Errorf("got %v, want %v", got.Arm("mass").Errors(), want.Errors())
		}
	}
}

func TestAPriorThatNeverActsIsItsControl(t *testing.T) {
	r := withPrior(t, protocol, splits(), study.Prior("bounds", objective.Bounds(-5, math.Inf(1)), 0.25))
	for seed, run := range r.Arm("bounds").Runs {
		if control := r.Arm(study.RescaledArm).Runs[seed].Validation; !floats.EqualApprox(run.Validation, control, 1e-6) {
			t.Errorf("got %v, and the control has %v", run.Validation, control)
		}
	}
	if verdict := r.Verdict(); verdict == study.Hurts || verdict == study.Helps {
		t.Errorf("it %s: %s", verdict, r.Summary())
	}
}

func TestReadyMadePriorsHoldWhereTheyShould(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	p := study.Protocol{Seeds: 1, Training: fit.Settings{Updates: 1}}
	priors := []study.Arm{
		study.Prior("mass", objective.Mass, 1), study.Prior("energy", objective.Energy, 1), study.Prior("dissipation", objective.Dissipation, 1),
		study.Prior("bounds", objective.Bounds(-1.01, 1.01), 1), study.Prior("positive", objective.Bounds(0, math.Inf(1)), 1),
	}
	for _, c := range []struct {
		text  string
		grid  field.Grid
		holds []bool
	}{
		{"u_t = -u*u_x + 0.1*u_xx", field.Circle(24), []bool{true, false, true, true, false}},
		{"u_t = 0.01*u_xx + u", field.Circle(24), []bool{true, false, false, false, false}},
		{"u_t = -u^2", field.Circle(24), []bool{false, false, false, false, false}},
		{"u_t = 0.1*(u_xx + u_yy)", field.Torus(12, 10), []bool{true, false, true, true, false}},
		{"u_t = -u_x", field.Circle(256), []bool{true, true, true, true, false}},
	} {
		recipe := smallRecipe()
		recipe.Grid = c.grid
		r := must(p.Compare(t.Context(), must(datasets.Generate(t.Context(), equation.MustParse(c.text), recipe)), tiny, priors...))
		for i, arm := range r.Arms {
			if arm.Prior.Breach < 0.02 != c.holds[i] || arm.Diverged() > 0 {
				t.Errorf("%s breaks %s by %g, and %d runs diverged", c.text, arm.Name, arm.Prior.Breach, arm.Diverged())
			}
		}
	}
}

func TestUnfairPriorsAreRefused(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	for want, arm := range map[string]study.Arm{
		"reads the target":   study.Prior("labels", objective.Data),
		"raises the penalty": study.Prior("input", objective.Penalty(func(input, _ *graph.Node) *graph.Node { return input })),
		"not finite":         study.Prior("log", objective.Penalty(func(_, prediction *graph.Node) *graph.Node { return graph.Log(prediction) })),
		"for each member":    study.Prior("field", func(s objective.Step) *graph.Node { return s.Prediction }),
		"a name other than":  study.Prior(study.GenericArm, objective.Mass),
		"needs a penalty":    study.Prior("none", nil),
	} {
		if _, err := protocol.Compare(t.Context(), splits(), tiny, arm); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
