package objective

import "github.com/gomlx/gomlx/core/graph"

// Penalty makes a [Loss] of a function of a step's input and prediction, both in the data's units.
// The function returns what the prior says is zero, in any shape that keeps the member axis first. The loss is its mean square.
func Penalty(violation func(input, prediction *graph.Node) *graph.Node) Loss {
	return func(s Step) *graph.Node {
		inDataUnits := func(u *graph.Node) *graph.Node {
			return graph.AddScalar(graph.MulScalar(u, s.Units.Deviation), s.Units.Mean)
		}
		return Mean(graph.Square(violation(inDataUnits(s.Input), inDataUnits(s.Prediction))))
	}
}

// SpaceMean averages states over the grid, in one dimension or two. The grid's axes are kept, with length 1.
func SpaceMean(u *graph.Node) *graph.Node {
	return graph.ReduceAndKeep(u, graph.ReduceMean, []int{3, 4}[:u.Rank()-3]...)
}

// Mass is the prior that a step conserves ∫u.
func Mass(s Step) *graph.Node {
	return Mean(graph.Square(SpaceMean(graph.Sub(s.Prediction, s.Input))))
}

// Energy is the prior that a step conserves ∫u².
func Energy(s Step) *graph.Node { return Mean(graph.Square(energyGain(s))) }

// Dissipation is the prior that a step does not raise ∫u².
func Dissipation(s Step) *graph.Node { return Mean(graph.Square(graph.MaxScalar(energyGain(s), 0))) }

// energyGain is the mean of u₁² − u₀², with u measured from the data's zero. As a product it loses no digits.
func energyGain(s Step) *graph.Node {
	sum := graph.AddScalar(graph.Add(s.Prediction, s.Input), 2*s.Units.Mean/s.Units.Deviation)
	return SpaceMean(graph.Mul(graph.Sub(s.Prediction, s.Input), sum))
}

// Bounds returns the prior that u stays between low and high, in the data's units. Either may be infinite.
func Bounds(low, high float64) Loss {
	return func(s Step) *graph.Node {
		inModelUnits := func(v float64) float64 { return (v - s.Units.Mean) / s.Units.Deviation }
		under := graph.MinScalar(graph.AddScalar(s.Prediction, -inModelUnits(low)), 0)
		over := graph.MaxScalar(graph.AddScalar(s.Prediction, -inModelUnits(high)), 0)
		return Mean(graph.Square(graph.Add(under, over)))
	}
}
