package surrogate

import (
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/spectral"
)

// largestKernel bounds the margin that a convolution adds to its input.
const largestKernel = 255

// Convolution maps the channels of h to out channels by a periodic stencil of an odd size, at most 255, along each direction:
//
//	out[o, x] = bias[o] + Σ_j Σ_c kernel[j, c, o] · h[c, x + j − (size−1)/2]
//
// In two dimensions the kernel is [j, k, c, o]. It starts normal with variance 2/(its values for one o), and the bias at zero.
func Convolution(w Weights, h *graph.Node, out, size int) *graph.Node {
	in, dims := channels(h), h.Shape().Dimensions
	if size < 1 || size%2 == 0 || size > largestKernel {
		panic(fmt.Errorf("a convolution needs an odd size from 1 to %d, and was given %d", largestKernel, size))
	}
	taps := slices.Repeat([]int{size}, len(dims)-3)
	kernel := w.Param("kernel", math.Sqrt(2/float64(in*power(size, len(taps)))), slices.Concat(taps, []int{in, out})...)
	bias := w.Param("bias", 0, out)
	switch {
	case quickerByModes(dims[1], dims[3:], in, out, size):
		return addBias(spectral.Stencil(h, kernel), bias)
	case 4*in <= out:
		// The copies of so few channels are small, and so are autodiff's gradients of them.
		return addBias(weigh(shifted(h, size), kernel), bias)
	}
	return stencil(h, kernel, bias)
}

// largestSpectrum bounds the values in a kernel's Fourier transform, which has two for each point and pair of channels.
// One beyond smallSpectrum takes longer to make than the direct sums of fewer than fewStates, as in a prediction on a CPU.
const largestSpectrum, smallSpectrum, fewStates = 1 << 24, 1 << 18, 8

// quickerByModes reports whether [spectral.Stencil] and its gradients take under half the multiplications of the direct sums.
func quickerByModes(batch int, points []int, in, out, size int) bool {
	most := largestSpectrum
	if batch < fewStates {
		most = smallSpectrum
	}
	return len(points) == 2 && 2*points[0]*points[1]*in*out <= most &&
		2*(2*(in+out)*(2*points[0]+points[1])+6*in*out) < 3*size*size*in*out
}

func power(base, exponent int) int { return int(math.Pow(float64(base), float64(exponent))) }

// stencil is the product of a kernel with the shifted copies of h, plus a bias. A backend's own convolution has no
// member axis, and on XLA it rounds to TF32 whatever was asked for.
//
// Its gradients are such products too. Autodiff would write one for each copy, and keep all the copies until then.
func stencil(h, kernel, bias *graph.Node) *graph.Node {
	size, taps := kernel.Shape().Dim(1), axesFrom(1, h.Rank()-3)
	adjoined := func(k *graph.Node) *graph.Node { return graph.Transpose(graph.Reverse(k, taps...), -2, -1) }
	// Autodiff reaches the result before its arguments, so this is set by the time that the arguments' rules read it.
	var adjoints *graph.Node
	ruled := func(x *graph.Node, gradient func() *graph.Node) *graph.Node {
		return graph.IdentityWithCustomGradient(x, func(_, _ *graph.Node) *graph.Node { return gradient() })
	}
	copies := shifted(ruled(h, func() *graph.Node { return weigh(adjoints, adjoined(kernel)) }), size)
	out := weigh(copies, ruled(kernel, func() *graph.Node { return adjoined(overlap(adjoints, h)) }))
	return graph.IdentityWithCustomGradient(addBias(out, bias), func(_, v *graph.Node) *graph.Node {
		adjoints = shifted(v, size)
		return v
	})
}

// shifted returns the copies of h that a stencil reads, as [member, batch, taps..., channel, points...].
// The Go backend reads them all in place.
func shifted(h *graph.Node, size int) *graph.Node {
	points := h.Shape().Dimensions[3:]
	h = wrap(h, size/2)
	for axis, n := range slices.Backward(points) {
		parts := make([]*graph.Node, size)
		for j := range parts {
			parts[j] = graph.SliceAxis(h, h.Rank()-len(points)+axis, graph.AxisRange(j, j+n))
		}
		h = graph.Stack(parts, 2)
	}
	return h
}

// bySample reports whether the products of shifted copies take a sample at a time. On a large grid, a kernel's gradient
// would otherwise be a few sums so long that they leave most of a GPU idle.
func bySample(copies *graph.Node) bool {
	points := 1
	for _, n := range copies.Shape().Dimensions[(copies.Rank()+3)/2:] {
		points *= n
	}
	return points >= 1024
}

// weigh sums shifted copies over their taps and channels, with the weights [member, taps..., channel, out].
func weigh(copies, kernel *graph.Node) *graph.Node {
	summed := axesFrom(2, kernel.Rank()-2)
	if !bySample(copies) {
		return graph.Transpose(graph.DotGeneral(kernel, axesFrom(1, len(summed)), []int{0}, copies, summed, []int{0}), 1, 2)
	}
	kernel = graph.BroadcastToDims(graph.InsertAxes(kernel, 1), slices.Concat(copies.Shape().Dimensions[:2], kernel.Shape().Dimensions[1:])...)
	return graph.DotGeneral(kernel, summed, []int{0, 1}, copies, summed, []int{0, 1})
}

// overlap sums shifted copies times each channel of h over the batch and the grid, and so is shaped as a kernel.
func overlap(copies, h *graph.Node) *graph.Node {
	directions := h.Rank() - 3
	there, here := axesFrom(3+directions, directions), axesFrom(3, directions)
	if !bySample(copies) {
		return graph.DotGeneral(copies, append([]int{1}, there...), []int{0}, h, append([]int{1}, here...), []int{0})
	}
	return graph.ReduceSum(graph.DotGeneral(copies, there, []int{0, 1}, h, here, []int{0, 1}), 1)
}

// wrap continues h periodically by reach points beyond both ends of each direction.
func wrap(h *graph.Node, reach int) *graph.Node {
	for axis := h.Rank() - 1; axis >= 3; axis-- {
		n := h.Shape().Dim(axis)
		var parts []*graph.Node
		for at := -reach; at < n+reach; {
			from := (at%n + n) % n
			to := min(n, from+n+reach-at)
			parts, at = append(parts, graph.SliceAxis(h, axis, graph.AxisRange(from, to))), at+to-from
		}
		h = graph.Concatenate(parts, axis)
	}
	return h
}

// axesFrom lists count axes in a row.
func axesFrom(first, count int) []int {
	axes := make([]int, count)
	for i := range axes {
		axes[i] = first + i
	}
	return axes
}
