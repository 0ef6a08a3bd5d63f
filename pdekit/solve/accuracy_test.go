package solve_test

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func Example() {
	starts := solve.RandomFields(field.Circle(64), 3, 4, 1, 0)
	solution, err := solve.Run(context.Background(), equation.Burgers, starts, []float64{0, 0.1, 0.2, 0.4},
		solve.Options{Coefs: map[string][]float64{"nu": {0.05, 0.1, 0.2}}})
	fmt.Println(solution.Len(), solution.Times, err)
	// Output: 3 [0 0.1 0.2 0.4] <nil>
}

func run(t rapid.TB, eq equation.Equation, starts []field.Field, times []float64, opts solve.Options) solve.Solution {
	t.Helper()
	solution, err := solve.Run(context.Background(), eq, starts, times, opts)
	if err != nil {
		t.Fatal(err)
	}
	return solution
}

func span(count int, end float64) []float64 { return floats.Span(make([]float64, count), 0, end) }

// checkExact solves from exact(x, times[0]) and compares every snapshot.
func checkExact(t *testing.T, text string, grid field.Grid, times []float64, within float64, exact func(x, t float64) float64) {
	t.Helper()
	at := func(time float64) field.Field { return grid.Sample(func(x float64) float64 { return exact(x, time) }) }
	solution := run(t, equation.MustParse(text), []field.Field{at(times[0])}, times, solve.Options{})
	for i, time := range times {
		if d := field.Distance(solution.At(0, i), at(time)); !(d < within) {
			t.Fatalf("%s on %d points is off by %g at t = %g", text, grid.N, d, time)
		}
	}
}

func TestLinearEquationsAreExact(t *testing.T) {
	for _, n := range []int{7, 8, 33, 64, 67} {
		for _, times := range [][]float64{span(401, 2), {1, 1.1, 1.2, 1.4, 3}} {
			for text, c := range map[string]struct{ speed, nu, delta float64 }{
				"u_t = 0.05*u_xx":          {0, 0.05, 0},
				"u_t = -u_x + 0.03*u_xx":   {1, 0.03, 0},
				"u_t = -(2*u + u_xx/10)_x": {2, 0, 0.1},
			} {
				checkExact(t, text, field.Circle(n), times, 1e-12, func(x, t float64) (u float64) {
					for k := 0.0; k <= 3; k++ {
						u += math.Exp(-c.nu*k*k*t) * math.Cos(k*(x-c.speed*t)+c.delta*k*k*k*t+k)
					}
					return u
				})
			}
		}
	}
}

func TestNonlinearExactSolutionsWithNoStepGiven(t *testing.T) {
	uneven := []float64{0, 0.1, 0.2, 0.4, 1}
	for _, n := range []int{96, 75, 101} {
		// The Cole-Hopf transform of a decaying wave.
		checkExact(t, "u_t = -u*u_x + 0.5*u_xx", field.Circle(n), uneven, 2e-9, func(x, t float64) float64 {
			return math.Sin(x) / (2*math.Exp(t/2) + math.Cos(x))
		})
	}
	checkExact(t, "u_t + 6*u*u_x + u_xxx = 0", field.Grid{N: 384, Period: 60, Origin: -30}, uneven, 2e-9, func(x, t float64) float64 {
		return 0.5 / math.Pow(math.Cosh((x-t)/2), 2)
	})
	for n := 1; n <= 5; n++ {
		checkExact(t, "u_t = u_xx + u*(1-u)", field.Circle(n), uneven, 1e-11, func(_, t float64) float64 { return 1 / (1 + 9*math.Exp(-t)) })
	}
	checkExact(t, "u_t = u_xx + sin(2*x) + 1", field.Circle(16), uneven, 1e-13, func(x, t float64) float64 {
		return 1 + t + (1-math.Exp(-4*t))*math.Sin(2*x)/4
	})
	// Along the characteristics of this speed, tan(x/2) grows as exp(t).
	checkExact(t, "u_t = -sin(x)*u_x", field.Circle(128), uneven, 2e-9, func(x, t float64) float64 {
		return math.Cos(2 * math.Atan(math.Tan(x/2)*math.Exp(-t)))
	})
}

func TestOrderIsFour(t *testing.T) {
	starts := solve.RandomFields(field.Circle(64), 1, 4, 1, 1)
	for _, eq := range []equation.Equation{
		equation.Burgers.With("nu", 0.02), equation.KdV.With("delta", 0.01), equation.AllenCahn.With("eps", 0.002),
	} {
		end := func(h float64) field.Field {
			return run(t, eq, starts, []float64{0, 0.5}, solve.Options{Step: h}).At(0, 1)
		}
		reference := end(0x1p-13)
		order := math.Log2(field.Distance(end(0x1p-7), reference) / field.Distance(end(0x1p-8), reference))
		t.Logf("%s: order %.3f", eq, order)
		if !(math.Abs(order-4) < 0.1) {
			t.Errorf("%s converges at order %.3f", eq, order)
		}
	}
}

// rungeKutta is a second solver: classical RK4 on the equation's own symbol and remainder.
func rungeKutta(t rapid.TB, eq equation.Equation, u field.Field, h float64, steps int) field.Field {
	symbol, err := eq.Symbol(u.Grid)
	if err != nil {
		t.Fatal(err)
	}
	rest, _ := eq.Remainder()
	slope := func(by float64, along []float64) []float64 {
		v := field.Field{Grid: u.Grid, Values: floats.AddScaledTo(make([]float64, len(along)), u.Values, by, along)}
		rate, err := rest.Rate(v)
		if err != nil {
			t.Fatal(err)
		}
		bins, nonlinear := v.Spectrum(), rate.Spectrum()
		for bin := range bins {
			bins[bin] *= symbol[bin]
			if i, j := u.Grid.Wave(bin); 3*max(i, -i) < u.Grid.N && 3*j < max(u.Grid.Y.N, 1) {
				bins[bin] += nonlinear[bin]
			}
		}
		return field.FromSpectrum(u.Grid, bins).Values
	}
	u.Values = slices.Clone(u.Values)
	for range steps {
		k1 := slope(0, u.Values)
		k2 := slope(h/2, k1)
		k3 := slope(h/2, k2)
		k4 := slope(h, k3)
		for i := range u.Values {
			u.Values[i] += h / 6 * (k1[i] + 2*k2[i] + 2*k3[i] + k4[i])
		}
	}
	return u
}

func TestAnyEquationAgreesWithRungeKutta(t *testing.T) {
	terms := []string{"u*u_x", "u^2*u_x", "u_x^2", "u^5", "u*(1-u)*(u-c)", "c*u*u_x", "(u^3)_xx/50", "u*(u^2)_x", "((2+u)*u_x)_x/50",
		"sin(u)", "cos(x)*u_x", "(sin(x)*u)_x", "c", "1", "exp(c)*sin(2*x)", "u/(3+u)", "sqrt(4+u)", "(c*u+u_x)^2", "u_xxx/50", "(u^2+u^3*c)_x*c", "c*lap(u^3)/50"}
	withY := append([]string{"u*u_y", "u_x*u_y", "sin(y)*u_xy/50", "(cos(x+y)*u)_y", "cos(y)", "lap(u^2)_y/500", "u*lap(u)/50"}, terms...)
	rapid.Check(t, func(t *rapid.T) {
		text, terms, grid := "u_t = c*lap(u)/50 - u^3", terms, field.Circle(rapid.IntRange(3, 24).Draw(t, "points"))
		if rapid.Bool().Draw(t, "planar") {
			terms, grid.Y = withY, field.Axis{N: rapid.IntRange(1, 13).Draw(t, "points in y"), Period: 4 * math.Pi, Origin: 1}
		}
		for _, term := range rapid.SliceOfN(rapid.SampledFrom(terms), 1, 3).Draw(t, "terms") {
			text += rapid.SampledFrom([]string{" + ", " - ", " + 0.5*"}).Draw(t, "sign") + term
		}
		eq, cs := equation.MustParse(text), []float64{0.3, 0.8}
		starts := solve.RandomFields(grid, 2, 12, 0.5, 0)
		solution := run(t, eq, starts, []float64{0, 1e-3}, solve.Options{Step: 2.5e-4, Coefs: map[string][]float64{"c": cs}})
		for i, c := range cs {
			if d := field.Distance(solution.At(i, 1), rungeKutta(t, eq.With("c", c), starts[i], 2.5e-4, 4)); !(d < 1e-10) {
				t.Fatalf("%s: trajectory %d is off by %g", text, i, d)
			}
		}
	})
}

func TestDealiasingKeepsBinsBelowAThird(t *testing.T) {
	for n, kept := range map[int]int{12: 4, 13: 5, 14: 5, 64: 22} {
		starts := solve.RandomFields(field.Circle(n), 1, 3, 1, 0)
		end := run(t, equation.MustParse("u_t = exp(5*u)/200"), starts, []float64{0, 0.1}, solve.Options{Step: 0.1}).At(0, 1)
		for bin, z := range end.Spectrum() {
			if reached := cmplx.Abs(z) > 1e-12; reached != (bin < kept) {
				t.Errorf("%d points: bin %d is %g", n, bin, z)
			}
		}
	}
}

// The floors are those of Appendix B of "When Known Physics Helps Neural PDE Models", for float32 snapshots. They come
// from other random starts, so only their size can agree.
func TestCrankNicolsonFloorsOfTheFamilies(t *testing.T) {
	const dt = 5e-3
	for _, c := range []struct {
		eq               equation.Equation
		amplitude, floor float64
	}{
		{equation.Heat.With("nu", 0.05), 1, 1.5e-11},
		{equation.AdvDiff.With("c", 1).With("nu", 0.03), 1, 4.8e-10},
		{equation.Burgers.With("nu", 0.02), 1, 9.8e-6},
		{equation.KdV.With("delta", 0.01), 1, 4.7e-6},
		// The paper has 1.4e-11 here. An independent JAX solver at the stated amplitude has this.
		{equation.AllenCahn.With("eps", 0.002), 0.3, 1.7e-12},
	} {
		solution := run(t, c.eq, solve.RandomFields(field.Circle(64), 64, 4, c.amplitude, 0), span(40, 39*dt), solve.Options{Step: 1e-3})
		for i, v := range solution.Values {
			solution.Values[i] = float64(float32(v))
		}
		var meanSquare float64
		for i := range 64 * 39 {
			before, after := solution.At(i/39, i%39), solution.At(i/39, i%39+1)
			residual := floats.SubTo(make([]float64, 64), after.Values, before.Values)
			for _, u := range []field.Field{before, after} {
				rate, err := c.eq.Rate(u)
				if err != nil {
					t.Fatal(err)
				}
				floats.AddScaled(residual, -dt/2, rate.Values)
			}
			meanSquare += floats.Dot(residual, residual) / (dt * dt * 64 * 64 * 39)
		}
		t.Logf("%s: %.2g", c.eq, meanSquare)
		if !(meanSquare > c.floor/2 && meanSquare < 2*c.floor) {
			t.Errorf("%s: the mean square residual is %.2g, want about %g", c.eq, meanSquare, c.floor)
		}
	}
}
