package surrogate

import (
	"cmp"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"
)

// CNN is a stack of periodic convolutions in residual form: Depth times a [Convolution] and [GELU], then a [Readout]
// that is added to u. It commutes with shifts of the grid, and one step sees Depth·(Kernel−1)/2 points to each side.
// The zero value is the paper's CNN2d: width 32 and 4 layers of size 5.
type CNN struct {
	Width, Depth int
	// Kernel is the size of a convolution along each direction, and is odd.
	Kernel int
}

// Predict implements [Model].
func (c CNN) Predict(w Weights, u *graph.Node) *graph.Node {
	width, depth, kernel := cmp.Or(c.Width, 32), cmp.Or(c.Depth, 4), cmp.Or(c.Kernel, 5)
	if depth < 1 {
		panic(fmt.Errorf("a CNN needs a depth of at least 1, not %d", depth))
	}
	w.describe(Description{Name: "cnn", Width: width, Depth: depth, Kernel: kernel})
	h := w.Inputs(u)
	for i := range depth {
		h = GELU(Convolution(w.In("layer%d", i), h, width, kernel))
	}
	return graph.Add(u, Readout(w.In("readout"), h, channels(u)))
}
