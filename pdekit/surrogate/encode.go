package surrogate

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/spectral"
)

// defaultPairs is the size of the support sets that [FiLM] and [Transformer] train with.
const defaultPairs = 8

// Encode turns each support pair into one token, and returns [member, set, width, pair]: a state whose points are the pairs.
// A token is Normalise(GELU(Pointwise(mean over the grid of GELU(spectral + pointwise)))), so shifting a pair leaves it the same.
//
// The spectral weights start with deviation ½, far above those of [Spectral]. What tells tasks apart is often a phase
// between a state and its change, which the pointwise path cannot see.
func Encode(w Weights, s Support, width, modes int) *graph.Node {
	re, im := spectralWeights(w.In("spectral"), s.Pairs, channels(s.Pairs), width, modes, 0.5)
	h := GELU(graph.Add(spectral.Convolve(s.Pairs, re, im), Pointwise(w.In("pointwise"), s.Pairs, width)))
	pooled := graph.Transpose(graph.ReduceMean(bySet(h, s.Sets), 4), 2, 3)
	return Normalise(GELU(Pointwise(w.In("token"), pooled, width)))
}

// Normalise divides the channels at each point by their root mean square, with 1e-5 added under the root.
// It has no gain, since a [Pointwise] layer after it holds one.
func Normalise(h *graph.Node) *graph.Node {
	meanSquare := graph.MulScalar(graph.ReduceAndKeep(graph.Square(h), graph.ReduceSum, 2), 1/float64(channels(h)))
	return graph.Mul(h, graph.Reciprocal(graph.Sqrt(graph.AddScalar(meanSquare, 1e-5))))
}

// bySet returns h as [member, set, batch of the set, channel, point].
func bySet(h *graph.Node, sets int) *graph.Node {
	dims := h.Shape().Dimensions
	if c := channels(h); dims[1]%sets == 0 {
		return graph.Reshape(h, dims[0], sets, dims[1]/sets, c, -1)
	}
	panic(fmt.Errorf("a batch of %d cannot be shared among %d support sets: pass tokens from Encode, whose second axis is the set", dims[1], sets))
}
