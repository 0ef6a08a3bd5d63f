package paper_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// shown runs an experiment, and checks that all its parts can be drawn and printed.
func shown[R paper.Report](t *testing.T, run func(context.Context) (R, error)) R {
	t.Helper()
	t.Setenv("PDEKIT_STORE", t.TempDir())
	r, err := run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range r.Parts() {
		if f, ok := part.(figure.Figure); ok {
			if _, err := f.SVG(); err != nil {
				t.Error(err)
			}
		}
	}
	if text := r.String(); strings.Contains(text, "NaN") || strings.Contains(text, "%!") || !strings.Contains(text, r.Found().Settings) {
		t.Errorf("it prints %s", text)
	}
	return r
}

func TestSolversHaveOrderFourAndKeepTheirInvariants(t *testing.T) {
	r := shown(t, paper.SolversAt(study.Smoke).Run)
	for _, family := range datasets.Families[2:] {
		if order := r.Order(family); !(math.Abs(order-4) < 0.2) {
			t.Errorf("%s has order %g", family, order)
		}
	}
	for _, c := range []struct {
		family         datasets.Family
		quantity, want string
	}{
		{datasets.Burgers, paper.Mass, "conserved"}, {datasets.Burgers, paper.Energy, "only falls"},
		{datasets.KdV, paper.Energy, "conserved"}, {datasets.KdV, paper.Functional, "conserved"},
		{datasets.AllenCahn, paper.Energy, "changes"}, {datasets.AllenCahn, paper.Functional, "only falls"},
	} {
		if got, drift := r.Behaviour(c.family, c.quantity); got != c.want {
			t.Errorf("the %s of %s %s, by %g", c.quantity, c.family, got, drift)
		}
	}
}

// An independent implementation found Burgers' floor to fall by five orders when it is dealiased, to 3.3e-10.
func TestTheResidualHasOrderTwoAndItsFloorsHaveTheirCauses(t *testing.T) {
	e := paper.ResidualAt(study.Smoke)
	e.Families = []datasets.Family{datasets.Heat, datasets.AdvDiff, datasets.Burgers}
	r := shown(t, e.Run)
	for _, family := range e.Families {
		if order := r.Order(family); !(math.Abs(order-2) < 0.02) {
			t.Errorf("%s has order %g", family, order)
		}
	}
	if floor := r.Value(datasets.Burgers, paper.FloorDealiased); !(1e-10 < floor && floor < 1e-9) {
		t.Errorf("the dealiased floor is %g", floor)
	}
	for _, want := range []string{"Heat: most of the floor is float32", "diffusion: most of the floor is the time step", "Burgers: most of the floor is the solver's"} {
		if !strings.Contains(r.Summary(), want) {
			t.Errorf("%q lacks %q", r.Summary(), want)
		}
	}
}

func TestClosureSlopesAreOneAndLinearFamiliesHaveNone(t *testing.T) {
	r := shown(t, paper.ClosureAt(study.Paper).Run)
	for _, family := range datasets.Families {
		_, norms := r.Curve(family, paper.ClosureNorm)
		if _, used := r.Curve(family, paper.BoundUsed); paper.Linear(family) {
			if tail := r.Value(family, paper.TailNorm); slices.Max(norms) > 1e-14 || tail < 1e-4 {
				t.Errorf("%s has τ = %v, with a tail down to %g", family, norms, tail)
			}
		} else if !(math.Abs(r.Slope(family)-1) <= 0.05) || slices.Max(used) > 1 {
			t.Errorf("%s has the slope %g, and uses %v of its bound", family, r.Slope(family), used)
		}
	}
}

func TestRoundingDoesNotBreakTheBound(t *testing.T) {
	c := paper.ClosureAt(study.Smoke)
	c.Fine.From = 0.2
	if summary := shown(t, c.Run).Summary(); strings.Count(summary, "the bound holds") != 3 {
		t.Error(summary)
	}
}

// The nonlinear values are an independent implementation's, on another draw of the data.
func TestNonRedundancy(t *testing.T) {
	e := paper.NonRedundancyAt(study.Smoke)
	e.Seeds, e.Arms = 1, []string{study.GenericArm}
	r := shown(t, e.Run)
	for i, want := range []float64{0, 0, 0.80, 0.75, 0.026} {
		family := datasets.Families[i]
		if got := r.Value(family, paper.NonRedundant); !(math.Abs(got-want) < 1e-11+0.15*want) || !(r.Value(family, paper.VaryingCoefficients) > 0.01) {
			t.Errorf("%s has %g, want %g, and %g with varying coefficients", family, got, want, r.Value(family, paper.VaryingCoefficients))
		}
	}
}

func TestTruncationBreaksOnlyTheNonlinearResidual(t *testing.T) {
	e := paper.UnderResolutionAt(study.Smoke)
	e.Families, e.Grids, e.Seeds = []datasets.Family{datasets.Burgers, datasets.Heat}, []int{128, 16}, 1
	r := shown(t, e.Run)
	_, burgers := r.Curve(datasets.Burgers, paper.ResidualShare)
	_, heat := r.Curve(datasets.Heat, paper.ResidualShare)
	if !(burgers[0] > 0.1 && burgers[1] < burgers[0]/3) || slices.Max(heat) > 1e-5 {
		t.Errorf("on 16 and 128 points, Burgers has %v and heat %v", burgers, heat)
	}
}

func TestPushforwardArmsDifferOnlyInTheirSteps(t *testing.T) {
	c := shown(t, paper.PushforwardAt(study.Smoke).Run).Conditions[0]
	for arm, steps := range map[string]int{paper.OneStepArm: 1, paper.KStepArm: 4} {
		if m, err := c.Arm(arm).Runs[0].Model(); err != nil || m.Settings.Steps != steps || m.Settings.Updates != 36 {
			t.Errorf("%s has %+v and %v", arm, m.Settings, err)
		}
	}
}

func TestTheRecipeIsChosenOnThePilotsValidationError(t *testing.T) {
	r := shown(t, paper.RecipeAt(study.Smoke).Run)
	pilot, final := r.Conditions[0], r.Conditions[1]
	data, err := datasets.Burgers.Headline(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	least := math.Inf(1)
	for _, arm := range pilot.Arms {
		run := arm.Runs[0]
		model, _ := run.Model()
		validation, err := diagnose.OneStep(t.Context(), model.Step, data.Validation, 0)
		if err != nil || validation != slices.Min(run.Validation) {
			t.Errorf("%s chose %g of %v: %v", arm.Name, validation, run.Validation, err)
		}
		for _, later := range final.Arm(arm.Name).Runs {
			if later.Config != run.Config || later.Seed == run.Seed {
				t.Errorf("%s chose %v on seed %d, and trained %v on seed %d", arm.Name, run.Config, run.Seed, later.Config, later.Seed)
			}
		}
		least = min(least, validation)
	}
	if best, _ := r.Best(datasets.Burgers); slices.Min(pilot.Arm(best.Name).Runs[0].Validation) != least {
		t.Errorf("the best arm is said to be %s", best.Name)
	}
	if n := len(paper.RecipeAt(study.Paper).Optimisers); n > 12 {
		t.Errorf("there are %d optimisers", n)
	}
}

// One seed has no interval, and one arm has no ratio.
func TestEveryExperimentShowsOneSeedAndOneArm(t *testing.T) {
	for _, arms := range [][]string{nil, {study.RescaledArm}} {
		capacity, bias, scale, validity := paper.CapacityAt(study.Smoke), paper.BiasAt(study.Smoke), paper.LossScaleAt(study.Smoke), paper.ValidityAt(study.Smoke)
		registered := paper.PreregistrationAt(study.Smoke)
		for _, s := range []*paper.Setup{&capacity.Setup, &bias.Setup, &scale.Setup, &validity.Setup, &registered.Setup} {
			s.Seeds, s.Arms = 1, arms
		}
		shown(t, capacity.Run)
		shown(t, bias.Run)
		shown(t, scale.Run)
		shown(t, validity.Run)
		if r := shown(t, registered.Run); r.Value(datasets.Burgers, paper.Modes99) != paper.PaperModes99 {
			t.Errorf("m₉₉ is %g", r.Value(datasets.Burgers, paper.Modes99))
		}
	}
}

func TestAFamilyListedTwiceCountsOnce(t *testing.T) {
	twice := []datasets.Family{datasets.Heat, datasets.Burgers, datasets.Heat}
	h, n, c := paper.HeadlineAt(study.Smoke), paper.NonRedundancyAt(study.Smoke), paper.ClosureAt(study.Smoke)
	h.Families, h.Densities, n.Families, c.Families = twice, []float64{1}, twice, twice
	for _, f := range []paper.Findings{shown(t, h.Run).Findings, shown(t, n.Run).Findings} {
		if len(f.Conditions) != 2 || !strings.Contains(f.Settings, "families 2 ") {
			t.Errorf("%d conditions, with %s", len(f.Conditions), f.Settings)
		}
	}
	if got := shown(t, c.Run).Closure.Families; len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
