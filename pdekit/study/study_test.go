package study_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	burgers  = equation.MustParse("u_t = -u*u_x + 0.1*u_xx")
	tiny     = surrogate.FNO{Width: 4, Modes: 6, Depth: 1}
	protocol = study.Protocol{Seeds: 2, Training: fit.Settings{Updates: 60, Batch: 8, Rate: 0.01}}
)

func smallRecipe() datasets.Recipe {
	r := datasets.Headline
	r.Grid, r.Train, r.Validation, r.Test, r.Snapshots, r.Dt = field.Circle(48), 6, 2, 2, 6, 0.05
	return r
}

func splits() datasets.Splits {
	return must(datasets.Generate(context.Background(), burgers, smallRecipe()))
}

// compare runs the standard comparison in an empty store.
func compare(t *testing.T, data datasets.Splits, eq equation.Equation) study.Result {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	return must(protocol.Compare(t.Context(), data, tiny, must(study.Arms(eq))...))
}

func allErrors(r study.Result) (errors []float64) {
	for _, arm := range r.Arms {
		errors = append(append(errors, arm.Errors()...), arm.Rollout())
	}
	return append(errors, r.References[0].OneStep, r.References[1].OneStep)
}

// In units where u is a·u + shift, x is b·x and t is c·t, the data and the equation change and nothing else may.
func TestUnitsDoNotMatter(t *testing.T) {
	general := equation.MustParse("u_t = -k*(u - s)*u_x + nu*u_xx")
	want := compare(t, splits(), general.With("k", 1).With("s", 0).With("nu", 0.1))
	for _, units := range []struct{ a, shift, b, c, tolerance float64 }{
		{1024, 0, 0.125, 4, 0}, {math.Ldexp(1, -80), 0, math.Ldexp(1, 40), math.Ldexp(1, -30), 0}, {3.7e5, 0, 1e-3, 60, 1e-3}, {0.3, 273.15, 7, 1, 1e-3},
	} {
		data := splits()
		for _, part := range []*field.Trajectories{&data.Train, &data.Validation, &data.Test} {
			floats.Scale(units.a, part.Values)
			floats.AddConst(units.shift, part.Values)
			part.Times, part.Grid.Period = floats.ScaleTo(slices.Clone(part.Times), units.c, part.Times), units.b*part.Grid.Period
		}
		eq := general.With("k", units.b/units.a/units.c).With("s", units.shift).With("nu", 0.1*units.b*units.b/units.c)
		got := compare(t, data, eq)
		same := func(a, b float64) bool { return math.Abs(a-b) <= units.tolerance*b }
		if got.Verdict() != want.Verdict() || !slices.EqualFunc(allErrors(got), allErrors(want), same) {
			t.Errorf("%+v: got %v, want %v", units, allErrors(got), allErrors(want))
		}
	}
}

func TestValidationDataChoosesAndTestDataDoesNot(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	arm := study.Arm{Name: "rates", Configs: []study.Config{{Rate: 1e-9}, {Rate: 0.01}}}
	// Run backwards, a split favours the model that has learnt nothing.
	reverse := func(t field.Trajectories) {
		slices.Reverse(t.Values)
		for snapshot := range slices.Chunk(t.Values, t.Grid.N) {
			slices.Reverse(snapshot)
		}
	}
	badTest, badValidation := splits(), splits()
	reverse(badTest.Test)
	reverse(badValidation.Validation)
	for want, data := range map[float64]datasets.Splits{0.01: badTest, 1e-9: badValidation} {
		for _, run := range must(protocol.Compare(t.Context(), data, tiny, arm)).Arms[0].Runs {
			if run.Config.Rate != want {
				t.Errorf("chose %v, want rate %g", run.Config, want)
			}
		}
	}
}

func TestAStoredModelGivesItsRecordedError(t *testing.T) {
	data := splits()
	r := compare(t, data, burgers)
	run, level := r.Arm(study.PhysicsArm).Runs[1], floats.Sum(data.Train.Values)/float64(len(data.Train.Values))
	if got := must(diagnose.OneStep(t.Context(), must(run.Model()).Step, data.Test, level)); math.Abs(got-run.OneStep) > 1e-12*got || got > r.References[0].OneStep {
		t.Errorf("got %g, recorded %g, and doing nothing gives %g", got, run.OneStep, r.References[0].OneStep)
	}
	again := must(protocol.Compare(t.Context(), data, tiny, must(study.Arms(burgers))...))
	edited := must(protocol.Compare(t.Context(), data, tiny, must(study.Arms(equation.MustParse("u_t = -u*u_x + 0.11*u_xx")))...))
	if r.Trained != 20 || again.Trained != 0 || !slices.Equal(allErrors(r), allErrors(again)) || edited.Trained != 6 {
		t.Errorf("trained %d, then %d, then %d for a new equation", r.Trained, again.Trained, edited.Trained)
	}
}

func TestAWrongEquationHurts(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	p := protocol
	p.Seeds, p.Training.Updates = 3, 200
	r := must(p.Compare(t.Context(), splits(), tiny, must(study.Arms(equation.MustParse("u_t = u*u_x - u")))...))
	if r.Verdict() != study.Hurts || !strings.HasPrefix(r.Summary(), "The audit's verdict is mismatch") {
		t.Errorf("got %s", r)
	}
}

func TestDivergedRunsAreReported(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	generic := study.Arm{Name: study.GenericArm, Configs: []study.Config{{Rate: 1e30}, {}}}
	r := must(protocol.Compare(t.Context(), splits(), tiny, study.Residual(burgers, 0.1), generic, study.Rescaled()))
	if r.Verdict() == study.Diverged || !strings.Contains(r.Summary(), "generic arm, 2 of 4 runs diverged") || len(r.Arm(study.RescaledArm).Configs) != 1 {
		t.Errorf("got %s", r)
	}
	generic.Configs = generic.Configs[:1]
	r = must(protocol.Compare(t.Context(), splits(), tiny, study.Residual(burgers, 0.1), generic, study.Rescaled()))
	if _, err := r.Figure().SVG(); r.Verdict() != study.Diverged || !math.IsInf(r.Arm(study.GenericArm).OneStep(), 1) || err != nil {
		t.Errorf("got %s, %v", r, err)
	}
}

func TestEveryArmTunesTheProtocolsRates(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	p := study.Paper.Protocol(splits())
	p.Seeds, p.Training.Updates = 1, 1
	r := must(p.Compare(t.Context(), splits(), tiny, append(must(study.Arms(burgers)), study.Arm{Name: "own rate", Configs: []study.Config{{Rate: 0.1}}})...))
	if _, err := r.Figure().SVG(); r.Trained != 31 || r.Arm("own rate").Runs[0].Config.Rate != 0.1 || len(r.Arm(study.GenericArm).Configs) != 12 || r.Verdict() != study.Inconclusive || err != nil {
		t.Errorf("got %s, %v", r, err)
	}
}

func result(physics, generic, rescaled []float64) (r study.Result) {
	for i, errors := range [][]float64{physics, generic, rescaled} {
		arm := study.ArmResult{Name: study.StandardArms[i]}
		for _, e := range errors {
			arm.Runs = append(arm.Runs, study.Run{OneStep: e})
		}
		if errors != nil {
			r.Arms = append(r.Arms, arm)
		}
	}
	return r
}

func TestVerdicts(t *testing.T) {
	base, worse, better, unclear := []float64{1, 2, 4}, []float64{2, 4.1, 7.9}, []float64{0.5, 1.02, 1.98}, []float64{0.9, 4, 9}
	for _, c := range []struct {
		generic, rescaled []float64
		want              study.Verdict
	}{
		{worse, worse, study.Helps}, {worse, unclear, study.NoBetterThanRescaling}, {worse, better, study.NoBetterThanRescaling},
		{better, worse, study.Hurts}, {unclear, better, study.Hurts}, {unclear, worse, study.Inconclusive}, {base, base, study.Inconclusive},
		{worse, nil, study.Incomplete}, {worse, []float64{9, math.Inf(1), 9}, study.Diverged},
	} {
		if got := result(base, c.generic, c.rescaled).Verdict(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnExtraArmDoesNotChangeTheVerdict(t *testing.T) {
	r := result([]float64{1, 2, 4}, []float64{2, 4.1, 7.9}, []float64{2, 4.1, 7.9})
	for _, errors := range [][]float64{{0.1, 0.21, 0.39}, {1, math.Inf(1), 1}} {
		extra := result(errors, nil, nil).Arms[0]
		extra.Name = fmt.Sprint("extra ", len(r.Arms))
		if r.Arms = append(r.Arms, extra); r.Verdict() != study.Helps {
			t.Errorf("got %s", r.Summary())
		}
	}
}

func TestUnfairQuestionsAreRefused(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	for want, change := range map[string]func(*study.Question){
		"repeats training":   func(q *study.Question) { q.Data.Test = q.Data.Train },
		"repeats validation": func(q *study.Question) { q.Data.Test = q.Data.Validation },
		"one grid":           func(q *study.Question) { q.Data.Validation.Grid.Period = 1 },
		"two arms are named": func(q *study.Question) { q.Arms = append(q.Arms, study.Generic()) },
		"nothing to compare": func(q *study.Question) { q.Arms = nil },
		"1 to 1000 seeds":    func(q *study.Question) { q.Seeds = 0 },
		"above 0":            func(q *study.Question) { q.Arms = []study.Arm{study.Residual(burgers, 0, 1)} },
	} {
		q := study.Question{Data: splits(), Model: tiny, Arms: []study.Arm{study.Generic()}, Protocol: protocol}
		change(&q)
		if _, err := study.Answer(t.Context(), q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTrainGivesTheRunThatAComparisonWould(t *testing.T) {
	run := compare(t, splits(), burgers).Arm(study.PhysicsArm).Runs[0]
	settings := protocol.Training
	settings.Weight = run.Config.Weight
	m := must(study.Train(t.Context(), splits(), tiny, study.Residual(burgers).Penalty, settings))
	if _, err := m.Figure().SVG(); m.Reused != 1 || !slices.Equal(m.Weights, must(run.Model()).Weights) || len(m.Validation.ByStep) != 5 || err != nil {
		t.Errorf("got %s, %v", m, err)
	}
}

func ExampleResult_Summary() {
	fmt.Println(result([]float64{1, 2, 4}, []float64{3, 6.3, 11}, []float64{1.1, 1.9, 4}).Summary())
	// Output:
	// The residual beats the generic arm but not the rescaled control, so its gain cannot be credited to the equation.
	// The generic arm's error is 2.96 times the physics arm's (95% interval 2.50 to 3.51).
	// The rescaled arm's error is 1.01 times the physics arm's (95% interval 0.84 to 1.22).
}
