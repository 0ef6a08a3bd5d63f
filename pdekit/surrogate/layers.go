package surrogate

import (
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"

	"github.com/pdekit/lab/pdekit/spectral"
)

// GELU is the tanh form of the Gaussian error linear unit.
func GELU(h *graph.Node) *graph.Node { return activation.GeluApproximate(h) }

// Pointwise maps the channels of h to out channels by the same affine map at every point.
// Its matrix starts normal with variance 1/channels, and its bias at zero.
func Pointwise(w Weights, h *graph.Node, out int) *graph.Node {
	return newAffine(w, channels(h), out).apply(h)
}

// Readout is [Pointwise] starting at zero, so that a model which adds it to its input starts by doing nothing.
func Readout(w Weights, h *graph.Node, out int) *graph.Node {
	return affine{w.Param("matrix", 0, channels(h), out), w.Param("bias", 0, out)}.apply(h)
}

// Spectral multiplies each of the wavenumbers 0 to modes−1 by a complex matrix of its own, and drops the others.
// In two dimensions it keeps the waves with |kx| and |ky| both below modes. A grid with fewer uses those that it has.
// The real and imaginary parts start normal with deviation 1/(channels·out).
func Spectral(w Weights, h *graph.Node, out, modes int) *graph.Node {
	re, im := spectralWeights(w, h, channels(h), out, modes, 1/float64(channels(h)*out))
	return spectral.Convolve(h, re, im)
}

// Positioned adds to each channel of h a learnt field of the wavenumbers 0 to modes−1, which starts at zero.
// The other layers treat all points alike, so without it a model cannot learn a forcing or a coefficient that varies in space.
func Positioned(w Weights, h *graph.Node, modes int) *graph.Node {
	out, dims := channels(h), slices.Concat([]int{1, 1, 1}, h.Shape().Dimensions[3:])
	// This impulse has an amplitude of 1 in every wave, whatever the number of points.
	impulse := make([]float64, shapes.Make(h.DType(), dims...).Size())
	impulse[0] = float64(len(impulse))
	source := spectral.Constant(h, impulse, dims...)
	re, im := spectralWeights(w, h, 1, out, modes, 0)
	return graph.Add(h, spectral.Convolve(graph.BroadcastToDims(source, slices.Concat(h.Shape().Dimensions[:1], dims[1:])...), re, im))
}

// Block is GELU(Spectral(h) + Pointwise(h)), with as many channels as h.
func Block(w Weights, h *graph.Node, modes int) *graph.Node {
	return GELU(graph.Add(Spectral(w.In("spectral"), h, channels(h), modes), Pointwise(w.In("pointwise"), h, channels(h))))
}

// LiftedBlock is Block(w, Pointwise(lift, u, width), modes), with the same parameters and far less arithmetic.
// The lift is linear in u and a constant channel, so it is folded into the block's weights and never applied to the batch.
func LiftedBlock(lift, w Weights, u *graph.Node, width, modes int) *graph.Node {
	dims := slices.Clone(u.Shape().Dimensions)
	up := newAffine(lift, channels(u), width)
	matrix := graph.Concatenate([]*graph.Node{up.matrix, graph.InsertAxes(up.bias, 1)}, 1)
	dims[2] = 1
	u = graph.Concatenate([]*graph.Node{u, graph.Ones(u.Graph(), shapes.Make(u.DType(), dims...))}, 2)

	re, im := spectralWeights(w.In("spectral"), u, width, width, modes, 1/float64(width*width))
	fold := func(part *graph.Node) *graph.Node {
		if u.Rank() == 5 {
			return graph.TransposeAllAxes(graph.Einsum("mcw,mklwo->mcklo", matrix, part), 0, 2, 3, 1, 4)
		}
		return graph.Transpose(graph.Einsum("mcw,mkwo->mcko", matrix, part), 1, 2)
	}
	local := newAffine(w.In("pointwise"), width, width)
	local.matrix = graph.Einsum("mcw,mwo->mco", matrix, local.matrix)
	return GELU(graph.Add(spectral.Convolve(u, fold(re), fold(im)), local.apply(u)))
}

func channels(h *graph.Node) int {
	if h.Rank() != 4 && h.Rank() != 5 {
		panic(fmt.Errorf("a layer takes [member, batch, channel, x] or [member, batch, channel, x, y], and was given %s", h.Shape()))
	}
	return h.Shape().Dim(2)
}

// affine has a matrix [member, in, out] and a bias [member, out].
type affine struct{ matrix, bias *graph.Node }

func newAffine(w Weights, in, out int) affine {
	return affine{w.Param("matrix", 1/math.Sqrt(float64(in)), in, out), w.Param("bias", 0, out)}
}

func (a affine) apply(h *graph.Node) *graph.Node {
	return addBias(graph.Transpose(graph.DotGeneral(a.matrix, []int{1}, []int{0}, h, []int{2}, []int{0}), 1, 2), a.bias)
}

// addBias adds a bias, [member, channel], at every point of h.
func addBias(h, bias *graph.Node) *graph.Node {
	dims := slices.Repeat([]int{1}, h.Rank())
	dims[0], dims[2] = bias.Shape().Dim(0), bias.Shape().Dim(1)
	return graph.Add(h, graph.Reshape(bias, dims...))
}

// spectralWeights returns the two parameters of [spectral.Convolve], cut to the waves that the grid of h has.
func spectralWeights(w Weights, h *graph.Node, in, out, modes int, deviation float64) (re, im *graph.Node) {
	points := h.Shape().Dimensions[3:]
	asked, held := []int{modes}, []int{points[0]/2 + 1}
	if len(points) == 2 {
		asked, held = []int{2*modes - 1, modes}, []int{points[0], points[1]/2 + 1}
	}
	part := func(name string) *graph.Node {
		p := w.Param(name, deviation, slices.Concat(asked, []int{in, out})...)
		for axis, n := range points {
			if asked[axis] > held[axis] {
				p = graph.SliceAxis(p, 1+axis, graph.AxisRange(0, held[axis]))
			}
			if modes > n/2+1 {
				w.note(fmt.Sprintf("A grid of %d points has %d Fourier modes, so the model uses those and not %d.", n, n/2+1, modes))
			}
		}
		return p
	}
	return part("real"), part("imaginary")
}
