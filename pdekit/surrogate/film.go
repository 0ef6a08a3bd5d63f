package surrogate

import (
	"cmp"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"
)

// FiLM is an [FNO] that adapts to a task with no gradient step: the mean of the support pairs' tokens, from [Encode],
// sets a scale and a shift for each channel after each block. It commutes with shifts of the state, and ignores the
// order of the pairs. The zero value has the FNO's sizes, and trains with support sets of 8 pairs.
type FiLM struct {
	Width, Modes, Depth int
	// Pairs is the size of a support set in training. Prediction takes any number.
	Pairs int
}

// Predict implements [Model].
func (f FiLM) Predict(w Weights, u *graph.Node) *graph.Node {
	width, modes, depth := sizes("FiLM", u, f.Width, f.Modes, f.Depth)
	pairs := cmp.Or(f.Pairs, defaultPairs)
	w.describe(Description{Name: "film", Width: width, Modes: modes, Depth: depth, Pairs: pairs})
	tokens := Encode(w.In("encoder"), w.Support(pairs), width, modes)
	h := Modulate(w.In("film0"), LiftedBlock(w.In("lift"), w.In("block0"), w.Inputs(u), width, modes), tokens)
	for i := 1; i < depth; i++ {
		h = Modulate(w.In("film%d", i), Block(w.In("block%d", i), h, modes), tokens)
	}
	h = GELU(Pointwise(w.In("hidden"), h, width))
	return graph.Add(u, Readout(w.In("readout"), h, channels(u)))
}

// Modulate returns (1 + scale)·h + shift. Both have a value for each channel and support set,
// and are [Pointwise] maps of the mean of that set's tokens, which are as [Encode] returns them.
func Modulate(w Weights, h, tokens *graph.Node) *graph.Node {
	code := graph.ReduceAndKeep(tokens, graph.ReduceMean, 3)
	perChannel := func(name string) *graph.Node {
		return graph.InsertAxes(Pointwise(w.In("%s", name), code, channels(h)), 2)
	}
	scaled := graph.Mul(bySet(h, tokens.Shape().Dim(1)), graph.OnePlus(perChannel("scale")))
	return graph.ReshapeWithShape(graph.Add(scaled, perChannel("shift")), h.Shape())
}

// sizes fills in the FNO's defaults for a model of the state u.
func sizes(model string, u *graph.Node, width, modes, depth int) (_, _, _ int) {
	if depth < 0 {
		panic(fmt.Errorf("a %s needs a depth of at least 1, not %d", model, depth))
	}
	if u.Rank() == 5 {
		modes = cmp.Or(modes, 8)
	}
	return cmp.Or(width, 32), cmp.Or(modes, 16), cmp.Or(depth, 3)
}
