package spectral

import (
	"math"

	"github.com/gomlx/gomlx/core/graph"
)

// convolvePlane is [Convolve] in two dimensions: a real transform along y, then a complex one along x.
func convolvePlane(h, re, im *graph.Node) *graph.Node {
	dims := re.Shape().Dimensions
	members, kx, ky, in, out := dims[0], dims[1], dims[2], dims[3], dims[4]
	batch := h.Shape().Dim(1)
	toY, fromY := bases(h, ky)
	toX, fromX := turns(h, kx)
	flat := func(w *graph.Node) *graph.Node { return graph.Reshape(w, members, kx*ky, in, out) }

	lines := graph.DotGeneral(h, []int{4}, nil, toY, []int{2}, nil)           // [member, batch, c, x, 2, ky]
	modes := graph.DotGeneral(lines, []int{3, 4}, nil, toX, []int{0, 1}, nil) // [member, batch, c, ky, 2, kx]
	modes = graph.Reshape(graph.TransposeAllAxes(modes, 0, 1, 2, 4, 5, 3), members, batch, in, 2, kx*ky)
	mixed := graph.Reshape(mix(modes, block(flat(re), flat(im))), members, batch, out, 2, kx, ky)
	lines = graph.DotGeneral(mixed, []int{3, 4}, nil, fromX, []int{2, 3}, nil) // [member, batch, o, ky, x, 2]
	return graph.DotGeneral(graph.TransposeAllAxes(lines, 0, 1, 2, 4, 5, 3), []int{4, 5}, nil, fromY, []int{0, 1}, nil)
}

// turns returns the complex DFT along the x of h, for the first of the waves 0, 1, −1, 2, −2, …, and its inverse.
// Both are real, [x, 2, 2, wave], where the first 2 is the part of a value and the second that of a wave.
func turns(h *graph.Node, waves int) (forward, inverse *graph.Node) {
	n := h.Shape().Dim(-2)
	to, from := make([]float64, n*4*waves), make([]float64, n*4*waves)
	for x := range n {
		for w := range waves {
			k := (w + 1) / 2 * (w%2*2 - 1)
			sin, cos := math.Sincos(2 * math.Pi * float64(k*x%n) / float64(n))
			for part, v := range [4]float64{cos, -sin, sin, cos} {
				at := (4*x+part)*waves + w
				to[at], from[at] = v, v/float64(n)
			}
		}
	}
	return Constant(h, to, n, 2, 2, waves), Constant(h, from, n, 2, 2, waves)
}
