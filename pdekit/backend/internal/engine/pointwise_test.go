//go:build goexperiment.simd

package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/graph"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/backend/internal/engine"
	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// Runs that were stored while GoMLX computed the exponential keep their keys, so ours must give the same bits.
func TestExpIsWithinRoundingAndHasTheStockBits(t *testing.T) {
	for _, scale := range []float64{1e-4, 1, 20, 100, 1e38} {
		f := func(in nodes) nodes {
			x := graph.Concatenate(nodes{graph.MulScalar(in[0], scale), graph.Sqrt(in[1])}, 0)
			return nodes{x, graph.Exp(x)}
		}
		dims := [][]int{{20001}, {10}}
		stock := evaluate(t, engine.New(gobackend.GetBackend(), nil), dtypes.Float32, dims, f)
		for _, set := range kernel.Sets() {
			out := evaluate(t, engine.New(gobackend.GetBackend(), set), dtypes.Float32, dims, f)
			for i, x := range out[0] {
				const subnormal = 0x1p-126
				got, want := out[1][i], float64(float32(math.Exp(x)))
				if math.IsNaN(x) && math.IsNaN(got) || got < subnormal && want < subnormal {
					continue
				}
				if got != stock[1][i] || got != want && !(math.Abs(got/want-1) < 0x1p-22) {
					t.Fatalf("%s: exp(%g) is %g, want %g, and GoMLX gives %g", set.Name, x, got, want, stock[1][i])
				}
			}
		}
	}
}

func TestOperandsThatRepeatAndMaxima(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := append(rapid.SliceOfN(rapid.IntRange(1, 4), 1, 3).Draw(t, "dims"), rapid.SampledFrom([]int{5, 16, 21, 64, 300}).Draw(t, "row"))
		some := func() []int {
			kept := slices.Clone(dims)
			for i := range kept {
				kept[i] = rapid.SampledFrom([]int{1, dims[i]}).Draw(t, "kept")
			}
			return kept
		}
		axis := rapid.IntRange(0, len(dims)-1).Draw(t, "axis")
		agree(t, [][]int{dims, some(), some()}, func(in nodes) nodes {
			scaled := graph.Sub(graph.Mul(in[1], in[0]), graph.Neg(in[2]))
			below := graph.Exp(graph.Sub(scaled, graph.ReduceAndKeep(scaled, graph.ReduceMax, axis)))
			last := graph.SliceAxis(below, axis, graph.AxisElem(dims[axis]-1))
			return nodes{graph.Add(below, last), graph.Mul(in[1], in[2])}
		})
	})
}

func TestSumsOfManyRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := []int{rapid.IntRange(60, 200).Draw(t, "rows"), rapid.IntRange(2, 40).Draw(t, "row")}
		agree(t, [][]int{dims}, func(in nodes) nodes { return nodes{graph.ReduceSum(in[0], 1)} })
	})
}
