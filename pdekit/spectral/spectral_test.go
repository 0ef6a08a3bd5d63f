package spectral_test

import (
	"fmt"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/spectral"
)

func TestConvolveAgreesWithAnFFT(t *testing.T) {
	const members, batch, in, out = 2, 3, 2, 3
	for _, n := range []int{2, 3, 4, 5, 8, 12, 13, 33, 64, 75} {
		for _, modes := range []int{1, min(16, n/2), n/2 + 1} {
			h, re, im := graphtest.Normal(members*batch*in*n, 1, 1), graphtest.Normal(members*modes*in*out, 1, 2), graphtest.Normal(members*modes*in*out, 1, 3)
			got := graphtest.Eval(t, h, func(h *graph.Node) *graph.Node {
				weights := func(w []float64) *graph.Node { return spectral.Constant(h, w, members, modes, in, out) }
				return spectral.Convolve(graph.Reshape(h, members, batch, in, n), weights(re), weights(im))
			})
			var want []float64
			fft := fourier.NewFFT(n)
			for sample := range members * batch {
				for o := range out {
					bins := make([]complex128, n/2+1)
					for c := range in {
						for k, v := range fft.Coefficients(nil, h[(sample*in+c)*n:][:n])[:modes] {
							at := ((sample/batch*modes+k)*in+c)*out + o
							bins[k] += v * complex(re[at], im[at]) / complex(float64(n), 0)
						}
					}
					want = append(want, fft.Sequence(nil, bins)...)
				}
			}
			graphtest.Near(t, fmt.Sprint(modes, " modes on ", n), got, want, 2e-6)
		}
	}
}

func TestConvolveGradient(t *testing.T) {
	// Every axis has the same length, so a transposed gradient would have the right shape.
	part := func(x *graph.Node, i int) *graph.Node {
		return graph.Reshape(graph.Slice(x, graph.AxisRange(16*i, 16*i+16)), 2, 2, 2, 2)
	}
	graphtest.CheckGradient(t, graphtest.Normal(64, 1, 1), func(x *graph.Node) *graph.Node {
		h := graph.Concatenate([]*graph.Node{part(x, 0), part(x, 1)}, 3)
		return graph.Sin(spectral.Convolve(h, part(x, 2), part(x, 3)))
	}, 0, 32, 48)
}

// The sizes take each route: one product, two levels, and two levels after padding.
func TestFilterAgreesWithAnFFT(t *testing.T) {
	for _, n := range []int{3, 8, 33, 200, 201, 255, 256, 257, 502, 513, 1009, 8192} {
		grid, u := field.Circle(n), graphtest.Normal(2*n, 1, uint64(n))
		for order := 1; order <= 3; order++ {
			derivative := func(u *graph.Node) *graph.Node {
				return spectral.Filter(graph.Reshape(u, 2, 1, n), grid.DerivativeSymbol(order))
			}
			want := append(field.Field{Grid: grid, Values: u[:n]}.Derivative(order).Values, field.Field{Grid: grid, Values: u[n:]}.Derivative(order).Values...)
			graphtest.Near(t, fmt.Sprint("derivative ", order, " on ", n), graphtest.Eval(t, u, derivative), want, 3e-6)
			if order == 1 && n < 300 {
				graphtest.CheckGradient(t, u, func(u *graph.Node) *graph.Node { return graph.Square(derivative(u)) }, 0)
			}
		}
	}
}

func TestTheNyquistModeHasOnlyEvenDerivatives(t *testing.T) {
	u := []float64{1, -1, 1, -1, 1, -1, 1, -1}
	for order, factor := range map[int]float64{1: 0, 2: -16, 3: 0} {
		got := graphtest.Eval(t, u, func(u *graph.Node) *graph.Node { return spectral.Filter(u, field.Circle(8).DerivativeSymbol(order)) })
		if floats.AddScaled(got, -factor, u); floats.Norm(got, 2) > 1e-4 {
			t.Errorf("derivative %d is off by %v", order, got)
		}
	}
}

func ExampleFilter() {
	b, _ := backend.Open("go")
	g, _ := b.Compile(func(g *graph.Graph) []*graph.Node {
		u := graph.Const(g, []float32{2, 1, 0, 1}) // 1 + cos x
		return []*graph.Node{spectral.Filter(u, []complex128{1, 3, 0})}
	})
	fmt.Printf("%.2f\n", g.Run()[0].Value())
	// Output: [4.00 1.00 -2.00 1.00]
}
