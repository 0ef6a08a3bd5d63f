package study_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func TestTheAuditPicksTheResidual(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	eq, recipe := equation.MustParse("u_t = -u_x"), smallRecipe()
	recipe.Dt = 0.8
	data := must(datasets.Generate(t.Context(), eq, recipe))
	p := study.Protocol{Seeds: 1, Training: fit.Settings{Updates: 300, Batch: 8, Rate: 0.02}}
	physics := func(p study.Protocol, arm study.Arm) study.Result {
		return must(p.Compare(t.Context(), data, tiny, arm))
	}
	picked, solver, forced := physics(p, study.Residual(eq, 10)), physics(p, study.SolverResidual(eq, 10)), physics(p, study.CrankNicolsonResidual(eq, 10))
	if !strings.HasPrefix(picked.Summary(), "The audit's verdict is coarse-step") || picked.Arms[0].Residual != study.SolverConsistent || solver.Reused != 1 {
		t.Errorf("got %s", picked)
	}
	if forced.Arms[0].Residual != study.CrankNicolson || forced.Arms[0].OneStep() < 3*picked.Arms[0].OneStep() {
		t.Errorf("Crank–Nicolson gives\n%s\nand the valid residual\n%s", forced, picked)
	}
	p.Training.Updates = 1
	asGiven, twoSteps := p, p
	asGiven.DataUnits, twoSteps.Training.Steps = true, 2
	if r := physics(asGiven, study.Residual(eq, 1)); r.Audit != nil || r.Arms[0].Residual != study.CrankNicolson {
		t.Errorf("the papers' protocol was audited: %s", r)
	}
	if r := physics(twoSteps, study.Residual(eq, 1)); !strings.Contains(r.Summary(), "trains on the Crank–Nicolson residual") {
		t.Errorf("got %s", r)
	}
}

func TestNeitherTheAuditNorTheWinnerSeesTestData(t *testing.T) {
	clean, spoiled := splits(), splits()
	slices.Reverse(spoiled.Test.Values)
	want, got := compare(t, clean, burgers), compare(t, spoiled, burgers)
	if got.Audit.Verdict != diagnose.Valid || got.Audit.String() != want.Audit.String() || must(got.Winner()).String() != must(want.Winner()).String() {
		t.Errorf("got\n%v\n%v\nwant\n%v\n%v", got.Audit, must(got.Winner()), want.Audit, must(want.Winner()))
	}
}

func TestTheSavedWinnerGivesItsRecordedError(t *testing.T) {
	plane := smallRecipe()
	plane.Grid, plane.Modes = field.Torus(24, 20), 2
	swirl := equation.MustParse("u_t = -u*u_x - 0.5*u_y + 0.1*(u_xx + u_yy)")
	for eq, data := range map[*equation.Equation]datasets.Splits{&burgers: splits(), &swirl: must(datasets.Generate(t.Context(), swirl, plane))} {
		r := compare(t, data, *eq)
		winner, path := must(r.Winner()), filepath.Join(t.TempDir(), "winner.model")
		if err := must(winner.Model()).Save(t.Context(), path); err != nil {
			t.Fatal(err)
		}
		m, level := must(fit.Load(t.Context(), path)), floats.Sum(data.Train.Values)/float64(len(data.Train.Values))
		test, validation := must(diagnose.Measure(t.Context(), m.Step, data.Test, level)), must(diagnose.OneStep(t.Context(), m.Step, data.Validation, level))
		if math.Abs(test.OneStep/winner.OneStep-1) > 1e-12 || math.Abs(test.Rollout/winner.Rollout-1) > 1e-12 || r.Audit.Verdict != diagnose.Valid {
			t.Errorf("the file scores %+v, and the run %+v, in\n%s", test, winner.Score, r)
		}
		for _, arm := range r.Arms {
			for _, run := range arm.Runs {
				if slices.Min(run.Validation) < validation*(1-1e-12) {
					t.Errorf("%s has a validation error of %g, and the winner %g", arm.Name, slices.Min(run.Validation), validation)
				}
			}
		}
	}
}

func TestAnInterruptedStudyEndsAsAnUnbrokenOneDoes(t *testing.T) {
	want := compare(t, splits(), burgers)
	dir := t.TempDir()
	t.Setenv("PDEKIT_STORE", dir)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	// Each run builds the model anew, so this interrupts one as it starts, and any beside it on its way.
	watched := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		if len(must(filepath.Glob(filepath.Join(dir, "*", "[0-9a-f]*")))) >= 3 {
			interrupt()
		}
		return tiny.Predict(w, u)
	})
	// With a core for every run, all would have started before any was kept.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	if _, err := protocol.Compare(ctx, splits(), watched, must(study.Arms(burgers))...); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	got := must(protocol.Compare(t.Context(), splits(), tiny, must(study.Arms(burgers))...))
	if got.Reused < 3 || got.Trained == 0 || !slices.Equal(allErrors(got), allErrors(want)) {
		t.Errorf("got %s\nwant %s", got, want)
	}
	for i, arm := range got.Arms {
		for seed, run := range arm.Runs {
			unbroken := want.Arms[i].Runs[seed]
			if run.Config != unbroken.Config || !slices.Equal(must(run.Model()).Weights, must(unbroken.Model()).Weights) {
				t.Errorf("%s, seed %d: it chose %v and not %v, or has other weights", arm.Name, seed, run.Config, unbroken.Config)
			}
		}
	}
}

func TestATestSplitThatBreaksTheEquationIsPointedOut(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	eq, p := equation.Heat.With("nu", 0.1), study.Protocol{Seeds: 1, Training: fit.Settings{Updates: 1}}
	data := must(datasets.Generate(t.Context(), eq, smallRecipe()))
	for _, want := range []bool{false, true} {
		if summary := must(p.Compare(t.Context(), data, tiny, study.Residual(eq, 1))).Summary(); strings.Contains(summary, "the test split differs") != want {
			t.Error(summary)
		}
		data.Test = must(datasets.Generate(t.Context(), eq.With("nu", 1), smallRecipe())).Test
	}
	if _, err := p.Compare(t.Context(), data, tiny, study.Residual(equation.MustParse("u_t = u_xx + sin(x)"))); err == nil || !strings.Contains(err.Error(), "Positioned") {
		t.Errorf("a forced equation on a plain FNO gave %v", err)
	}
}

func TestATinyEffectIsATieAndShownToItsDigits(t *testing.T) {
	arm := func(name string, errors ...float64) (a study.ArmResult) {
		for _, e := range errors {
			a.Name, a.Runs = name, append(a.Runs, study.Run{OneStep: e})
		}
		return a
	}
	r := study.Result{Arms: []study.ArmResult{arm(study.PhysicsArm, 1, 1), arm(study.GenericArm, 0.9997, 0.9997), arm(study.RescaledArm, 1.002, 1.002)}}
	if r.Verdict() != study.Inconclusive || !strings.Contains(r.Summary(), "0.9997 times") {
		t.Error(r.Summary())
	}
}
