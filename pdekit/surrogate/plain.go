package surrogate

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/model"

	"github.com/pdekit/lab/pdekit/backend"
)

// Plain makes an ordinary GoMLX model a [Model]. It keeps its variables in the scope, and its states are
// [batch, x, channel] or [batch, x, y, channel], as GoMLX's layers expect. It has no member axis, so a GPU trains it one
// run at a time. It is refused if it changes its own variables, differs between training and inference, or adds a loss of
// its own.
type Plain func(scope *model.Scope, u *graph.Node) *graph.Node

// Predict implements [Model].
func (f Plain) Predict(w Weights, u *graph.Node) *graph.Node {
	g := u.Graph()
	state := graph.TransposeAllAxes(graph.Reshape(u, u.Shape().Dimensions[1:]...), channelsLast[u.Rank()]...)
	// GoMLX names an input of the graph after each variable, so each call needs a scope of its own.
	c := plainCall{f, backend.Backend{Backend: g.Backend()}, state.Shape(), "/" + g.UniqueName("plain")}
	variables, digest := c.trace(false)
	if w.call.bound == nil {
		w.call.layout.Alone = true
		if _, training := c.trace(true); training != digest {
			panic(errors.New("it differs between training and inference, and pdekit trains the graph that it scores: remove what depends on IsTraining"))
		}
	}
	initial := c.initialiser(w.path)
	for v := range variables.IterVariables() {
		if !v.Trainable {
			v.SetNodeValue(graph.ConstTensor(g, v.MustValue()))
			continue
		}
		p := w.param(w.path+strings.TrimPrefix(v.Path(), c.scope), v.Shape().Dimensions, func(seed uint64, values []float32) error {
			return backend.Catch(func() { initial(seed, v.Path(), values) })
		})
		v.SetNodeValue(graph.Reshape(p, v.Shape().Dimensions...))
	}
	model.SetStore(g, variables)
	out := f(variables.Scope(c.scope), state)
	if out.Rank() != state.Rank() {
		panic(fmt.Errorf("it returns %s for a state of %s: keep the batch, the grid and the channels as axes", out.Shape(), state.Shape()))
	}
	return graph.InsertAxes(graph.TransposeAllAxes(out, channelsFirst[u.Rank()]...), 0)
}

// These move the channels of a plain model's state to the end and back, by the rank of a [Model]'s state.
var (
	channelsLast  = map[int][]int{4: {0, 2, 1}, 5: {0, 2, 3, 1}}
	channelsFirst = map[int][]int{4: {0, 2, 1}, 5: {0, 3, 1, 2}}
)

// plainCall is one application of a plain model.
type plainCall struct {
	f       Plain
	backend backend.Backend
	state   shapes.Shape
	scope   string
}

// trace builds the model on a graph that is thrown away, and returns its variables and the graph's digest.
func (c plainCall) trace(training bool) (*model.Store, [32]byte) {
	store := model.NewStore()
	digest, err := c.backend.Digest(func(g *graph.Graph) []*graph.Node {
		model.SetStore(g, store)
		store.SetTraining(g, training)
		out := c.f(store.Scope(c.scope), graph.Parameter(g, "u", c.state))
		for v := range store.IterVariables() {
			if v.ChangedInGraph(g) || !v.Trainable && !v.HasValue() {
				panic(fmt.Errorf("it keeps a state of its own in %s: remove the dropout, batch normalisation or other layer that does so", v.Name()))
			}
			if v.Trainable && v.DType() != dtypes.Float32 {
				panic(fmt.Errorf("the variable %s is %s: training is in float32", v.Name(), v.DType()))
			}
		}
		for param := range store.IterGraphParams(g) {
			if _, loss := param.Value.(*graph.Node); loss {
				panic(errors.New("it adds a loss of its own, such as a regulariser, which would be ignored: remove it, and use WeightDecay or a penalty"))
			}
		}
		return []*graph.Node{out}
	})
	if err != nil {
		panic(err)
	}
	return store, digest
}

// initialiser returns a function that fills in one variable's first values. It runs the variables' own initialisers,
// all at once for each seed, on the Go backend so that every backend starts from the same values.
func (c plainCall) initialiser(name string) func(seed uint64, path string, values []float32) {
	var mu sync.Mutex
	var drawn *model.Store
	var drawnSeed uint64
	return func(seed uint64, path string, values []float32) {
		mu.Lock()
		defer mu.Unlock()
		if drawn == nil || drawnSeed != seed {
			store, _ := c.trace(false)
			if err := errors.Join(store.SetRNGStateFromSeed(int64(seed^hashOf(name))), store.InitializeVariables(gobackend.GetBackend(), nil)); err != nil {
				panic(err)
			}
			drawn, drawnSeed = store, seed
		}
		copy(values, tensors.MustCopyFlatData[float32](drawn.GetVariable(path).MustValue()))
	}
}
