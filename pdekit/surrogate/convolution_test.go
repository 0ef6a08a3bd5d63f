package surrogate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// convolving returns a layer's output as a function of its kernel, its bias and its input, one after the other.
func convolving(t *testing.T, in, out, taps int, points ...int) (f graphtest.Func, weights int) {
	var result *graph.Node
	l := must(surrogate.Trace(graphtest.Backend(t), surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		result = surrogate.Convolution(w, u, out, taps)
		return u
	}), in, points...))
	return func(x *graph.Node) *graph.Node {
		kernel := graph.Reshape(graph.Slice(x, graph.AxisRange(0, l.Size)), 1, l.Size)
		l.Predict(l.Split(kernel), graph.Reshape(graph.Slice(x, graph.AxisRange(l.Size)), append([]int{1, 2, in}, points...)...))
		return result
	}, l.Size
}

// The sizes reach each way of computing it, and grids that the stencil goes round more than once.
func TestConvolutionIsItsFormula(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		in, out, taps := rapid.IntRange(1, 9).Draw(r, "in"), rapid.IntRange(1, 18).Draw(r, "out"), 1+2*rapid.IntRange(0, 3).Draw(r, "reach")
		points := rapid.SliceOfN(rapid.IntRange(1, 18), 1, 2).Draw(r, "points")
		if rapid.IntRange(0, 9).Draw(r, "large") == 0 {
			points[0] += 1024 / size(points[1:])
		}
		nx, ny, tapsY := points[0], size(points[1:]), []int{1, taps}[len(points)-1]
		f, weights := convolving(t, in, out, taps, points...)
		x := graphtest.Normal(weights+2*in*nx*ny, 1, 1)
		kernel, bias, h := x, x[weights-out:], x[weights:]
		want := make([]float64, 2*out*nx*ny)
		for at := range want {
			b, o, x, y := at/(out*nx*ny), at/(nx*ny)%out, at/ny%nx, at%ny
			want[at] = bias[o]
			for i := range taps * tapsY * in {
				j, k, c := i/in/tapsY-taps/2, i/in%tapsY-tapsY/2, i%in
				want[at] += kernel[i*out+o] * h[((b*in+c)*nx+(x+j+3*nx)%nx)*ny+(y+k+3*ny)%ny]
			}
		}
		graphtest.Near(t, fmt.Sprint(in, out, taps, points), graphtest.Eval(t, x, f), want, 1e-5)
	})
}

// The layer has gradient rules of its own, which must also hold when a gradient is differentiated.
func TestConvolutionsFirstAndSecondDerivatives(t *testing.T) {
	for _, c := range [][]int{{2, 1}, {4, 7}, {3, 2, 9}, {2, 9, 8}, {3, 1030}, {2, 33, 32}} {
		in, points := c[0], c[1:]
		f, weights := convolving(t, in, 3, 5, points...)
		x := graphtest.Normal(weights+2*in*size(points), 0.3, 1)
		loss := func(x *graph.Node) *graph.Node { return graph.ReduceAllSum(graph.Sin(f(x))) }
		graphtest.CheckGradient(t, x, loss, 0, weights-3, weights)
		graphtest.CheckGradient(t, x, func(x *graph.Node) *graph.Node { return graph.Square(autodiff.Gradient(loss(x), x)[0]) }, 0, weights-3, weights)
	}
}

// A GPU trains a stack in a loop, where the layer's gradient rules run inside a closure, once for each step.
func TestConvolutionsTrainInALoopAsTheyDoAlone(t *testing.T) {
	for _, grid := range []field.Grid{field.Circle(12), field.Torus(6, 5)} {
		pairs := field.NewTrajectories(grid, []float64{0, 1, 2}, 2)
		copy(pairs.Values, graphtest.Normal(len(pairs.Values), 1, 1))
		data := must(fit.NewData(pairs, objective.AsGiven))
		last := func(b backend.Backend, seeds ...uint64) (weights []float64) {
			var settings []fit.Settings
			for _, seed := range seeds {
				settings = append(settings, fit.Settings{Seed: seed, Updates: 4, Batch: 2, Steps: 2, Rate: 0.1, Epsilon: 1e-3})
			}
			jobs := must(fit.Jobs(t.Context(), b, data, surrogate.CNN{Width: 4, Depth: 2}, nil, settings...))
			for _, w := range must(fit.Train(t.Context(), jobs, nil))[len(seeds)-1].Weights {
				weights = append(weights, float64(w))
			}
			return weights
		}
		graphtest.Near(t, fmt.Sprint("the weights on ", grid.Dims()), last(graphtest.Accelerator(t), 1, 2), last(graphtest.Backend(t), 2), 1e-4)
	}
}

func TestPoolAndUpsample(t *testing.T) {
	for _, c := range []struct {
		layer  func(*graph.Node) *graph.Node
		points []int
		want   []float64
	}{
		{surrogate.Pool, []int{8}, []float64{1.5, 6, 24, 96}},
		{surrogate.Pool, []int{2, 4}, []float64{12.75, 51}},
		{surrogate.Upsample, []int{2}, []float64{1, 1, 2, 2}},
		{surrogate.Upsample, []int{2, 2}, []float64{1, 1, 2, 2, 1, 1, 2, 2, 4, 4, 8, 8, 4, 4, 8, 8}},
	} {
		graphtest.Near(t, fmt.Sprint(c.points), graphtest.Eval(t, []float64{1, 2, 4, 8, 16, 32, 64, 128}[:size(c.points)], func(h *graph.Node) *graph.Node {
			return c.layer(graph.Reshape(h, append([]int{1, 1, 1}, c.points...)...))
		}), c.want, 0)
	}
}

func TestAUNetHasAsManyWeightsAsItsRival(t *testing.T) {
	for _, f := range []surrogate.FNO{{}, {Width: 8}, {Width: 16, Modes: 12, Depth: 4}, {Width: 64, Depth: 1}, {Width: 12, Positioned: true}} {
		for _, points := range [][]int{{64}, {8, 8}} {
			count := func(m surrogate.Model) int {
				return must(surrogate.TraceMasked(graphtest.Backend(t), m, 1, points...)).Size
			}
			if got, want := count(surrogate.UNetLike(f)), count(f); math.Abs(float64(got)/float64(want)-1) > 0.03 {
				t.Errorf("%+v on %v has %d weights, and its U-Net %d", f, points, want, got)
			}
		}
	}
}

func TestACNNSeesOnlyItsNeighbours(t *testing.T) {
	l, u := trace(t, surrogate.CNN{Width: 4}, 32), graphtest.Normal(32, 1, 1)
	weights, moved := graphtest.Normal(l.Size, 0.4, 2), slices.Clone(u)
	moved[3]++
	before, after := graphtest.Eval(t, weights, predicting(l, u, 32)), graphtest.Eval(t, weights, predicting(l, moved, 32))
	for x := range u {
		if near := x <= 3+8 || x >= 32+3-8; (before[x] != after[x]) != near {
			t.Errorf("point %d goes from %g to %g", x, before[x], after[x])
		}
	}
}

func TestMisuseOfConvolutionsIsAnError(t *testing.T) {
	for _, c := range []struct {
		model  surrogate.Model
		points []int
		want   string
	}{
		{surrogate.UNet{}, []int{30}, "not 30: resample the data to 32"},
		{surrogate.UNet{}, []int{16, 9}, "multiple of 4 points, not 9"},
		{surrogate.UNet{Width: -1}, []int{16}, "at least 1"},
		{surrogate.UNetLike(surrogate.FNO{Width: -1}), []int{16}, "at least 1"},
		{surrogate.UNetLike(surrogate.FNO{Width: 1 << 40}), []int{16}, "narrower"},
		{surrogate.CNN{Kernel: 4}, []int{16}, "odd size"},
		{surrogate.CNN{Kernel: -3}, []int{16}, "odd size"},
		{surrogate.CNN{Kernel: 1<<40 + 1}, []int{16, 16}, "odd size"},
		{surrogate.CNN{Depth: -1}, []int{16}, "depth"},
		{surrogate.Func(func(_ surrogate.Weights, u *graph.Node) *graph.Node { return surrogate.Pool(u) }), []int{7}, "cannot halve 7"},
	} {
		if _, err := surrogate.Trace(graphtest.Backend(t), c.model, 1, c.points...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.model, err, c.want)
		}
	}
}

func ExampleUNetLike() {
	b, _ := backend.Open("go")
	for _, m := range []surrogate.Model{surrogate.FNO{}, surrogate.UNetLike(surrogate.FNO{})} {
		layout, _ := surrogate.Trace(b, m, 1, 64)
		fmt.Printf("%T has %d weights\n", m, layout.Size)
	}
	// Output:
	// surrogate.FNO has 102625 weights
	// surrogate.UNet has 102521 weights
}
