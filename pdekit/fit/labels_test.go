package fit

import (
	"math"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// shift is the model u + w, which starts at w = 0.
var shift = surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
	return graph.Add(u, w.Param("shift", 0, 1, 1, 1))
})

func trainOne(t *testing.T, data field.Trajectories, model surrogate.Model, penalty objective.Loss, s Settings) Outcome {
	t.Helper()
	return must(Train(t.Context(), must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), model, penalty, s)), nil))[0]
}

// drifting has the snapshots 0, step, 2·step, ... at times 0, 1, 2, ...
func drifting(step float64) field.Trajectories {
	data := field.NewTrajectories(field.Circle(64), []float64{0, 1, 2, 3, 4}, 16)
	for i := range data.Values {
		data.Values[i] = step * float64(i/64%5)
	}
	return data
}

// The data is resolved and each trajectory has its own viscosity, so the solver's step is the label.
func TestOnCleanDenseDataTheSolverResidualIsTheRescaledLoss(t *testing.T) {
	s := Settings{Weight: 0.1, Updates: 100, Batch: 7, Rate: 0.01}
	solver, rescaled := trainOne(t, burgers(), small, objective.SolverConsistent(equation.Burgers), s), trainOne(t, burgers(), small, objective.Rescaled, s)
	graphtest.Near(t, "the weights", widen(solver.Weights), widen(rescaled.Weights), 1e-4)
	graphtest.Near(t, "the losses", solver.Losses, rescaled.Losses, 1e-4)
}

// The labels say +1, at one point in 64, and the equation says +3: the least of (w − 1)² + λ(w − 3)² is their weighted mean.
func TestTheSolverResidualFollowsTheEquationAndNotTheLabels(t *testing.T) {
	got := trainOne(t, drifting(1), shift, objective.SolverConsistent(equation.MustParse("u_t = 3 + u_xx")), Settings{Weight: 3, Density: 1. / 64, Updates: 500, Rate: 0.1})
	graphtest.Near(t, "the shift", widen(got.Weights), []float64{2.5}, 1e-3)
}

func TestTheSolverResidualRefusesInputsThatItDidNotSolveFrom(t *testing.T) {
	for _, s := range []Settings{{Noise: 0.1}, {Steps: 2}} {
		_, err := Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, objective.SolverConsistent(equation.Burgers), s)
		if err == nil || !strings.Contains(err.Error(), "Crank–Nicolson") {
			t.Errorf("%+v gave %v", s, err)
		}
	}
}

// A model that does nothing to still data pays only for the labels' errors. Every batch is the whole set.
func TestLabelNoiseIsDrawnOnceForEachSeed(t *testing.T) {
	losses := func(seed uint64) []float64 {
		return trainOne(t, drifting(0), shift, nil, Settings{Seed: seed, LabelNoise: 0.5, Updates: 2 * Window, Rate: 1e-20}).Losses
	}
	first, second := losses(0), losses(1)
	if math.Abs(first[0]/0.25-1) > 0.1 || math.Abs(first[1]/first[0]-1) > 1e-5 || math.Abs(second[0]/first[0]-1) < 1e-4 {
		t.Errorf("the losses are %v and %v, and should be near 0.25, steady, and not the same", first, second)
	}
}

// The loss (w − 1)² has the gradient 2(w − 1), so Adam can be followed by hand.
func TestTheScheduleTheBetasAndTheRecordedGradients(t *testing.T) {
	s := Settings{Updates: 100, Rate: 0.01, FinalRate: 0.5, Beta1: 0.7, Beta2: 0.9, Epsilon: 1, Clip: 10}
	var w, m, v float64
	var sizes []float64
	for step := 1.0; step <= 100; step++ {
		g, rate := 2*(w-1), s.Rate*min(step/10, 0.5+0.5*(1+math.Cos(math.Pi*max(step-10, 0)/90))/2)
		m, v = 0.7*m+0.3*g, 0.9*v+0.1*g*g
		size := math.Sqrt(v / (1 - math.Pow(0.9, step)))
		if w -= rate * m / (1 - math.Pow(0.7, step)) / (size + 1); int(step)%Window == 0 {
			sizes = append(sizes, size)
		}
	}
	got := trainOne(t, drifting(1), shift, nil, s)
	graphtest.Near(t, "the shift", widen(got.Weights), []float64{w}, 1e-5)
	graphtest.Near(t, "the sizes", []float64{got.Gradients[0].Median, got.Gradients[1].Median}, sizes, 1e-5)
	for i, size := range sizes {
		if g := got.Gradients[i]; g.Update != (i+1)*Window || (g.Stalled == 1) != (size < s.Epsilon) {
			t.Errorf("a size of %g was recorded as %+v", size, g)
		}
	}
}

func TestThePenaltyOfTruthIsTheFloat64Floor(t *testing.T) {
	data := burgers()
	floor := must(diagnose.ResidualFloor(equation.Burgers, data)).Residual
	got := must(prepared(data).PenaltyOfTruth(t.Context(), graphtest.Backend(t), residual))
	graphtest.Near(t, "the floor", []float64{got}, []float64{floor * floor}, 1e-3)
	if solver := must(prepared(data).PenaltyOfTruth(t.Context(), graphtest.Backend(t), objective.SolverConsistent(equation.Burgers))); solver > 1e-8*got {
		t.Errorf("the truth pays %g under the solver's residual, and %g under Crank–Nicolson", solver, got)
	}
}
