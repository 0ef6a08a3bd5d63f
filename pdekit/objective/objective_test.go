package objective_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/spectral"
)

var texts = []string{
	"u_t = 0.05*u_xx", "u_t = -u*u_x + nu*u_xx", "u_t = -u*u_x - 0.01*u_xxx", "u_t = 0.002*u_xx + u - u^3", "u_t = -(u^2/2)_x + sin(2*pi*x/5)",
	"u_t = (nu*(2+cos(2*pi*x/5))*u_x)_x", "u_t = exp(-u)*abs(u - 3) + log(u)/u^2 - sqrt(u)*tanh(u)", "u_t = 3", "u_t = lap(u^2)", "u_t = -2*u^1.5 + nu",
}

func TestRateAgreesWithTheEquationInAnyUnits(t *testing.T) {
	checkRates(t, field.Grid{N: 24, Period: 5, Origin: -1}, texts)
	checkRates(t, field.Grid{N: 10, Period: 5, Origin: -1, Y: field.Axis{N: 9, Period: 3, Origin: 2}}, []string{
		"u_t = -u*u_x + nu*u_xx", "u_t = -(u_x^2 + u_y^2)/2 - lap(u) - nu*lap(lap(u))", "u_t = lap(u^3 - u) + u_xy", "u_t = sin(2*pi*y/3)",
		"u_t = ((2+cos(2*pi*y/3))*u_y)_y - (u*sin(2*pi*x/5))_x", "u_t = lap(sin(2*pi*x/5)) + (nu*cos(2*pi*y/3))_y + sin(2*pi*x/5)_y",
	})
}

func checkRates(t *testing.T, grid field.Grid, texts []string) {
	t.Helper()
	state := append([]int{1, 1, 1}, grid.Dims()...)
	u := solve.RandomFields(grid, 1, 3, 1, 1)[0]
	floats.AddConst(2.5, u.Values)
	for _, units := range []objective.Units{{Deviation: 1, Interval: 0.1, Step: 0.1}, {Mean: 2.5, Deviation: 0.3, Interval: 0.1, Step: 0.004}} {
		for _, text := range texts {
			eq := equation.MustParse(text)
			bound := eq
			if eq.Unbound() != nil {
				bound = eq.With("nu", 0.02)
			}
			want, err := bound.Rate(u)
			if err != nil {
				t.Fatal(err)
			}
			floats.Scale(units.Interval/units.Step/units.Deviation, want.Values)
			scaled := slices.Clone(u.Values)
			floats.AddConst(-units.Mean, scaled)
			floats.Scale(1/units.Deviation, scaled)
			step := func(x *graph.Node) objective.Step {
				return objective.Step{
					Input: spectral.Constant(x, scaled, state...), Prediction: graph.Reshape(x, state...), Grid: grid, Units: units,
					Coefs: map[string]objective.Coef{"nu": {Relative: spectral.Constant(x, []float64{0.5}, slices.Repeat([]int{1}, len(state))...), Scale: 0.04}},
				}
			}
			got := graphtest.Eval(t, scaled, func(x *graph.Node) *graph.Node { return step(x).Rate(eq, step(x).Prediction) })
			graphtest.Near(t, text, got, want.Values, 1e-4)
			moved := floats.AddTo(make([]float64, len(scaled)), scaled, graphtest.Normal(len(scaled), 0.05, 1))
			graphtest.CheckGradient(t, moved, func(x *graph.Node) *graph.Node { return objective.CrankNicolson(eq)(step(x)) }, 0)
		}
	}
}

// For u = exp(−t)·sin x and u_t = u_xx, the residual of a step h is sin x times (exp(−h) − 1)/h + (1 + exp(−h))/2.
func TestResidualOfAnExactSolution(t *testing.T) {
	grid := field.Circle(8)
	for _, h := range []float64{0.8, 0.4} {
		got := graphtest.Eval(t, grid.Sample(math.Sin).Values, func(x *graph.Node) *graph.Node {
			u := graph.Reshape(x, 1, 1, 1, grid.N)
			step := objective.Step{Input: u, Prediction: graph.MulScalar(u, math.Exp(-h)), Grid: grid, Units: objective.Units{Deviation: 1, Interval: h, Step: h}}
			return objective.CrankNicolson(equation.Heat.With("nu", 1))(step)
		})
		r := math.Expm1(-h)/h + (1+math.Exp(-h))/2
		graphtest.Near(t, "the residual", got, []float64{r * r / 2}, 1e-3)
	}
}

func TestOnlyObservedPointsCountAndMembersStayApart(t *testing.T) {
	got := graphtest.Eval(t, []float64{1, 100, 3, 100, 100, 2, 100, 2}, func(x *graph.Node) *graph.Node {
		step := objective.Step{
			Prediction: graph.Reshape(x, 2, 1, 1, 4), Target: spectral.Constant(x, make([]float64, 8), 2, 1, 1, 4),
			Observed: spectral.Constant(x, []float64{2, 0, 2, 0, 0, 2, 0, 2}, 2, 1, 1, 4), Units: objective.Units{Step: 0.1},
		}
		return graph.Concatenate([]*graph.Node{objective.Data(step), objective.Rescaled(step)}, 0)
	})
	graphtest.Near(t, "the losses", got, []float64{5, 4, 500, 400}, 1e-6)
}

func wave(level, amplitude float64) field.Trajectories {
	t := field.NewTrajectories(field.Circle(64), []float64{0, 0.5}, 1)
	for i, x := range t.Grid.X() {
		t.At(0, 0).Values[i], t.At(0, 1).Values[i] = level+amplitude*math.Sin(x), level+amplitude*math.Cos(x)
	}
	return t
}

func TestNaturalUnitsOfASmallWaveOnALargeMean(t *testing.T) {
	units, err := objective.Natural(wave(1e8, 0.01))
	if err != nil || math.Abs(units.Deviation*math.Sqrt2-0.01) > 1e-7 {
		t.Errorf("got %+v, %v", units, err)
	}
	single := wave(1000, 0.01)
	for i, v := range single.Values {
		single.Values[i] = float64(float32(v))
	}
	if units, err = objective.Natural(single); err != nil || math.Abs(units.Deviation-0.00707) > 1e-5 {
		t.Errorf("float32 values give %+v, %v", units, err)
	}
	if _, err := objective.Natural(wave(3, 0)); err == nil {
		t.Error("a field that never changes was accepted")
	}
}

func ExampleNatural() {
	units, _ := objective.Natural(wave(50, 2))
	fmt.Printf("mean %.0f, deviation %.3f, step %.3f\n", units.Mean, units.Deviation, units.Step)
	// Output: mean 50, deviation 1.414, step 1.414
}
