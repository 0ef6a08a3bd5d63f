package diagnose_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

// With Pu = cos 3x and Qu = cos 5x, the only wave of (Qu)(u + Pu) that P keeps, beside the mean, is cos 2x.
func TestClosureOfTwoWaves(t *testing.T) {
	coarse := field.Circle(8)
	tau, err := diagnose.Closure(equation.Burgers.With("nu", 0.3), field.Circle(64).Sample(func(x float64) float64 { return math.Cos(3*x) + math.Cos(5*x) }), coarse)
	if want := coarse.Sample(func(x float64) float64 { return -math.Sin(2 * x) }); err != nil || field.Distance(tau, want) > 1e-13 {
		t.Errorf("got %v and %v", tau.Values, err)
	}
}

func TestClosureIsZeroWhenLinearAndTheIdentityWhenQuadratic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := solve.RandomFields(field.Circle(rapid.IntRange(128, 150).Draw(t, "fine")), 1, 30, 1, rapid.Uint64().Draw(t, "seed"))[0]
		coarse := field.Circle(rapid.IntRange(4, 40).Draw(t, "coarse"))
		if tau, err := diagnose.Closure(equation.MustParse("u_t = u - u_x + 0.1*u_xx - 0.01*u_xxx"), u, coarse); err != nil || tau.Norm() > 1e-12 {
			t.Fatalf("a linear equation gave %g and %v", tau.Norm(), err)
		}
		want := diagnose.Tail(u, coarse).Mul(u.Add(u.LowPass(coarse))).Derivative(1).Scale(0.5).Truncate(coarse)
		if tau, err := diagnose.Closure(equation.KdV.With("delta", 0.01), u, coarse); err != nil || tau.Sub(want).Norm() > 1e-12 {
			t.Fatalf("KdV missed the identity by %g: %v", tau.Sub(want).Norm(), err)
		}
	})
}

// pair returns one pair that starts at a sum of two waves and changes by another.
func pair(start, change func(float64) float64) field.Trajectories {
	t := field.NewTrajectories(field.Circle(16), []float64{0, 0.5}, 1)
	copy(t.At(0, 0).Values, t.Grid.Sample(start).Values)
	copy(t.At(0, 1).Values, t.Grid.Sample(start).Add(t.Grid.Sample(change)).Values)
	return t
}

// A filter can turn cos x into 3·sin x, and cannot make 4·cos 2x from nothing.
func TestNonRedundancyIsTheShareThatNoFilterCanMake(t *testing.T) {
	r := diagnose.NonRedundancy(pair(math.Cos, func(x float64) float64 { return 3*math.Sin(x) + 4*math.Cos(2*x) }), 0)
	if plain, weighted := r.Share(), r.Weighted(field.Circle(16).DerivativeSymbol(1)); math.Abs(plain-0.8) > 1e-12 || math.Abs(weighted-8/math.Hypot(3, 8)) > 1e-12 {
		t.Errorf("got %g and %g", plain, weighted)
	}
}

// From cos x to cos x / 2 in half a unit of time, u_t = u_xx leaves (−1 + 3/4)·cos x.
func TestResidualFloorOfOnePair(t *testing.T) {
	data := pair(math.Cos, func(x float64) float64 { return -math.Cos(x) / 2 })
	data.Coefs = map[string][]float64{"nu": {1}}
	if floor, err := diagnose.ResidualFloor(equation.Heat, data); err != nil || math.Abs(floor.Share()-0.25) > 1e-12 || math.Abs(floor.Rate-math.Sqrt(0.5)) > 1e-12 {
		t.Errorf("got %+v and %v", floor, err)
	}
}

func TestBandwidthCountsFromTheMean(t *testing.T) {
	data := pair(func(x float64) float64 { return 3*math.Cos(x) + math.Sin(4*x) }, func(float64) float64 { return 0 })
	if most, all := diagnose.Bandwidth(data, 0.89), diagnose.Bandwidth(data, 0.91); most != 2 || all != 5 {
		t.Errorf("got %d and %d", most, all)
	}
}

func TestEachResidualBindsEachTrajectory(t *testing.T) {
	data := field.NewTrajectories(field.Circle(16), []float64{0, 0.5, 1}, 2)
	data.Coefs = map[string][]float64{"nu": {1, 3}}
	for i := range data.Values {
		data.Values[i] = float64(1+i/16%3) * math.Sin(data.Grid.X()[i%16])
	}
	// With u = a·sin x, the residual is (2 + ν·(a₀ + a₁)/2)·sin x.
	var peaks []float64
	err := diagnose.EachResidual(equation.Heat, data, func(r, _, _ field.Field) { peaks = append(peaks, r.Peak()) })
	if want := []float64{3.5, 4.5, 6.5, 9.5}; err != nil || !floats.EqualApprox(peaks, want, 1e-12) {
		t.Errorf("got the peaks %v, %v; want %v", peaks, err, want)
	}
}

func TestOneStepWeighsEveryPairOfALargeSet(t *testing.T) {
	data := field.NewTrajectories(field.Circle(1<<16), []float64{0, 1, 2}, 5)
	data.Coefs = map[string][]float64{"miss": {0.1, 0.2, 0.3, 0.4, 1}}
	floats.AddConst(1, data.Values)
	step := func(_ context.Context, states []field.Field, coefs map[string][]float64) (next []field.Field, _ error) {
		for i, state := range states {
			next = append(next, state.Scale(1+coefs["miss"][i]))
		}
		return next, nil
	}
	if got, err := diagnose.OneStep(t.Context(), step, data, 0); err != nil || math.Abs(got-0.4) > 1e-9 {
		t.Errorf("got %g, %v; want 0.4", got, err)
	}
}
