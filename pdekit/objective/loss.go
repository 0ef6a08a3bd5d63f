// Package objective holds the losses that a model is trained on, as GoMLX functions.
package objective

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// Step is one predicted time step of a batch, in the model's [Units]. Its nodes are [member, batch, channel, x],
// and in two dimensions y follows x.
type Step struct {
	Input, Prediction, Target *graph.Node
	// Observed weighs the target's points: 0 where there is no label, and elsewhere such that its mean is 1.
	Observed *graph.Node
	// Coefs holds the coefficients that differ by trajectory.
	Coefs map[string]Coef
	// Solved returns the converged float64 solver's step from each input. The steps are computed once, before training.
	Solved func(equation.Equation) *graph.Node
	Grid   field.Grid
	Units  Units
}

// Coef is a coefficient whose value is Scale times Relative, which is [member, batch, 1, …] with the rank of a state.
type Coef struct {
	Relative *graph.Node
	Scale    float64
}

// Loss returns one number for each member, shaped [member]. Like a model, it must build the same graph on every call.
type Loss func(Step) *graph.Node

// Mean averages over everything but the members.
func Mean(x *graph.Node) *graph.Node {
	members := x.Shape().Dim(0)
	count := x.Shape().Size() / members
	return graph.MulScalar(graph.ReduceSum(graph.Reshape(x, members, count), 1), 1/float64(count))
}

// Data is the mean square of prediction − target over the observed points.
func Data(s Step) *graph.Node {
	return Mean(graph.Mul(s.Observed, graph.Square(graph.Sub(s.Prediction, s.Target))))
}

// Rescaled is the mean square of (prediction − target)/Δt over the observed points.
// It is as large as the residual and knows nothing of the equation, which makes it the residual's control.
func Rescaled(s Step) *graph.Node {
	return graph.MulScalar(Data(s), 1/(s.Units.Step*s.Units.Step))
}

// CrankNicolson returns the mean square, over every point, of the residual of u_t = F(u):
//
//	r = (prediction − input)/Δt − (F(input) + F(prediction))/2
//
// F is evaluated as written, with spectral derivatives and no dealiasing. It needs no labels.
func CrankNicolson(eq equation.Equation) Loss {
	return func(s Step) *graph.Node {
		change := graph.MulScalar(graph.Sub(s.Prediction, s.Input), 1/s.Units.Step)
		rates := graph.Add(s.Rate(eq, s.Input), s.Rate(eq, s.Prediction))
		return Mean(graph.Square(graph.Sub(change, graph.MulScalar(rates, 0.5))))
	}
}

// SolverConsistent returns the mean square, over every point, of (prediction − the solver's step from the input)/Δt.
// It needs no labels, and unlike [CrankNicolson] it is zero for the true solution however long Δt is.
func SolverConsistent(eq equation.Equation) Loss {
	return func(s Step) *graph.Node {
		return graph.MulScalar(Mean(graph.Square(graph.Sub(s.Prediction, s.Solved(eq)))), 1/(s.Units.Step*s.Units.Step))
	}
}
