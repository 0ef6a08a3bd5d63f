package surrogate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"
)

// Transformer adapts to a task with no gradient step: each point of the state attends to the support pairs' tokens,
// from [Encode]. One [LiftedBlock] embeds the state, in place of position codes and attention among its points, so the
// model commutes with shifts of the state. It ignores the order of the pairs. Each layer is
//
//	h += Attention(Normalise(h), tokens)
//	h += Pointwise(GELU(Pointwise(h)))
//
// and the prediction is u + Readout(h). The zero value has the FNO's width and modes, 3 layers and 4 heads,
// and trains with support sets of 8 pairs.
type Transformer struct {
	Width, Depth, Heads int
	// Modes is that of the embedding and the encoder.
	Modes int
	// Pairs is the size of a support set in training. Prediction takes any number.
	Pairs int
}

// Predict implements [Model].
func (t Transformer) Predict(w Weights, u *graph.Node) *graph.Node {
	width, modes, depth := sizes("Transformer", u, t.Width, t.Modes, t.Depth)
	heads, pairs := cmp.Or(t.Heads, 4), cmp.Or(t.Pairs, defaultPairs)
	w.describe(Description{Name: "transformer", Width: width, Modes: modes, Depth: depth, Heads: heads, Pairs: pairs})
	tokens := Encode(w.In("encoder"), w.Support(pairs), width, modes)
	h := LiftedBlock(w.In("lift"), w.In("embedding"), w.Inputs(u), width, modes)
	for i := range depth {
		layer := w.In("layer%d", i)
		h = graph.Add(h, Attention(layer.In("attention"), Normalise(h), tokens, heads))
		h = graph.Add(h, Pointwise(layer.In("out"), GELU(Pointwise(layer.In("hidden"), h, width)), width))
	}
	return graph.Add(u, Readout(w.In("readout"), h, channels(u)))
}

// Attention lets each point of h attend to the tokens of its support set, which are as [Encode] returns them.
// Each head takes softmax(q·k/√d) over the tokens, where d is the channels of h over the heads, rounded up.
// The result has the shape of h.
func Attention(w Weights, h, tokens *graph.Node, heads int) *graph.Node {
	if heads < 1 {
		panic(fmt.Errorf("attention needs at least 1 head, not %d", heads))
	}
	d, from := (channels(h)+heads-1)/heads, channels(tokens)
	members, sets, pairs := tokens.Shape().Dim(0), tokens.Shape().Dim(1), tokens.Shape().Dim(3)
	// Keys and values are [member, set, head, d, pair]. A bias would be lost in the softmax, or in the last layer's.
	project := func(name string) *graph.Node {
		matrix := w.Param(name, 1/math.Sqrt(float64(from)), from, heads*d)
		return graph.Reshape(graph.Transpose(graph.DotGeneral(matrix, []int{1}, []int{0}, tokens, []int{2}, []int{0}), 1, 2), members, sets, heads, d, pairs)
	}
	keys, values := graph.MulScalar(project("keys"), 1/math.Sqrt(float64(d))), project("values")
	queries := Pointwise(w.In("queries"), h, heads*d)
	grouped := graph.Reshape(bySet(queries, sets), members, sets, h.Shape().Dim(1)/sets, heads, d, -1)

	// Both products are [member, set, batch, head, pair or d, point], which keeps each softmax within the cache.
	product := func(a *graph.Node, summed int, b *graph.Node) *graph.Node {
		return graph.TransposeAllAxes(graph.DotGeneral(a, []int{summed}, []int{0, 1, 2}, b, []int{4}, []int{0, 1, 3}), 0, 1, 4, 2, 3, 5)
	}
	scores := product(keys, 3, grouped)
	// The softmax is divided by its total only after it has mixed the values, which are fewer than a large support set.
	weights := graph.Exp(graph.Sub(scores, graph.StopGradient(graph.ReduceAndKeep(scores, graph.ReduceMax, 4))))
	mixed := graph.Mul(product(values, 4, weights), graph.Reciprocal(graph.ReduceAndKeep(weights, graph.ReduceSum, 4)))
	return Pointwise(w.In("out"), graph.ReshapeWithShape(mixed, queries.Shape()), channels(h))
}
