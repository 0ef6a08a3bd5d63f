//go:build goexperiment.simd

package engine_test

import (
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"pgregory.net/rapid"
)

func TestConvolutionsOfEveryLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "size") }
		rank, channels := small(3, 4), lengths.Draw(t, "channels")
		order := func() []int { return rapid.Permutation(upTo(rank)).Draw(t, "order") }
		i, k, o := order(), order(), order()
		in, weights := make([]int, rank), make([]int, rank)
		in[i[0]], in[i[1]], weights[k[0]], weights[k[1]] = small(1, 9), channels, lengths.Draw(t, "out"), channels
		var strides, spread, dilations []int
		var paddings [][2]int
		for axis := 2; axis < rank; axis++ {
			strides, spread, dilations = append(strides, small(1, 2)), append(spread, small(1, 2)), append(dilations, small(1, 2))
			paddings, weights[k[axis]] = append(paddings, [2]int{small(0, 2), small(0, 1)}), small(1, 5)
			in[i[axis]] = (weights[k[axis]]-1)*dilations[axis-2] + small(1, 19/(rank-2))
		}
		agree(t, [][]int{in, weights}, func(in nodes) nodes {
			return nodes{graph.ConvGeneral(in[0], in[1], graph.ConvolveAxesConfig{
				InputBatch: i[0], InputChannels: i[1], InputSpatial: i[2:],
				KernelOutputChannels: k[0], KernelInputChannels: k[1], KernelSpatial: k[2:],
				OutputBatch: o[0], OutputChannels: o[1], OutputSpatial: o[2:],
			}, strides, paddings, spread, dilations, 1, 1)}
		})
	})
}

// These have the shape of a kernel's gradient: a window nearly as large as the input.
func TestLongConvolutionsGoInPasses(t *testing.T) {
	for _, dims := range [][2][]int{{{9, 3, 44, 37}, {7, 3, 40, 33}}, {{20, 70, 68}, {33, 70, 64}}} {
		spatial := upTo(len(dims[0]))[2:]
		agree(t, dims[:], func(in nodes) nodes {
			return nodes{graph.ConvGeneral(in[0], in[1], graph.ConvolveAxesConfig{
				InputChannels: 1, InputSpatial: spatial, KernelInputChannels: 1, KernelSpatial: spatial, OutputChannels: 1, OutputSpatial: spatial,
			}, nil, nil, nil, nil, 1, 1)}
		})
	}
}

func TestPaddingAndReversing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims, margin := rapid.SliceOfN(lengths, 1, 3).Draw(t, "dims"), rapid.IntRange(0, 2)
		var margins []graph.PadAxis
		for range dims {
			margins = append(margins, graph.PadAxis{Start: margin.Draw(t, "start"), End: margin.Draw(t, "end"), Interior: margin.Draw(t, "interior")})
		}
		axes := slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.IntRange(0, len(dims)-1), 1, len(dims), rapid.ID).Draw(t, "axes")))
		agree(t, [][]int{dims, {}}, func(in nodes) nodes {
			return nodes{graph.Pad(in[0], in[1], margins...), graph.Reverse(in[0], axes...)}
		})
	})
}

// A sum over two axes that cannot be joined, and a third, is many terms, which go in passes that resume one another.
func TestSumsOfManyTermsGoInPasses(t *testing.T) {
	for _, channels := range []int{3, 16, 21, 40} {
		agree(t, [][]int{{3, 7, 41, 65}, {3, channels, 41, 65}}, func(in nodes) nodes {
			inner := func(x *graph.Node) *graph.Node { return graph.SliceAxis(x, 3, graph.AxisRange(1)) }
			return nodes{graph.DotGeneral(inner(in[0]), []int{0, 2, 3}, nil, inner(in[1]), []int{0, 2, 3}, nil)}
		})
	}
}

// Only slices one step apart are windows. The others must be copied, and every reader must take either.
func TestStacksOfSlices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := []int{lengths.Draw(t, "rows") + 4, lengths.Draw(t, "columns") + 4}
		along, at := rapid.IntRange(0, 1).Draw(t, "along"), rapid.IntRange(0, 2).Draw(t, "at")
		starts := rapid.SampledFrom([][]int{{0, 1}, {0, 1, 2, 3, 4}, {1, 2, 3}, {0, 2, 4}, {2, 1, 0}, {0, 1, 3}, {1, 1}}).Draw(t, "starts")
		agree(t, [][]int{dims}, func(in nodes) nodes {
			var parts nodes
			for _, start := range starts {
				parts = append(parts, graph.SliceAxis(graph.Neg(in[0]), along, graph.AxisRange(start, start+dims[along]-4)))
			}
			stack := graph.Stack(parts, at)
			return nodes{stack, graph.Square(stack), graph.ReduceSum(stack, at), graph.DotGeneral(stack, []int{0, 1}, nil, stack, []int{0, 1}, nil)}
		})
	})
}
