package diagnose_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

func evenly(from, dt float64, count int) []float64 {
	times := make([]float64, count)
	for i := range times {
		times[i] = from + dt*float64(i)
	}
	return times
}

// solved returns four trajectories of ten snapshots, dt apart from a time after the random start.
func solved(t *testing.T, eq equation.Equation, grid field.Grid, from, dt float64) field.Trajectories {
	t.Helper()
	times := append([]float64{0}, evenly(from, dt, 10)...)
	solution, err := solve.Run(t.Context(), eq, solve.RandomFields(grid, 4, 4, 1, 7), times, solve.Options{Tolerance: 1e-6})
	if err != nil {
		t.Fatal(err)
	}
	return solution.Window(1, len(times))
}

func pointwise(data field.Trajectories, change func(float64) float64) field.Trajectories {
	data.Values = slices.Clone(data.Values)
	for i, v := range data.Values {
		data.Values[i] = change(v)
	}
	return data
}

func noisy(data field.Trajectories, deviation float64) field.Trajectories {
	random := rand.New(rand.NewPCG(1, 2))
	return pointwise(data, func(v float64) float64 { return v + deviation*random.NormFloat64() })
}

func single(data field.Trajectories) field.Trajectories {
	return pointwise(data, func(v float64) float64 { return float64(float32(v)) })
}

func truncated(data field.Trajectories, n int) field.Trajectories {
	return data.Map(func(u field.Field) field.Field { return u.Truncate(field.Grid{N: n}) })
}

// thinned keeps every so many points of a line, which aliases the rest.
func thinned(data field.Trajectories, n int) field.Trajectories {
	return data.Map(func(u field.Field) field.Field {
		coarse := field.Field{Grid: u.Grid}
		for i := 0; i < len(u.Values); i += len(u.Values) / n {
			coarse.Values = append(coarse.Values, u.Values[i])
		}
		coarse.Grid.N = n
		return coarse
	})
}

func everyFew(data field.Trajectories, stride int) field.Trajectories {
	few := field.NewTrajectories(data.Grid, evenly(0, float64(stride)*(data.Times[1]-data.Times[0]), len(data.Times)/stride), 1)
	for i := range few.Times {
		copy(few.At(0, i).Values, data.At(0, i*stride).Values)
	}
	return few
}

func audit(t *testing.T, name string, eq equation.Equation, data field.Trajectories, want diagnose.Verdict) diagnose.Findings {
	t.Helper()
	f, err := diagnose.Audit(t.Context(), eq, data)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	t.Logf("%-44s %-14s residual %.1e solver %.1e rounding %.1e closure %.1e noise %.1e misfit %.1e to %.1e %.4v",
		name, f.Verdict, f.Residual, f.SolverResidual, f.Rounding, f.Closure, f.Noise, f.Misfit, f.FittedMisfit, f.Coefficients)
	if f.Verdict != want {
		t.Errorf("%s: want %s, got\n%v", name, want, f.Summary())
	}
	return f
}

func wantFitted(t *testing.T, f diagnose.Findings, name string, want, within float64) {
	t.Helper()
	i := slices.IndexFunc(f.Coefficients, func(c diagnose.Coefficient) bool { return c.Name == name })
	if i < 0 || !(math.Abs(f.Coefficients[i].Fitted/want-1) <= within) {
		t.Errorf("%v: fitted %v, want %s within %g of %g", f.Equation, f.Coefficients, name, within, want)
	}
}

func TestTheHeadlineDataIsValid(t *testing.T) {
	nonRedundancy := map[string]float64{"burgers": 0.80, "kdv": 0.75, "allencahn": 0.026}
	for _, family := range datasets.Families {
		data, err := family.Headline(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		f := audit(t, family.Name, family.Equation(), data.Train, diagnose.Valid)
		if want := nonRedundancy[family.Name]; math.Abs(f.NonRedundancy-want) > 0.15*want+1e-9 || f.NeedsSolver() {
			t.Errorf("%s: ρ_nr is %g, want %g; needs the solver: %v", family, f.NonRedundancy, want, f.NeedsSolver())
		}
		if family.Name == "burgers" && (f.Residual < 2e-3 || f.Residual > 2e-2) {
			t.Errorf("Burgers' residual is %g of u_t, want about 8e-3", f.Residual)
		}
		few := data.Train.Select(0, 8)
		audit(t, family.Name+" in float32", family.Equation(), single(few), diagnose.Valid)
		for _, name := range family.Form.Names() {
			value, _ := family.Equation().Value(name)
			wantFitted(t, audit(t, family.Name+" with twice "+name, family.Equation().With(name, 2*value), few, diagnose.Mismatch), name, value, 0.01)
		}
	}
}

func TestAuditOfPublicData(t *testing.T) {
	if os.Getenv("PDEKIT_DATA") == "" {
		t.Skip("PDEKIT_DATA does not name the public data")
	}
	open := func(name string) field.Trajectories {
		file, err := datasets.Open(filepath.Join(os.Getenv("PDEKIT_DATA"), "chebfun", name+".mat"), datasets.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return file.Trajectories
	}
	burgers, kdv := equation.Burgers.With("nu", 0.1), equation.KdV.With("delta", 0.0025)
	sine, bump, shock, waves := open("burgers_sine"), open("burgers"), open("burgers_shock"), open("KdV")
	audit(t, "burgers_sine", burgers, sine, diagnose.Valid)
	audit(t, "burgers", burgers, bump, diagnose.Valid)
	audit(t, "KdV", kdv, waves, diagnose.Valid)
	audit(t, "AC", equation.MustParse("u_t = 1e-4*u_xx + 5*u - 5*u^3"), open("AC"), diagnose.Valid)
	ks := equation.MustParse("u_t = -1.5915*u*u_x - 0.16887*u_xx - 0.0019011*u_xxxx")
	if f := audit(t, "KS", ks, open("KS"), diagnose.Valid); !f.NeedsSolver() {
		t.Errorf("u_xxxx on 512 points should amplify float32's rounding past the tolerance:\n%v", f)
	}
	if f := audit(t, "KS in float32", ks, single(open("KS")), diagnose.CoarseStep); !strings.Contains(f.Summary(), "rounding") {
		t.Errorf("the summary does not blame rounding:\n%v", f)
	}

	thin := burgers.With("nu", 0.01/math.Pi)
	audit(t, "burgers_shock", thin, shock, diagnose.UnderResolved)
	audit(t, "burgers_shock with noise", thin, noisy(shock, 1e-3), diagnose.UnderResolved)
	audit(t, "burgers_shock with a wrong nu", burgers, shock, diagnose.UnderResolved)
	audit(t, "KdV on 32 points", kdv, thinned(waves, 32), diagnose.UnderResolved)

	wantFitted(t, audit(t, "burgers_sine with nu = 0.3", burgers.With("nu", 0.3), sine, diagnose.Mismatch), "nu", 0.1, 0.02)
	wantFitted(t, audit(t, "burgers_sine with nu = 0.11", burgers.With("nu", 0.11), sine, diagnose.Mismatch), "nu", 0.1, 0.02)
	wantFitted(t, audit(t, "burgers_sine with nu = 0", burgers.With("nu", 0), sine, diagnose.Mismatch), "nu", 0.1, 0.02)
	wantFitted(t, audit(t, "burgers_sine with nu = -0.1", burgers.With("nu", -0.1), sine, diagnose.Mismatch), "nu", 0.1, 0.02)
	audit(t, "burgers_sine as KdV", kdv, sine, diagnose.Mismatch)
	audit(t, "burgers_sine as heat", equation.Heat.With("nu", 0.1), sine, diagnose.Mismatch)

	audit(t, "every 20th of KdV", kdv, everyFew(waves, 20), diagnose.CoarseStep)
	audit(t, "every 40th of burgers_sine", burgers, everyFew(sine, 40), diagnose.CoarseStep)
	wantFitted(t, audit(t, "every 20th of KdV with a wrong delta", kdv.With("delta", 0.004), everyFew(waves, 20), diagnose.Mismatch), "delta", 0.0025, 0.01)

	random := rand.New(rand.NewPCG(3, 4))
	audit(t, "burgers with noise in proportion", burgers, pointwise(bump, func(v float64) float64 { return v * (1 + 0.02*random.NormFloat64()) }), diagnose.Mismatch)
	wantFitted(t, audit(t, "burgers_sine with noise and nu = 0.3", burgers.With("nu", 0.3), noisy(sine, 5e-3), diagnose.Mismatch), "nu", 0.1, 0.05)
}

// known is an equation with settings at which its data is resolved, and a grid and a step at which it is not.
type known struct {
	name, coefficient string
	eq                equation.Equation
	grid              field.Grid
	from, dt, longDt  float64
	// coarse is a number of points that misses its small scales, or 0 if the equation is linear.
	coarse int
}

var knowns = []known{
	{"advection", "c", equation.AdvDiff.With("c", 1).With("nu", 0.01), field.Circle(33), 0.1, 0.01, 0.5, 0},
	{"Burgers", "nu", equation.Burgers.With("nu", 0.02), field.Circle(512), 1, 0.004, 0.4, 32},
	{"KdV", "delta", equation.KdV.With("delta", 0.01), field.Circle(256), 1, 0.004, 0.2, 32},
	{"Kuramoto–Sivashinsky", "a", equation.MustParse("u_t = -u*u_x - a*u_xx - u_xxxx").With("a", 1), field.Grid{N: 128, Period: 40}, 20, 0.1, 4, 16},
	{"Allen–Cahn", "eps", equation.AllenCahn.With("eps", 0.005), field.Circle(256), 2, 0.02, 2, 32},
	{"Swift–Hohenberg", "r", equation.MustParse("u_t = r*u - u - 2*u_xx - u_xxxx - u^3").With("r", 0.6), field.Grid{N: 96, Period: 30}, 3, 0.1, 4, 12},
	{"Cahn–Hilliard", "g", equation.MustParse("u_t = (u^3 - u)_xx - g*u_xxxx").With("g", 0.05), field.Circle(128), 0.3, 0.005, 0.5, 16},
}

func TestAuditOfCasesWhoseTruthIsKnown(t *testing.T) {
	for _, k := range knowns {
		t.Run(k.name, func(t *testing.T) {
			data, far := solved(t, k.eq, k.grid, k.from, k.dt), solved(t, k.eq, k.grid, k.from, k.longDt)
			value, _ := k.eq.Value(k.coefficient)
			wrong := k.eq.With(k.coefficient, 1.5*value)
			audit(t, "resolved", k.eq, data, diagnose.Valid)
			audit(t, "in float32", k.eq, single(data), diagnose.Valid)
			if f := audit(t, "a long step", k.eq, far, diagnose.CoarseStep); !f.NeedsSolver() {
				t.Error("a coarse step does not ask for the solver")
			}
			wantFitted(t, audit(t, "a wrong coefficient", wrong, data, diagnose.Mismatch), k.coefficient, value, 0.01)
			wantFitted(t, audit(t, "a long step and a wrong coefficient", wrong, far, diagnose.Mismatch), k.coefficient, value, 0.01)
			for _, deviation := range []float64{0.003, 0.03, 0.3} {
				f := audit(t, fmt.Sprint("noise ", deviation), k.eq, noisy(data, deviation), diagnose.Mismatch)
				if math.Abs(f.Noise/deviation-1) > 0.2 || !strings.Contains(f.Summary(), "Noise of that size explains") {
					t.Errorf("noise of %g:\n%v", deviation, f.Summary())
				}
			}
			random, offsets := rand.New(rand.NewPCG(5, 6)), field.Field{Grid: k.grid}
			for range k.grid.N {
				offsets.Values = append(offsets.Values, 0.01*random.NormFloat64())
			}
			audit(t, "an offset in each sensor", k.eq, data.Map(offsets.Add), diagnose.Mismatch)
			if k.coarse == 0 {
				audit(t, "truncated", k.eq, truncated(data, 6), diagnose.Valid)
				return
			}
			audit(t, "truncated", k.eq, truncated(data, k.coarse), diagnose.UnderResolved)
			audit(t, "thinned", k.eq, thinned(data, k.coarse), diagnose.UnderResolved)
			audit(t, "truncated, with a wrong coefficient", wrong, truncated(data, k.coarse), diagnose.UnderResolved)
			audit(t, "truncated, with noise", k.eq, noisy(truncated(data, k.coarse), 1e-3), diagnose.UnderResolved)
			audit(t, "truncated, with a long step", k.eq, truncated(far, k.coarse), diagnose.UnderResolved)
		})
	}
}

func TestTheClosureEstimateIsNearTheTrueTerm(t *testing.T) {
	for _, k := range knowns[1:] {
		data := solved(t, k.eq, k.grid, k.from, k.dt)
		for _, n := range []int{k.coarse, 3 * k.coarse / 2, 2 * k.coarse, 3 * k.coarse} {
			coarse, square := truncated(data, n), 0.0
			for i := range data.Len() {
				for time := range data.Times {
					whole, err := k.eq.Rate(data.At(i, time))
					naive, naiveErr := k.eq.Rate(coarse.At(i, time))
					if err != nil || naiveErr != nil {
						t.Fatal(err, naiveErr)
					}
					tau := naive.Sub(whole.Truncate(coarse.Grid))
					square += tau.Norm() * tau.Norm() / float64(data.Len()*len(data.Times))
				}
			}
			floor, err := diagnose.ResidualFloor(k.eq, coarse)
			if err != nil {
				t.Fatal(err)
			}
			want := diagnose.UnderResolved
			if floor.Share() <= diagnose.Tolerance {
				want = diagnose.Valid
			}
			f := audit(t, fmt.Sprint(k.name, " on ", n), k.eq, coarse, want)
			truth := math.Sqrt(square) / floor.Rate
			t.Logf("true closure %.1e, ratio %.2g", truth, f.Closure/truth)
			if want == diagnose.UnderResolved && (f.Closure < truth/2 || f.Closure > 3*truth) {
				t.Errorf("%s on %d points: the closure term is %.2g of u_t, and the estimate %.2g", k.name, n, truth, f.Closure)
			}
		}
	}
}

func TestASolverTooCoarseForItsOwnDataIsUnderResolved(t *testing.T) {
	eq := equation.Burgers.With("nu", 0.01)
	audit(t, "dealiased", eq, solved(t, eq, field.Circle(64), 1, 0.005), diagnose.UnderResolved)
}

func travelling(speed, dt float64) field.Trajectories {
	data := field.NewTrajectories(field.Circle(32), evenly(0, dt, 12), 1)
	for i, time := range data.Times {
		copy(data.At(0, i).Values, data.Grid.Sample(func(x float64) float64 { return math.Sin(x - speed*time) }).Values)
	}
	return data
}

func TestAWaveAtTwiceItsStatedSpeedIsAMismatch(t *testing.T) {
	eq := equation.MustParse("u_t = -c*u_x").With("c", 1)
	for _, dt := range []float64{0.001, 0.1, 1} {
		wantFitted(t, audit(t, fmt.Sprint("dt ", dt), eq, travelling(2, dt), diagnose.Mismatch), "c", 2, 0.005)
	}
	audit(t, "its true speed", eq, travelling(1, 0.4), diagnose.Valid)
	audit(t, "one wave is not under-resolved", equation.Burgers.With("nu", 0.1), travelling(1, 0.1), diagnose.Mismatch)
	both := equation.MustParse("u_t = -a*b*u_x").With("a", 1).With("b", 1)
	if c := audit(t, "two names for one number", both, travelling(2, 0.01), diagnose.Mismatch).Coefficients; math.Abs(c[0].Fitted*c[1].Fitted-2) > 0.01 {
		t.Errorf("the product of %v is not 2", c)
	}
}

func TestTheFitFindsTheCoefficientsOfExactSolutions(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		grid := field.Grid{N: rapid.IntRange(7, 40).Draw(r, "points"), Period: rapid.Float64Range(0.01, 100).Draw(r, "period")}
		dt, k := rapid.Float64Range(1e-4, 10).Draw(r, "dt"), grid.Wavenumber(1)
		c, nu := rapid.Float64Range(0.01, 0.3).Draw(r, "turn")/(k*dt), rapid.Float64Range(0.01, 0.1).Draw(r, "decay")/(k*k*dt)
		data := field.NewTrajectories(grid, evenly(0, dt, 4), 1)
		for i, time := range data.Times {
			wave := func(k, x float64) float64 { return math.Exp(-nu*k*k*time) * math.Sin(k*(x-c*time)) }
			copy(data.At(0, i).Values, grid.Sample(func(x float64) float64 { return wave(k, x) + wave(2*k, x)/2 }).Values)
		}
		given := equation.AdvDiff.With("c", c*rapid.Float64Range(1.2, 3).Draw(r, "factor")).With("nu", nu/2)
		f, err := diagnose.Audit(t.Context(), given, data)
		if err != nil || f.Verdict != diagnose.Mismatch || math.Abs(f.Coefficients[0].Fitted/c-1) > 0.01 || math.Abs(f.Coefficients[1].Fitted/nu-1) > 0.01 {
			r.Fatalf("want c = %g and nu = %g, got %v, %v", c, nu, f, err)
		}
	})
}

func TestCoefficientsThatDifferByTrajectory(t *testing.T) {
	recipe := datasets.Burgers.TransferRecipe()
	recipe.Train, recipe.Validation, recipe.Test, recipe.Snapshots, recipe.Dt = 8, 1, 1, 10, 0.005
	splits, err := datasets.Generate(t.Context(), equation.Burgers, recipe)
	if err != nil {
		t.Fatal(err)
	}
	data := splits.Train
	mean := audit(t, "their own", equation.Burgers, data, diagnose.Valid).Coefficients[0].Given
	for i := range data.Coefs["nu"] {
		data.Coefs["nu"][i] *= math.Pi
	}
	wantFitted(t, audit(t, "all too large by π", equation.Burgers, data, diagnose.Mismatch), "nu", mean, 0.01)
}

func TestTheAuditDoesNotDependOnUnits(t *testing.T) {
	k := knowns[1]
	fine := solved(t, k.eq, k.grid, k.from, k.dt)
	for name, c := range map[string]struct {
		nu   float64
		data field.Trajectories
		want diagnose.Verdict
	}{
		"valid": {0.02, fine, diagnose.Valid}, "wrong": {0.05, fine, diagnose.Mismatch}, "noisy": {0.02, noisy(fine, 0.01), diagnose.Mismatch},
		"coarse": {0.02, truncated(fine, 32), diagnose.UnderResolved},
	} {
		// u is in units of 1e-7 from 3e8, x of 1e3 and t of 7e-5.
		const size, zero, length, duration = 1e7, 3e8, 1e-3, 1 / 7e-5
		other := pointwise(c.data, func(v float64) float64 { return zero + size*v })
		other.Grid.Period, other.Times = length*other.Grid.Period, evenly(0, duration*k.dt, len(other.Times))
		eq := equation.MustParse(fmt.Sprintf("u_t = -%g*(u - %g)*u_x + nu*u_xx", length/duration/size, zero)).With("nu", c.nu*length*length/duration)
		a, b := audit(t, name, k.eq.With("nu", c.nu), c.data, c.want), audit(t, name+" in other units", eq, other, c.want)
		if math.Abs(a.Residual/b.Residual-1) > 1e-3 || math.Abs(a.NonRedundancy-b.NonRedundancy) > 1e-3 {
			t.Errorf("%s:\n%v\n%v", name, a, b)
		}
		if c.want != diagnose.UnderResolved {
			wantFitted(t, b, "nu", a.Coefficients[0].Fitted*length*length/duration, 1e-3)
		}
	}
}

func TestAuditRefusals(t *testing.T) {
	eq, wave := equation.Heat.With("nu", 1), travelling(1, 0.1)
	uneven := wave.Window(0, 4)
	uneven.Times[3] = 0.4
	for want, c := range map[string]struct {
		eq   equation.Equation
		data field.Trajectories
	}{
		"no value for nu": {equation.Heat, wave}, "from t = 0.2 to 0.4": {eq, uneven}, "never change": {eq, travelling(0, 1)},
		"one snapshot": {eq, wave.Window(0, 1)}, "undefined": {equation.MustParse("u_t = log(u)"), wave},
		"no equation": {equation.Equation{}, wave}, "no times": {eq, field.Trajectories{Grid: wave.Grid}},
	} {
		if _, err := diagnose.Audit(t.Context(), c.eq, c.data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAuditOfTinyGrids(t *testing.T) {
	eq := equation.MustParse("u_t = r*u*(1 - u)").With("r", 1)
	for n := 1; n <= 9; n++ {
		data := field.NewTrajectories(field.Circle(n), evenly(0, 0.01, 2), 1)
		for i, time := range data.Times {
			copy(data.At(0, i).Values, data.Grid.Sample(func(float64) float64 { return 1 / (1 + math.Exp(-time)) }).Values)
		}
		if _, err := audit(t, fmt.Sprint(n, " points"), eq, data, diagnose.Valid).Figure().SVG(); err != nil {
			t.Error(err)
		}
		wantFitted(t, audit(t, fmt.Sprint(n, " points"), eq.With("r", 2), data, diagnose.Mismatch), "r", 1, 0.01)
	}
}

func ExampleAudit() {
	// A wave that moves at speed 2, and an equation that says 1.
	findings, err := diagnose.Audit(context.Background(), equation.MustParse("u_t = -c*u_x").With("c", 1), travelling(2, 0.1))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s: c = %.3f\n", findings.Verdict, findings.Coefficients[0].Fitted)
	// Output: mismatch: c = 2.000
}

func TestAuditInTwoDimensions(t *testing.T) {
	eq := equation.MustParse("u_t = -u*u_x - 0.5*u_y + nu*(u_xx + u_yy)").With("nu", 0.03)
	grid := field.Grid{N: 64, Period: 2 * math.Pi, Y: field.Axis{N: 48, Period: 5}}
	data := solved(t, eq, grid, 0.2, 0.01).Select(0, 1)
	f := audit(t, "resolved", eq, data, diagnose.Valid)
	if _, err := f.Figure().SVG(); err != nil {
		t.Error(err)
	}
	audit(t, "a long step", eq, solved(t, eq, grid, 0.2, 0.5).Select(0, 1), diagnose.CoarseStep)
	wantFitted(t, audit(t, "a wrong coefficient", eq.With("nu", 0.05), data, diagnose.Mismatch), "nu", 0.03, 0.01)
	if f := audit(t, "noise", eq, noisy(data, 0.02), diagnose.Mismatch); math.Abs(f.Noise/0.02-1) > 0.1 {
		t.Errorf("the noise is %g, want 0.02", f.Noise)
	}
	for _, coarse := range []field.Grid{field.Torus(12, 12), field.Torus(64, 10), field.Torus(10, 48)} {
		audit(t, "truncated to "+coarse.Size(), eq, data.Map(func(u field.Field) field.Field { return u.Truncate(coarse) }), diagnose.UnderResolved)
	}
}

func TestAuditAdvisesTheFitWhenACoefficientIsSlightlyOff(t *testing.T) {
	data := solved(t, equation.Heat.With("nu", 0.1), field.Circle(32), 0.1, 0.01)
	f, err := diagnose.Audit(t.Context(), equation.Heat.With("nu", 0.104), data)
	if err != nil || f.Verdict != diagnose.Mismatch || !strings.Contains(f.Summary(), "Audit again with the fitted values") || f.Outlier != nil {
		t.Errorf("got %v and %v", f, err)
	}
}

func TestAuditLocatesALocalFault(t *testing.T) {
	eq := equation.Burgers.With("nu", 0.1)
	data := solved(t, eq, field.Circle(64), 0.1, 0.01)
	for time := 6; time < len(data.Times); time++ {
		clear(data.At(2, time).Values)
	}
	if f, err := diagnose.Audit(t.Context(), eq, data); err != nil || !strings.Contains(f.Summary(), "trajectory 2, at its worst after t = 0.15.") {
		t.Errorf("got %v and %v", f, err)
	}
}
