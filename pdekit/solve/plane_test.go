package solve_test

import (
	"fmt"
	"math"
	"math/big"
	"math/cmplx"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
	"gonum.org/v1/gonum/floats"
)

// oblong has periods of 2π and 4π.
func oblong(nx, ny int) field.Grid {
	return field.Grid{N: nx, Period: 2 * math.Pi, Origin: -1, Y: field.Axis{N: ny, Period: 4 * math.Pi, Origin: 2}}
}

// named are right sides that suit a line and, with their terms in y, a plane.
var named = map[string][2]string{
	"Kuramoto–Sivashinsky": {"-u_x^2/2 - lap(u) - lap(lap(u))/4", " - u_y^2/2"},
	"Fisher–KPP":           {"0.1*lap(u) + u*(1 - u)", ""},
	"Swift–Hohenberg":      {"0.3*u - (u + 2*lap(u) + lap(lap(u))) - u^3", ""},
	"Cahn–Hilliard":        {"0.1*lap(u^3 - u - 0.3*lap(u))", ""},
	"a flux":               {"0.1*lap(u) - (u^2/2)_x", " - (u^2/2)_y"},
	"functions":            {"0.1*lap(u) + sin(u) - tanh(u)*exp(-u)", ""},
	"varying and forced":   {"0.1*((2 + cos(x))*u_x)_x + sin(x)*u^2 + cos(2*x)", " + 0.1*((2 + cos(y))*u_y)_y + sin(y)*u^2 + cos(2*y)"},
}

func TestExactSolutionsInThePlane(t *testing.T) {
	for text, exact := range map[string]func(x, y, t float64) float64{
		"0.1*lap(u) - u_x + 2*u_y + 0.1*u_xy + 0.3*u_xyy": func(x, y, t float64) float64 {
			return math.Exp(-0.325*t) * math.Cos(2*(x-t)-1.5*(y+2*t)-1.35*t)
		},
		// The Cole–Hopf transform of a decaying product of waves.
		"0.5*lap(u) - (u_x^2 + u_y^2)/2": func(x, y, t float64) float64 {
			return -math.Log(3 + math.Exp(-0.625*t)*math.Cos(x)*math.Sin(y/2))
		},
		// Burgers' solution along x + y/2, on which the speed is 2u and the viscosity 1.
		"0.8*lap(u) - u*u_x - (u^2)_y": func(x, y, t float64) float64 { return math.Sin(x+y/2) / (3*math.Exp(t) + math.Cos(x+y/2)) },
		"lap(u) + sin(x)*cos(y) + 1":   func(x, y, t float64) float64 { return 1 + t + (1-math.Exp(-2*t))*math.Sin(x)*math.Cos(y)/2 },
		// Each point grows logistically, at a rate of its own.
		"(1 + 0.5*sin(x)*cos(y/2))*u*(1 - u)": func(x, y, t float64) float64 { return 1 / (1 + 4*math.Exp(-t*(1+0.5*math.Sin(x)*math.Cos(y/2)))) },
	} {
		for _, grid := range []field.Grid{oblong(48, 54), oblong(45, 49)} {
			at := func(t float64) field.Field {
				return grid.SampleXY(func(x, y float64) float64 { return exact(x, y, t) })
			}
			solution := run(t, equation.MustParse("u_t = "+text), []field.Field{at(0)}, []float64{0, 0.1, 0.2, 0.4, 1}, solve.Options{})
			for i, time := range solution.Times {
				if d := field.Distance(solution.At(0, i), at(time)); !(d < 2e-9) {
					t.Errorf("%s on %s points is off by %g at t = %g", text, grid.Size(), d, time)
				}
			}
		}
	}
}

// A forcing, worked out by hand, makes w = sin x or sin x·cos(y/2) a steady state. In both, lap(w) = −q·w.
func TestManufacturedSteadyStates(t *testing.T) {
	for _, c := range []struct {
		grid     field.Grid
		w, slope string // slope is |∇w|²
		q        float64
	}{
		{field.Circle(15), "sin(x)", "cos(x)^2", 1},
		{oblong(12, 15), "(sin(x)*cos(y/2))", "((cos(x)*cos(y/2))^2 + (sin(x)*sin(y/2))^2/4)", 1.25},
	} {
		ks := "-u_x^2/2"
		if c.grid.Planar() {
			ks += " - u_y^2/2"
		}
		start := c.grid.SampleXY(func(x, y float64) float64 { return math.Sin(x) * math.Cos(y/2) })
		for _, text := range []string{
			ks + " - lap(u) - lap(lap(u)) + S/2 - Q*W + Q^2*W",
			"lap(u) + u*(1 - u) + Q*W - W*(1 - W)",
			"0.3*u - (u + 2*lap(u) + lap(lap(u))) - u^3 - 0.3*W + (1 - Q)^2*W + W^3",
			"lap(u^3 - u - lap(u)) - 6*W*S + 3*Q*W^3 - Q*W + Q^2*W",
		} {
			eq := equation.MustParse("u_t = " + strings.NewReplacer("W", c.w, "S", c.slope, "Q", fmt.Sprint(c.q)).Replace(text))
			if d := field.Distance(run(t, eq, []field.Field{start}, []float64{0, 1}, solve.Options{Step: 0.01}).At(0, 1), start); !(d < 1e-12) {
				t.Errorf("%s drifts by %g on %s points", text, d, c.grid.Size())
			}
		}
	}
}

func TestNamedEquationsReachOrderFour(t *testing.T) {
	for name, text := range named {
		for i, grid := range []field.Grid{field.Circle(21), oblong(16, 21)} {
			eq, starts := equation.MustParse("u_t = "+text[0]+text[1][:i*len(text[1])]), solve.RandomFields(grid, 1, 2, 0.5, 1)
			end := func(h float64) field.Field {
				return run(t, eq, starts, []float64{0, 0.5}, solve.Options{Step: h}).At(0, 1)
			}
			// A stiff equation shows its order only at short steps, so halve until little error is left.
			var order float64
			for h, change := 0x1p-3, 1.0; change > 1e-11; h /= 2 {
				next := field.Distance(end(h), end(h/2))
				order, change = math.Log2(change/next), next
			}
			t.Logf("%s on %s points: order %.2f", name, grid.Size(), order)
			if !(order > 3.8) {
				t.Errorf("%s converges at order %.2f on %s points", name, order, grid.Size())
			}
		}
	}
}

func TestAFieldThatVariesInOneDirectionFollowsTheLine(t *testing.T) {
	line := field.Grid{N: 27, Period: 4 * math.Pi, Origin: 2}
	start := solve.RandomFields(line, 1, 4, 0.5, 0)[0]
	inX, inY := line, oblong(6, 27)
	inX.Y = field.Axis{N: 4, Period: 1}
	spread := func(f field.Field, grid field.Grid) field.Field {
		out := field.Field{Grid: grid, Values: make([]float64, grid.Points())}
		for p := range out.Values {
			out.Values[p] = f.Values[map[field.Grid]int{inX: p / 4, inY: p % 27}[grid]]
		}
		return out
	}
	for name, text := range named {
		end := func(text string, start field.Field) field.Field {
			return run(t, equation.MustParse("u_t = "+text), []field.Field{start}, []float64{0, 0.5}, solve.Options{Step: 0.01}).At(0, 1)
		}
		turned := strings.NewReplacer("exp", "exp", "x", "y").Replace(text[0])
		for grid, planar := range map[field.Grid]string{inX: text[0], inY: turned} {
			if d := field.Distance(end(planar, spread(start, grid)), spread(end(text[0], start), grid)); !(d < 1e-13) {
				t.Errorf("%s on %s points is %g from the line", name, grid.Size(), d)
			}
		}
	}
}

// Rounding gives the spectrum a part that no real field has. If it stayed, the unstable waves would amplify it by e^150.
func TestALongUnstableRunStaysBoundedAndKeepsItsMass(t *testing.T) {
	starts := solve.RandomFields(field.Torus(24, 25), 1, 4, 0.1, 0)
	floats.AddConst(0.2, starts[0].Values)
	end := run(t, equation.MustParse("u_t = lap(u^3 - u - 0.1*lap(u))"), starts, []float64{0, 60}, solve.Options{Step: 0.01}).At(0, 1)
	if math.Abs(end.Peak()-1) > 0.2 || math.Abs(end.Mean()-0.2) > 1e-12 {
		t.Errorf("Cahn–Hilliard ends with a peak of %g and a mean of %g", end.Peak(), end.Mean())
	}
}

func TestYOnALineIsRefused(t *testing.T) {
	_, err := solve.Run(t.Context(), equation.MustParse("u_t = u_xx + u*u_y"), solve.RandomFields(field.Circle(8), 1, 2, 1, 0), []float64{0, 1}, solve.Options{})
	if err == nil || !strings.Contains(err.Error(), "the grid has only x") {
		t.Errorf("got %v", err)
	}
}

func TestAliasedLeavesTheRemainderWhole(t *testing.T) {
	for _, grid := range []field.Grid{field.Circle(8), field.Circle(9), oblong(6, 5), oblong(5, 6)} {
		start := solve.RandomFields(grid, 1, 9, 0.5, 0)[0]
		got := run(t, equation.MustParse("u_t = u^2"), []field.Field{start}, []float64{0, 1}, solve.Options{Aliased: true}).At(0, 1)
		for i, u := range start.Values {
			if want := u / (1 - u); math.Abs(got.Values[i]-want) > 1e-8 {
				t.Fatalf("%s points: value %d is %g, want %g", grid.Size(), i, got.Values[i], want)
			}
		}
	}
}

// With φₙ(z) = Σ zʲ/(j+n)!, the weights are φ₁(z/2)/2, φ₁ − 3φ₂ + 4φ₃, 2φ₂ − 4φ₃ and 4φ₃ − φ₂.
func TestCoefficientsMatchTheirSeries(t *testing.T) {
	phi := func(n int64, z complex128) (sum complex128) {
		for j := int64(50); j >= 0; j-- {
			factorial, _ := new(big.Int).MulRange(1, j+n).Float64()
			sum = sum*z + complex(1/factorial, 0)
		}
		return sum
	}
	for _, z := range []complex128{0, 1e-9, -0.5, 0.99i, 1i, -1 + 2i, -3} {
		stage, first, middle, last := solve.Coefficients(z)
		one, two, three := phi(1, z), phi(2, z), phi(3, z)
		for i, gap := range []complex128{stage - phi(1, z/2)/2, first - (one - 3*two + 4*three), middle - (2*two - 4*three), last - (4*three - two)} {
			if !(cmplx.Abs(gap) < 1e-14) {
				t.Errorf("weight %d at %v is off by %v", i, z, gap)
			}
		}
	}
}

func TestRandomFieldsInThePlaneFavourNoDirectionAndNoGrid(t *testing.T) {
	grid := field.Torus(9, 12)
	energies := make([]float64, grid.Bins())
	for _, f := range solve.RandomFields(grid, 1000, 3, 1, 0) {
		floats.Add(energies, f.Energies())
	}
	of := map[[2]int]float64{}
	for bin, energy := range energies {
		i, j := grid.Wave(bin)
		if inside := bin > 0 && i*i+j*j <= 9; inside != (energy > 1e-20) {
			t.Errorf("the wave (%d, %d) has energy %g", i, j, energy)
		}
		of[[2]int{max(i, -i), j}] += energy
	}
	if ratio := of[[2]int{2, 0}] / of[[2]int{0, 2}]; math.Abs(ratio-1) > 0.15 {
		t.Errorf("x has %g times the energy of y", ratio)
	}
	coarse, fine := solve.RandomFields(grid, 1, 3, 1, 0)[0], solve.RandomFields(field.Torus(16, 15), 1, 3, 1, 0)[0].Resample(grid)
	if d := field.Distance(fine.Scale(1/fine.Peak()), coarse); d > 1e-13 {
		t.Errorf("a finer grid gives a field that is %g away", d)
	}
}
