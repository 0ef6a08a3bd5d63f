package spectral

import (
	"slices"

	"github.com/gomlx/gomlx/core/graph"
)

// Stencil applies a periodic stencil to h, [member, batch, c, x, y], by way of all its Fourier modes:
//
//	out[o, x, y] = Σ_j Σ_k Σ_c kernel[j, k, c, o] · h[c, x + j − r, y + k − r]
//
// The kernel is [member, 2r+1, 2r+1, c, o]. The cost does not depend on r, and grows with the side of the grid.
func Stencil(h, kernel *graph.Node) *graph.Node {
	nx, ny, size := h.Shape().Dim(3), h.Shape().Dim(4), kernel.Shape().Dim(1)
	toY, fromY := bases(h, ny/2+1)
	toX, fromX := turns(h, nx)
	toY, fromY = graph.TransposeAllAxes(toY, 1, 0, 2), graph.TransposeAllAxes(fromY, 2, 1, 0)       // [ky, 2, y] and [y, ky, 2]
	toX, fromX = graph.TransposeAllAxes(toX, 3, 2, 1, 0), graph.TransposeAllAxes(fromX, 1, 0, 3, 2) // [kx, 2, 2, x] and [2, x, kx, 2]

	// The block of a + ib is [[a, −b], [b, a]].
	blocks := graph.DotGeneral(atTaps(toX, size), []int{1}, nil, Constant(h, []float64{1, 0, 0, 1, 0, -1, 1, 0}, 2, 2, 2), []int{0}, nil)
	weights := leading(atTaps(toY, size), graph.Transpose(kernel, 1, 2), 1, 1)
	weights = leading(graph.TransposeAllAxes(blocks, 0, 3, 4, 1, 2), weights, 2, 2) // [member, ky, kx, 2, 2, c, o]

	// With the grid's axes first, each product finds the axes that it sums where the last one left them.
	lines := leading(toY, graph.TransposeAllAxes(h, 0, 4, 3, 2, 1), 1, 1) // [member, ky, 2, x, c, batch]
	modes := leading(toX, lines, 2, 2)                                    // [member, ky, kx, 2, c, batch]
	modes = graph.DotGeneral(weights, []int{4, 5}, []int{0, 1, 2}, modes, []int{3, 4}, []int{0, 1, 2})
	return graph.TransposeAllAxes(leading(fromY, leading(fromX, modes, 2, 2), 1, 2), 0, 4, 3, 2, 1)
}

// atTaps keeps of a transform's last axis the points r, r−1, …, −r, where a stencil of size 2r+1 has its taps as a convolution.
func atTaps(transform *graph.Node, size int) *graph.Node {
	n := transform.Shape().Dim(-1)
	picks := make([]float64, n*size)
	for j := range size {
		picks[((size/2-j)%n+n)%n*size+j] = 1
	}
	return graph.DotGeneral(transform, []int{transform.Rank() - 1}, nil, Constant(transform, picks, n, size), []int{0}, nil)
}

// leading sums the last count axes of a matrix against those of h that start at first, and puts its other axes in their place.
func leading(matrix, h *graph.Node, first, count int) *graph.Node {
	axes := []int{0, 1, 2, 3, 4, 5, 6}
	matrix = graph.BroadcastPrefix(matrix, slices.Clone(h.Shape().Dimensions[:first])...)
	return graph.DotGeneral(matrix, axes[matrix.Rank()-count:matrix.Rank()], axes[:first], h, axes[first:first+count], axes[:first])
}
