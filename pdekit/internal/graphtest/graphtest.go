// Package graphtest helps tests to evaluate GoMLX functions and to check their gradients.
package graphtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/backend"
)

// Func is a graph function of one flat vector.
type Func func(x *graph.Node) *graph.Node

// Backend returns the Go backend.
func Backend(tb testing.TB) backend.Backend {
	tb.Helper()
	b, err := backend.Open("go")
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

// Accelerator returns the Go backend, made to stack its runs and to loop on the backend as a GPU does.
func Accelerator(tb testing.TB) backend.Backend {
	tb.Helper()
	b := Backend(tb)
	if !b.Info.SIMD {
		tb.Skip("the Go backend runs a training loop only in a build with GOEXPERIMENT=simd")
	}
	b.Info.Accelerator = true
	return b
}

// Normal returns n seeded normal values of the given deviation.
func Normal(n int, deviation float64, seed uint64) []float64 {
	rng, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, n)
	for i := range values {
		values[i] = deviation * rng.NormFloat64()
	}
	return values
}

func compile(tb testing.TB, dtype dtypes.DType, n int, f Func) func([]float64) []float64 {
	tb.Helper()
	g, err := Backend(tb).Compile(func(g *graph.Graph) []*graph.Node {
		x := graph.ConvertDType(graph.Parameter(g, "x", shapes.Make(dtypes.Float64, n)), dtype)
		return []*graph.Node{graph.ConvertDType(f(x), dtypes.Float64)}
	})
	if err != nil {
		tb.Fatal(err)
	}
	// A plain model adds an input for each of its variables, which nothing reads.
	inputs := make([]any, g.NumParameters())
	for i := range inputs {
		inputs[i] = tensors.FromShape(g.GetParameterByHandle(graph.ParameterHandle(i)).Shape())
	}
	return func(x []float64) []float64 {
		inputs[0] = x
		return tensors.MustCopyFlatData[float64](g.Run(inputs...)[0])
	}
}

// Eval returns f(x), computed in float32 as training would.
func Eval(tb testing.TB, x []float64, f Func) []float64 {
	tb.Helper()
	return compile(tb, dtypes.Float32, len(x), f)(x)
}

// Near fails the test unless got is within a relative L2 distance of want.
func Near(tb testing.TB, what string, got, want []float64, tolerance float64) {
	tb.Helper()
	if len(got) != len(want) {
		tb.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	if d := floats.Distance(got, want, 2); !(d <= tolerance*floats.Norm(want, 2)) {
		tb.Errorf("%s is off by %.2g of its size, want at most %.2g", what, d/floats.Norm(want, 2), tolerance)
	}
}

// CheckGradient compares the float32 gradient of the sum of f, at x, with central differences of f in float64.
// The cuts are where the parts of x start. It tries a random direction in each part, and fails if one has no gradient.
func CheckGradient(tb testing.TB, x []float64, f Func, cuts ...int) {
	tb.Helper()
	checkGradient(tb, x, f, dtypes.Float64, 1e-6, 1e-3, cuts)
}

// CheckGradientRoughly is [CheckGradient] for a function that exists only in float32.
func CheckGradientRoughly(tb testing.TB, x []float64, f Func, cuts ...int) {
	tb.Helper()
	checkGradient(tb, x, f, dtypes.Float32, 5e-3, 1e-2, cuts)
}

func checkGradient(tb testing.TB, x []float64, f Func, dtype dtypes.DType, h, tolerance float64, cuts []int) {
	tb.Helper()
	sum := func(x *graph.Node) *graph.Node { return graph.ReduceAllSum(f(x)) }
	gradient := Eval(tb, x, func(x *graph.Node) *graph.Node { return autodiff.Gradient(sum(x), x)[0] })
	value := compile(tb, dtype, len(x), sum)
	for i, start := range cuts {
		end := append(slices.Clone(cuts), len(x))[i+1]
		direction := make([]float64, len(x))
		copy(direction[start:], Normal(end-start, 1, uint64(start)+99))
		at := func(t float64) float64 { return value(floats.AddScaledTo(make([]float64, len(x)), x, t, direction))[0] }
		got, want, size := floats.Dot(gradient, direction), (at(h)-at(-h))/(2*h), floats.Norm(gradient[start:end], 2)
		if size == 0 || !(math.Abs(got-want) <= tolerance*size) {
			tb.Errorf("part %d: the gradient, of norm %g, gives a slope of %g, and differences give %g", i, size, got, want)
		}
	}
}
