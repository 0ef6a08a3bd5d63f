package spectral_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/spectral"
)

func TestConvolveInThePlaneAgreesWithAnFFT(t *testing.T) {
	const members, batch, in, out = 2, 3, 2, 3
	for _, c := range []struct{ nx, ny, kx, ky int }{{8, 6, 8, 4}, {7, 9, 7, 5}, {33, 12, 5, 3}, {4, 33, 1, 1}, {16, 16, 15, 8}, {1, 2, 1, 2}} {
		grid, size := field.Torus(c.nx, c.ny), members*c.kx*c.ky*in*out
		h, re, im := graphtest.Normal(members*batch*in*grid.Points(), 1, 1), graphtest.Normal(size, 1, 2), graphtest.Normal(size, 1, 3)
		got := graphtest.Eval(t, h, func(h *graph.Node) *graph.Node {
			weights := func(w []float64) *graph.Node { return spectral.Constant(h, w, members, c.kx, c.ky, in, out) }
			return spectral.Convolve(graph.Reshape(h, members, batch, in, c.nx, c.ny), weights(re), weights(im))
		})
		var want []float64
		for row := range members * batch * out {
			sample, bins := row/out, make([]complex128, grid.Bins())
			for channel := range in {
				for bin, v := range (field.Field{Grid: grid, Values: h[(sample*in+channel)*grid.Points():][:grid.Points()]}).Spectrum() {
					i, j := grid.Wave(bin)
					if place := max(2*i-1, -2*i); place < c.kx && j < c.ky {
						at := (((sample/batch*c.kx+place)*c.ky+j)*in+channel)*out + row%out
						bins[bin] += v * complex(re[at], im[at])
					}
				}
			}
			want = append(want, field.FromSpectrum(grid, bins).Values...)
		}
		graphtest.Near(t, fmt.Sprintf("%+v", c), got, want, 2e-6)
	}
}

func TestConvolveGradientInThePlane(t *testing.T) {
	// Every axis has the same length, so a transposed gradient would have the right shape.
	part := func(x *graph.Node, i int) *graph.Node {
		return graph.Reshape(graph.Slice(x, graph.AxisRange(32*i, 32*i+32)), 2, 2, 2, 2, 2)
	}
	graphtest.CheckGradient(t, graphtest.Normal(192, 1, 1), func(x *graph.Node) *graph.Node {
		top, bottom := graph.Concatenate([]*graph.Node{part(x, 0), part(x, 1)}, 4), graph.Concatenate([]*graph.Node{part(x, 2), part(x, 3)}, 4)
		return graph.Sin(spectral.Convolve(graph.Concatenate([]*graph.Node{top, bottom}, 3), part(x, 4), part(x, 5)))
	}, 0, 128, 160)
}

// An imaginary weight gives the mean and Nyquist bins an imaginary part, which must not reach the result.
func TestImaginaryPartsOfTheMeanAndNyquistBinsHaveNoEffect(t *testing.T) {
	u := graphtest.Normal(8, 1, 1)
	got := graphtest.Eval(t, u, func(u *graph.Node) *graph.Node {
		weights := func(w ...float64) *graph.Node { return spectral.Constant(u, w, 1, 5, 1, 1) }
		return spectral.Convolve(graph.Reshape(u, 1, 1, 1, 8), weights(1, 1, 1, 1, 1), weights(1, 0, 0, 0, 1))
	})
	graphtest.Near(t, "the inverse", got, u, 1e-6)
}

// The long sides take each of Filter's routes, along x and along y.
func TestPartialAgreesWithAnFFT(t *testing.T) {
	for _, n := range [][2]int{{8, 6}, {9, 16}, {256, 3}, {4, 211}, {211, 5}} {
		grid := field.Grid{N: n[0], Period: float64(n[0]), Y: field.Axis{N: n[1], Period: 2 * float64(n[1])}}
		u := graphtest.Normal(2*grid.Points(), 1, 1)
		for _, order := range []field.Order{{X: 1}, {Y: 2}, {X: 1, Y: 1}, {Laplacians: 2}, {Y: 1, Laplacians: 1}} {
			derivative := func(u *graph.Node) *graph.Node { return spectral.Partial(graph.Reshape(u, 2, n[0], n[1]), grid, order) }
			var want []float64
			for values := range slices.Chunk(u, grid.Points()) {
				want = append(want, field.Field{Grid: grid, Values: values}.Partial(order).Values...)
			}
			graphtest.Near(t, fmt.Sprintf("%+v on %s", order, grid.Size()), graphtest.Eval(t, u, derivative), want, 3e-6)
			if order.Total() == 3 {
				graphtest.CheckGradient(t, u, func(u *graph.Node) *graph.Node { return graph.Square(derivative(u)) }, 0)
			}
		}
	}
}
