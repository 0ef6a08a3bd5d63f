// Package spectral holds the Fourier operations that models and losses use inside a GoMLX graph.
// They are real matrix products, so they need no FFT or complex type of a backend, and autodiff differentiates them.
package spectral

import (
	"math"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// Convolve multiplies the lowest Fourier modes of h by a complex matrix each, and drops the other modes:
//
//	out[o] = irfft(Σ_c rfft(h[c])[k] · (re[k, c, o] + i·im[k, c, o]))
//
// h is [member, batch, c, x], and re and im are [member, k, c, o] with k at most x/2 + 1. The result is
// [member, batch, o, x]. As in irfft, the imaginary part of the mean and of the Nyquist mode has no effect.
//
// In two dimensions h is [member, batch, c, x, y], the weights are [member, kx, ky, c, o], and the transforms are rfft2
// and irfft2. The axis kx holds the waves 0, 1, −1, 2, −2, …, at most x of them, and ky is at most y/2 + 1.
func Convolve(h, re, im *graph.Node) *graph.Node {
	if h.Rank() == 5 {
		return convolvePlane(h, re, im)
	}
	forward, inverse := bases(h, re.Shape().Dim(1))
	weights := block(re, im)
	modes := graph.DotGeneral(h, []int{3}, nil, forward, []int{2}, nil) // [member, batch, c, 2, k]
	return graph.DotGeneral(mix(modes, weights), []int{3, 4}, nil, inverse, []int{0, 1}, nil)
}

// block returns the product by re + i·im as the real block [[re, im], [−im, re]], laid out [member, k, c, 2, 2, o].
func block(re, im *graph.Node) *graph.Node {
	dims := re.Shape().Dimensions
	cell := func(w *graph.Node) *graph.Node { return graph.Reshape(w, dims[0], dims[1], dims[2], 1, dims[3]) }
	cells := graph.Concatenate([]*graph.Node{cell(re), cell(im), cell(graph.Neg(im)), cell(re)}, 3)
	return graph.Reshape(cells, dims[0], dims[1], dims[2], 2, 2, dims[3])
}

// mix multiplies modes, [member, batch, c, 2, k], by a block, and returns [member, batch, o, 2, k].
func mix(modes, block *graph.Node) *graph.Node {
	mixed := graph.DotGeneral(modes, []int{2, 3}, []int{0, 4}, block, []int{2, 3}, []int{0, 1}) // [member, k, batch, 2, o]
	return graph.TransposeAllAxes(mixed, 0, 2, 4, 3, 1)
}

// bases returns the truncated real DFT along the last axis of h, and its inverse. Both are [2, mode, x].
func bases(h *graph.Node, modes int) (forward, inverse *graph.Node) {
	n := h.Shape().Dim(-1)
	to, from := make([]float64, 2*modes*n), make([]float64, 2*modes*n)
	for k := range modes {
		for x := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(k*x%n) / float64(n))
			weight := 2 / float64(n)
			if 2*k%n == 0 {
				sin, weight = 0, weight/2
			}
			re, im := k*n+x, (modes+k)*n+x
			to[re], to[im], from[re], from[im] = cos, -sin, weight*cos, -weight*sin
		}
	}
	return Constant(h, to, 2, modes, n), Constant(h, from, 2, modes, n)
}

// Constant returns values as a constant in the graph of like, and of its float type.
func Constant(like *graph.Node, values []float64, dims ...int) *graph.Node {
	if like.DType().Size() == 8 {
		return graph.ConstTensor(like.Graph(), tensors.FromFlatDataAndDimensions(values, dims...))
	}
	rounded := make([]float32, len(values))
	for i, v := range values {
		rounded[i] = float32(v)
	}
	return graph.ConstTensor(like.Graph(), tensors.FromFlatDataAndDimensions(rounded, dims...))
}
