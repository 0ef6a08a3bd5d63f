package datasets

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

// The equations are written out again from the paper, and the data must obey them to the Crank–Nicolson rule's own error.
func TestHeadlineObeysThePapersEquations(t *testing.T) {
	for name, want := range map[string]struct {
		equation            string
		amplitude, residual float64
	}{
		"heat":      {"u_t = 0.05*u_xx", 1, 1e-10},
		"advdiff":   {"u_t = -u_x + 0.03*u_xx", 1, 1e-8},
		"burgers":   {"u_t = -u*u_x + 0.02*u_xx", 1, 1e-6},
		"kdv":       {"u_t = -u*u_x - 0.01*u_xxx", 1, 1e-6},
		"allencahn": {"u_t = 0.002*u_xx + u - u^3", 0.3, 1e-10},
	} {
		family, err := FamilyNamed(name)
		if err != nil {
			t.Fatal(err)
		}
		s, err := family.Headline(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got, want := s.String(), name+": 64 × 40 training, 32 × 40 validation and 32 × 40 test snapshots (trajectories × times) of 64 points"; got != want {
			t.Errorf("got %s", got)
		}
		for seed, part := range map[uint64]field.Trajectories{10: s.Train, 55: s.Validation, 99: s.Test} {
			if start := solve.RandomFields(field.Circle(64), 1, 4, want.amplitude, seed)[0]; field.Distance(part.At(0, 0), start) > 1e-14 {
				t.Errorf("%s: a split does not start from seed %d", name, seed)
			}
		}
		var meanSquare float64
		for i := range s.Test.Len() {
			before, after := s.Test.At(i, 0), s.Test.At(i, 1)
			rateBefore, errBefore := equation.MustParse(want.equation).Rate(before)
			rateAfter, errAfter := equation.MustParse(want.equation).Rate(after)
			if errBefore != nil || errAfter != nil {
				t.Fatal(errBefore, errAfter)
			}
			for j := range before.Values {
				r := (after.Values[j]-before.Values[j])/5e-3 - (rateBefore.Values[j]+rateAfter.Values[j])/2
				meanSquare += r * r / (32 * 64)
			}
		}
		if meanSquare > want.residual {
			t.Errorf("%s: the first step's mean square residual is %g", name, meanSquare)
		}
	}
}

func TestTransferUsesEachTrajectorysCoefficients(t *testing.T) {
	s, err := AdvDiff.Transfer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []field.Trajectories{s.Train, s.Validation, s.Test} {
		c, nu := part.Coefs["c"], part.Coefs["nu"]
		if slices.Min(c) < 0.5 || slices.Min(c) > 0.7 || slices.Max(c) < 1.3 || slices.Max(c) > 1.5 || slices.Min(nu) < 0.01 || slices.Max(nu) > 0.05 {
			t.Errorf("c is %v and nu is %v", c, nu)
		}
		for i := range part.Len() {
			want := part.At(i, 0).Spectrum()[2] * cmplx.Exp(complex(-4*nu[i], -2*c[i])*39*0.05)
			if got := part.At(i, 39).Spectrum()[2]; cmplx.Abs(got/want-1) > 1e-10 {
				t.Fatalf("trajectory %d ends with the second mode %v, want %v", i, got, want)
			}
		}
	}
}

func TestMoreTrajectoriesKeepTheFirst(t *testing.T) {
	for _, family := range Families {
		r := family.TransferRecipe()
		r.Train, r.Validation, r.Test, r.Snapshots = 2, 1, 1, 3
		few, err := Generate(t.Context(), family.Form, r)
		if err != nil {
			t.Fatal(err)
		}
		r.Train = 5
		more, err := Generate(t.Context(), family.Form, r)
		if err != nil || !slices.Equal(more.Train.Select(0, 2).Values, few.Train.Values) || !slices.Equal(more.Test.Values, few.Test.Values) {
			t.Errorf("%v: the data changed: %v", family, err)
		}
	}
}

func TestAWarmupStartsLaterOnTheSameTrajectory(t *testing.T) {
	eq, r := equation.MustParse("u_t = 0.1*lap(u) + u*(1 - u)"), Headline
	r.Grid, r.Train, r.Validation, r.Test, r.Snapshots, r.Dt, r.Step, r.Mean, r.Amplitude = field.Torus(12, 9), 1, 1, 1, 3, 0.5, 0.1, 0.5, 0.25
	cold, err := Generate(t.Context(), eq, r)
	if err != nil {
		t.Fatal(err)
	}
	r.Warmup = r.Dt
	warm, err := Generate(t.Context(), eq, r)
	if err != nil || warm.Test.Times[0] != 0 || field.Distance(warm.Test.At(0, 1), cold.Test.At(0, 2)) > 1e-14 || math.Abs(cold.Test.At(0, 0).Mean()-0.5) > 1e-14 {
		t.Errorf("got %v, %v", warm, err)
	}
}

func TestBadRecipes(t *testing.T) {
	for want, edit := range map[string]func(*Recipe){
		"start from datasets.Headline": func(r *Recipe) { *r = Recipe{} },
		"at least 1 trajectory":        func(r *Recipe) { r.Test = 0 },
		"1 Snapshots":                  func(r *Recipe) { r.Snapshots = 1 },
		"Dt = NaN":                     func(r *Recipe) { r.Dt = math.NaN() },
		"holds 1 to 31":                func(r *Recipe) { r.Modes = 32 },
		"Amplitude is 0":               func(r *Recipe) { r.Amplitude = 0 },
		"Warmup is -1":                 func(r *Recipe) { r.Warmup = -1 },
		"period 0 in y":                func(r *Recipe) { r.Grid.Y.N = 8 },
		"3.28e+13 values":              func(r *Recipe) { r.Grid = field.Torus(64, 1e8) },
		"must differ":                  func(r *Recipe) { r.Seeds[2] = r.Seeds[0] },
		"the limit is":                 func(r *Recipe) { r.Train = math.MaxInt },
		`a range for "mu"`:             func(r *Recipe) { r.Ranges["mu"] = Range{} },
		"Low ≤ High":                   func(r *Recipe) { r.Ranges["nu"] = Range{Low: 1} },
		`With("nu", value)`:            func(r *Recipe) { r.Ranges = nil },
	} {
		r := Heat.TransferRecipe()
		edit(&r)
		_, err := Generate(t.Context(), Heat.Form, r)
		wantError(t, err, want)
	}
	_, err := FamilyNamed("wave")
	wantError(t, err, "heat, advdiff, burgers, kdv, allencahn")
}

func BenchmarkGenerate(b *testing.B) {
	for _, family := range Families {
		converged := family.HeadlineRecipe()
		converged.Step = 0
		for _, c := range []struct {
			regime string
			eq     equation.Equation
			recipe Recipe
		}{
			{"headline", family.Equation(), family.HeadlineRecipe()},
			{"converged", family.Equation(), converged},
			{"transfer", family.Form, family.TransferRecipe()},
		} {
			b.Run(fmt.Sprint(family.Name, "/", c.regime), func(b *testing.B) {
				for b.Loop() {
					if _, err := Generate(b.Context(), c.eq, c.recipe); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
