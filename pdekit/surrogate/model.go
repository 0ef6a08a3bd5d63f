// Package surrogate holds the models that learn one time step, and the layers that they are made of.
//
// A model is a GoMLX function from a state to the next. States are [member, batch, channel, x], or
// [member, batch, channel, x, y] in two dimensions, and the layers take either. The members are
// independent copies of the model, each with its own weights, which lets a GPU train many runs as one computation.
// A function that uses only this package's layers and pointwise operations needs no thought for them.
//
// As everywhere in a GoMLX graph, a layer reports misuse by a panic. Training returns it as an error.
package surrogate

import "github.com/gomlx/gomlx/core/graph"

// Model predicts the next state. The result has the shape of u. Predict is called many times, from several goroutines,
// and must build the same graph each time. A state's prediction may not depend on the rest of its batch.
type Model interface {
	Predict(w Weights, u *graph.Node) *graph.Node
}

// Func makes a function a [Model].
type Func func(w Weights, u *graph.Node) *graph.Node

// Predict calls f.
func (f Func) Predict(w Weights, u *graph.Node) *graph.Node { return f(w, u) }
