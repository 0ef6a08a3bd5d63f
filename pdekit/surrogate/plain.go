package surrogate

import (
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/model"

	"github.com/pdekit/lab/pdekit/backend"
)

// Plain makes an ordinary GoMLX model a [Model]. It keeps its variables in the scope, and its states are
// [batch, x, channel], as GoMLX's layers expect. It has no member axis, so a GPU trains it one run at a time.
// It may not change its own variables, as dropout and batch normalisation do.
type Plain func(scope *model.Scope, u *graph.Node) *graph.Node

// Predict implements [Model].
func (f Plain) Predict(w Weights, u *graph.Node) *graph.Node {
	if w.call.bound == nil {
		w.call.layout.Alone = true
	}
	g, dims := u.Graph(), u.Shape().Dimensions
	state := graph.Transpose(graph.Reshape(u, dims[1:]...), 1, 2)
	variables := model.GetStore(g)
	if variables == nil {
		variables = f.variables(g.Backend(), state)
		model.SetStore(g, variables)
	}
	var drawn *model.Store
	var drawnSeed uint64
	for v := range variables.IterVariables() {
		if !v.Trainable {
			v.SetNodeValue(graph.ConstTensor(g, v.MustValue()))
			continue
		}
		p := w.param(v.Path(), v.Shape().Dimensions, func(seed uint64, values []float32) error {
			return backend.Catch(func() {
				if drawn == nil || drawnSeed != seed {
					drawn, drawnSeed = f.initialised(state, seed), seed
				}
				copy(values, tensors.MustCopyFlatData[float32](drawn.GetVariable(v.Path()).MustValue()))
			})
		})
		v.SetNodeValue(graph.Reshape(p, v.Shape().Dimensions...))
	}
	return graph.InsertAxes(graph.Transpose(f(variables.RootScope(), state), 1, 2), 0)
}

// variables returns a store of the variables that f asks for, which it learns on a graph that is thrown away.
func (f Plain) variables(b compute.Backend, state *graph.Node) *model.Store {
	store, g := model.NewStore(), graph.NewGraph(b, "variables")
	model.SetStore(g, store)
	store.SetTraining(g, true)
	f(store.RootScope(), graph.Parameter(g, "u", state.Shape()))
	for v := range store.IterVariables() {
		if v.ChangedInGraph(g) || !v.Trainable && !v.HasValue() {
			panic(fmt.Errorf("it keeps a state of its own in %s: remove the dropout, batch normalisation or other layer that does so", v.Path()))
		}
		if v.Trainable && v.DType() != dtypes.Float32 {
			panic(fmt.Errorf("the variable %s is %s: training is in float32", v.Path(), v.DType()))
		}
	}
	return store
}

// initialised runs the variables' own initialisers, on the Go backend so that every backend starts from the same values.
func (f Plain) initialised(state *graph.Node, seed uint64) *model.Store {
	store := f.variables(state.Graph().Backend(), state)
	err := store.SetRNGStateFromSeed(int64(seed))
	if err == nil {
		err = store.InitializeVariables(gobackend.GetBackend(), nil)
	}
	if err != nil {
		panic(err)
	}
	return store
}
