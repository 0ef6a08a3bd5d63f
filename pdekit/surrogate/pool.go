package surrogate

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
)

// Pool halves the grid: each point is the mean of two neighbours, or of a square of four. Every direction needs an even number of points.
func Pool(h *graph.Node) *graph.Node {
	channels(h)
	paired, summed := slices.Clone(h.Shape().Dimensions[:3]), []int(nil)
	for _, n := range h.Shape().Dimensions[3:] {
		if n%2 != 0 {
			panic(fmt.Errorf("pooling halves the grid, and cannot halve %d points: resample the data, or pool fewer times", n))
		}
		paired, summed = append(paired, n/2, 2), append(summed, len(paired)+1)
	}
	return graph.ReduceMean(graph.Reshape(h, paired...), summed...)
}

// Upsample doubles the grid by repeating each point along each direction. [Pool] undoes it.
func Upsample(h *graph.Node) *graph.Node {
	channels(h)
	lead := slices.Clip(h.Shape().Dimensions[:3])
	single, paired, doubled := lead, lead, lead
	for _, n := range h.Shape().Dimensions[3:] {
		single, paired, doubled = append(single, n, 1), append(paired, n, 2), append(doubled, 2*n)
	}
	return graph.Reshape(graph.BroadcastToDims(graph.Reshape(h, single...), paired...), doubled...)
}
