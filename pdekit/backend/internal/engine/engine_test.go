//go:build goexperiment.simd

package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/backend/internal/engine"
	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

type nodes = []*graph.Node

// evaluate runs f on seeded inputs of the given shapes, twice so that memory is reused, and returns its outputs.
func evaluate(t rapid.TB, b compute.Backend, dtype dtypes.DType, dims [][]int, f func(nodes) nodes) [][]float64 {
	g := graph.NewGraph(b, "test")
	var in nodes
	for _, d := range dims {
		in = append(in, graph.ConvertDType(graph.Parameter(g, g.UniqueName("in"), shapes.Make(dtypes.Float32, d...)), dtype))
	}
	out := f(in)
	for i := range out {
		out[i] = graph.ConvertDType(out[i], dtypes.Float32)
	}
	if err := g.Compile(out...); err != nil {
		t.Fatal(err)
	}
	var results [][]float64
	for seed := range uint64(2) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var buffers []compute.Buffer
		for _, d := range dims {
			shape := shapes.Make(dtypes.Float32, d...)
			values := make([]float32, shape.Size())
			for i := range values {
				values[i] = float32(rng.NormFloat64())
			}
			buffer, err := b.BufferFromFlatData(0, values, shape)
			if err != nil {
				t.Fatal(err)
			}
			buffers = append(buffers, buffer)
		}
		for _, tensor := range g.RunWithBuffers(buffers, slices.Repeat([]bool{seed == 1}, len(dims)), 0) {
			var values []float64
			for _, v := range tensors.MustCopyFlatData[float32](tensor) {
				values = append(values, float64(v))
			}
			results = append(results, values)
		}
	}
	return results
}

// agree checks each of this CPU's kernel sets, in float32, against GoMLX's own backend in float64.
func agree(t rapid.TB, dims [][]int, f func(nodes) nodes) {
	t.Helper()
	want := evaluate(t, gobackend.GetBackend(), dtypes.Float64, dims, f)
	for _, set := range kernel.Sets() {
		for i, got := range evaluate(t, engine.New(gobackend.GetBackend(), set), dtypes.Float32, dims, f) {
			size := 1.0
			for _, v := range want[i] {
				size = max(size, math.Abs(v))
			}
			for j, v := range want[i] {
				if !(math.Abs(got[j]-v) <= 2e-4*size) {
					t.Fatalf("%s: output %d has %g at %d, want %g", set.Name, i, got[j], j, v)
				}
			}
		}
	}
}

var lengths = rapid.SampledFrom([]int{1, 2, 3, 7, 8, 9, 16, 17, 33})

func upTo(n int) []int {
	axes := make([]int, n)
	for i := range axes {
		axes[i] = i
	}
	return axes
}

func TestProductsOfEveryLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var batch, summed, left, right []int
		for size := 1; size == 1 || size > 1<<16; {
			part := func(most int) []int { return rapid.SliceOfN(lengths, 0, most).Draw(t, "lengths") }
			batch, summed, left, right = part(1), part(3), part(2), part(2)
			size = 2 * shapes.Make(dtypes.Float32, slices.Concat(batch, summed, left, right)...).Size()
		}
		// operand shuffles the axes, and says where the batch and the summed ones went.
		operand := func(free []int) (dims, batchAxes, summedAxes []int) {
			all := slices.Concat(batch, summed, free)
			to := rapid.Permutation(upTo(len(all))).Draw(t, "order")
			slices.Sort(to[len(batch)+len(summed):])
			dims = make([]int, len(all))
			for i, axis := range to {
				dims[axis] = all[i]
			}
			return dims, to[:len(batch)], to[len(batch):][:len(summed)]
		}
		a, aBatch, aSummed := operand(left)
		b, bBatch, bSummed := operand(right)
		out := slices.Concat(batch, left, right)
		order, bias := rapid.Permutation(upTo(len(out))).Draw(t, "transposition"), make([]int, len(out))
		for i, axis := range order {
			bias[i] = rapid.SampledFrom([]int{1, out[axis]}).Draw(t, "bias")
		}
		agree(t, [][]int{a, b, a, b, bias}, func(in nodes) nodes {
			dot := func(i, j int) *graph.Node {
				product := graph.DotGeneral(in[i], aSummed, aBatch, in[j], bSummed, bBatch)
				if product.IsScalar() {
					return product // The reference transposes a scalar wrongly.
				}
				return graph.TransposeAllAxes(product, order...)
			}
			return nodes{graph.Add(graph.Add(dot(0, 1), dot(2, 3)), in[4]), dot(0, 3)}
		})
	})
}

func TestLongSumsGoInPasses(t *testing.T) {
	agree(t, [][]int{{40, 9, 70}, {40, 37, 70}}, func(in nodes) nodes {
		return nodes{graph.DotGeneral(in[0], []int{0, 2}, nil, in[1], []int{0, 2}, nil)}
	})
}

// Random programs mix views, chains, sums and the stock backend's operations, and return values from along the way.
func TestRandomPrograms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := rapid.SliceOfN(lengths, 3, 3).Draw(t, "dims")
		type instruction struct{ op, a, b, axis int }
		program := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) instruction {
			return instruction{rapid.IntRange(0, 13).Draw(t, "op"), rapid.IntRange(0, 4).Draw(t, "a"), rapid.IntRange(0, 9).Draw(t, "b"), rapid.IntRange(0, 2).Draw(t, "axis")}
		}), 1, 12).Draw(t, "program")
		agree(t, [][]int{dims, dims, {}}, func(in nodes) nodes {
			v := nodes{in[0], in[1], graph.BroadcastToDims(in[2], dims...)}
			for _, i := range program {
				a, b, n := v[len(v)-1-i.a%len(v)], v[len(v)-1-i.b%len(v)], dims[i.axis]
				v = append(v, []func() *graph.Node{
					func() *graph.Node { return graph.Add(a, b) },
					func() *graph.Node { return graph.Sub(a, graph.MulScalar(b, 0.5)) },
					func() *graph.Node { return graph.Mul(a, graph.Sin(b)) },
					func() *graph.Node { return graph.Div(a, graph.Sqrt(graph.OnePlus(graph.Square(b)))) },
					func() *graph.Node { return graph.Max(graph.Neg(a), b) },
					func() *graph.Node { return activation.GeluApproximate(a) },
					func() *graph.Node { return graph.Add(a, graph.ReduceAndKeep(b, graph.ReduceMean, i.axis)) },
					func() *graph.Node {
						return graph.Sub(a, graph.ReduceAndKeep(b, graph.ReduceMean, i.axis, (i.axis+1)%3))
					},
					func() *graph.Node { return graph.Mul(a, graph.ReduceAllMean(b)) },
					func() *graph.Node { return graph.Reshape(graph.Transpose(a, i.axis, (i.axis+1)%3), dims...) },
					func() *graph.Node {
						return graph.SliceAxis(graph.Concatenate(nodes{a, b}, i.axis), i.axis, graph.AxisRange(n/2, n/2+n))
					},
					func() *graph.Node {
						return graph.SliceAxis(graph.Concatenate(nodes{a, b}, i.axis), i.axis, graph.AxisRange().Stride(2))
					},
					func() *graph.Node { return graph.Where(graph.IsFinite(a), b, a) },
					func() *graph.Node { return graph.Add(a, graph.Exp(graph.Neg(graph.IotaFull(a.Graph(), a.Shape())))) },
				}[i.op]())
			}
			return nodes{v[len(v)-1], v[len(v)/2], graph.ReduceMean(v[len(v)-2], 0)}
		})
	})
}

// The gradient is checked on the stock kernels too, whose own formula for it is wrong.
func TestGELUAndItsGradient(t *testing.T) {
	gelu := func(x float64) float64 { return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2 }
	for _, set := range append(kernel.Sets(), nil) {
		for _, scale := range []float64{1e-3, 1, 4, 100} {
			out := evaluate(t, engine.New(gobackend.GetBackend(), set), dtypes.Float32, [][]int{{1000}}, func(in nodes) nodes {
				x := graph.MulScalar(in[0], scale)
				y := activation.GeluApproximate(x)
				return nodes{x, y, autodiff.Gradient(graph.ReduceAllSum(y), x)[0]}
			})
			for i, x := range out[0] {
				slope := (gelu(x+1e-6) - gelu(x-1e-6)) / 2e-6
				if !(math.Abs(out[1][i]-gelu(x)) <= 3e-7*math.Abs(x) && math.Abs(out[2][i]-slope) <= 3e-6) {
					t.Fatalf("%v at %g: got %g with slope %g, want %g with %g", set, x, out[1][i], out[2][i], gelu(x), slope)
				}
			}
		}
	}
}

func TestNaNPassesThrough(t *testing.T) {
	for _, set := range kernel.Sets() {
		out := evaluate(t, engine.New(gobackend.GetBackend(), set), dtypes.Float32, [][]int{{40}, {40}}, func(in nodes) nodes {
			some := graph.Sqrt(in[0])
			return nodes{some, graph.Max(some, in[1]), graph.Max(in[1], some), activation.GeluApproximate(some)}
		})
		for i := 1; i < 4; i++ {
			if !slices.EqualFunc(out[0], out[i], func(a, b float64) bool { return math.IsNaN(a) == math.IsNaN(b) }) {
				t.Errorf("%s: output %d is %v where the input is %v", set.Name, i, out[i], out[0])
			}
		}
	}
}

func TestGather(t *testing.T) {
	agree(t, [][]int{{5, 3, 7}}, func(in nodes) nodes {
		g := in[0].Graph()
		return nodes{
			graph.Gather(in[0], graph.Const(g, [][][]int32{{{4}, {0}}, {{2}, {2}}})),
			graph.Gather(in[0], graph.Const(g, [][]int32{{4, 1}, {0, 2}})),
		}
	})
}

func TestLoopsRunOnTheStockBackend(t *testing.T) {
	agree(t, [][]int{{20}}, func(in nodes) nodes {
		g := in[0].Graph()
		closure := func(f func(i, x *graph.Node) nodes) *graph.Function {
			return graph.NewClosure(g, func(g *graph.Graph) nodes {
				return f(graph.Parameter(g, g.UniqueName("i"), shapes.Make(dtypes.Int32)), graph.Parameter(g, g.UniqueName("x"), in[0].Shape()))
			})
		}
		more := closure(func(i, _ *graph.Node) nodes { return nodes{graph.LessThan(i, graph.Const(g, int32(3)))} })
		next := closure(func(i, x *graph.Node) nodes { return nodes{graph.OnePlus(i), graph.Mul(x, in[0])} })
		return graph.While(more, next, graph.Const(g, int32(0)), in[0])[1:]
	})
}

func TestAnInputThatIsNotDonatedIsLeftAlone(t *testing.T) {
	g := graph.NewGraph(engine.New(gobackend.GetBackend(), kernel.Sets()[0]), "test")
	if err := g.Compile(graph.Neg(graph.Parameter(g, "x", shapes.Make(dtypes.Float32, 3)))); err != nil {
		t.Fatal(err)
	}
	x := tensors.FromValue([]float32{1, 2, 3})
	first := g.Run(x)[0]
	g.Run(first)
	if got := slices.Concat(tensors.MustCopyFlatData[float32](x), tensors.MustCopyFlatData[float32](first)); !slices.Equal(got, []float32{1, 2, 3, -1, -2, -3}) {
		t.Errorf("got %v", got)
	}
}
