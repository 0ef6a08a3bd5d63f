package fit

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// A layer turns cos x into re·cos x − im·sin x, so this target gives its weight the gradient 0.3 + 0.4i.
// Adam on one complex number would move the parts by 0.6 and 0.8 of the rate.
func TestAComplexWeightIsTwoRealParametersToAdam(t *testing.T) {
	const rate = 0.01
	layer := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node { return surrogate.Spectral(w, u, 1, 2) })
	start := widen(must(must(surrogate.Trace(graphtest.Backend(t), layer, 1, 8)).Initial(0)))
	re, im := start[1], start[3]
	data := field.NewTrajectories(field.Circle(8), []float64{0, 1}, 1)
	copy(data.At(0, 0).Values, data.Grid.Sample(math.Cos).Values)
	copy(data.At(0, 1).Values, data.Grid.Sample(func(x float64) float64 { return (re-0.3)*math.Cos(x) - (im-0.4)*math.Sin(x) }).Values)
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), layer, nil, Settings{Updates: 1, Rate: rate, FinalRate: 1}))
	end := widen(must(Train(t.Context(), jobs, nil))[0].Weights)
	graphtest.Near(t, "the first step", []float64{re - end[1], im - end[3]}, []float64{rate, rate}, 1e-4)
}

// The model squares its input, which shows what it was given.
func TestEveryStateIsScaledByTheTrainingStatistics(t *testing.T) {
	square := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		return graph.Add(graph.Square(u), surrogate.Readout(w, u, 1))
	})
	data := field.NewTrajectories(field.Circle(8), []float64{0, 1}, 1)
	for i := range data.Values {
		data.Values[i] = 50 + 2*math.Pow(-1, float64(i+i/8))
	}
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), must(NewData(data, objective.Natural)), square, nil, Settings{Updates: 1, Rate: 1e-12}))
	trained := Trained{Job: jobs[0], Outcome: must(Train(t.Context(), jobs, nil))[0]}
	// The same field alone, as in training, and then among others with a mean and a deviation of their own.
	other := data.Grid.Sample(func(x float64) float64 { return 60 + 5*math.Sin(x) })
	for _, states := range [][]field.Field{{data.At(0, 0)}, {other, data.At(0, 0), other}} {
		for i, got := range must(trained.Step(t.Context(), states, nil)) {
			var want []float64
			for _, u := range states[i].Values {
				want = append(want, 50+(u-50)*(u-50)/2)
			}
			graphtest.Near(t, "the prediction", got.Values, want, 1e-6)
		}
	}
}
