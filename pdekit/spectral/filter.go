package spectral

import (
	"math"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/field"
)

// denseLimit is the largest grid on which one N-by-N product is quicker than three smaller ones.
const denseLimit = 200

// Filter multiplies the spectrum of u, along its last axis, by a symbol that has one value for each bin from 0 to N/2.
// It costs about N^1.5 for each row of N points, whatever the factors of N.
func Filter(u *graph.Node, symbol []complex128) *graph.Node {
	n := u.Shape().Dim(-1)
	impulse := field.Field{Grid: field.Circle(n), Values: make([]float64, n)}
	impulse.Values[0] = 1
	bins := impulse.Spectrum()
	for k := range bins {
		bins[k] *= symbol[k]
	}
	response := field.FromSpectrum(impulse.Grid, bins).Values
	// kernel(j) is what a point adds to the one j places on.
	kernel := func(j int) float64 { return response[(j%n+n)%n] }
	rows := graph.Reshape(u, u.Shape().Size()/n, n)
	return graph.Reshape(circulant(rows, kernel), u.Shape().Dimensions...)
}

// circulant returns out[r, i] = Σ_j kernel(i − j)·rows[r, j], for a kernel whose period is the length of a row.
func circulant(rows *graph.Node, kernel func(int) float64) *graph.Node {
	count, n := rows.Shape().Dim(0), rows.Shape().Dim(1)
	if n <= denseLimit {
		matrix := make([]float64, n*n)
		for i := range matrix {
			matrix[i] = kernel(i%n - i/n)
		}
		return graph.DotProduct(rows, Constant(rows, matrix, n, n))
	}
	best := int(math.Sqrt(float64(n)))
	for fine := best; 4*fine >= best; fine-- {
		if n%fine == 0 {
			return twoLevel(rows, fine, kernel)
		}
	}
	// Among 2n − 1 points or more, of which only the first n are used, no sum wraps around.
	long := (2*n + best) / best * best
	padded := graph.Concatenate([]*graph.Node{rows, graph.Zeros(rows.Graph(), shapes.Make(rows.DType(), count, long-n))}, 1)
	out := twoLevel(padded, best, func(j int) float64 { return kernel((j+n+long)%long - n) })
	return graph.Slice(out, graph.AxisRange(), graph.AxisRange(0, n))
}

// twoLevel is circulant for rows whose length fine divides. It treats each run of fine points as the channels
// of one point of a coarser grid. The product is then a convolution on that grid, with all its modes kept.
func twoLevel(rows *graph.Node, fine int, kernel func(int) float64) *graph.Node {
	count, n := rows.Shape().Dim(0), rows.Shape().Dim(1)
	coarse := field.Circle(n / fine)
	re, im := make([]float64, coarse.Bins()*fine*fine), make([]float64, coarse.Bins()*fine*fine)
	for shift := 1 - fine; shift < fine; shift++ {
		taps := field.Field{Grid: coarse, Values: make([]float64, coarse.N)}
		for d := range taps.Values {
			taps.Values[d] = kernel(d*fine + shift)
		}
		for k, weight := range taps.Spectrum() {
			for from := max(0, -shift); from < min(fine, fine-shift); from++ {
				at := (k*fine+from)*fine + from + shift
				re[at], im[at] = real(weight), imag(weight)
			}
		}
	}
	weights := func(values []float64) *graph.Node { return Constant(rows, values, 1, coarse.Bins(), fine, fine) }
	channels := graph.Transpose(graph.Reshape(rows, 1, count, coarse.N, fine), 2, 3)
	return graph.Reshape(graph.Transpose(Convolve(channels, weights(re), weights(im)), 2, 3), count, n)
}
