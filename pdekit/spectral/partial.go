package spectral

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/field"
)

// Partial is [field.Field.Partial] in a graph. The last axis of u is the grid's x, or its last two are x and y.
func Partial(u *graph.Node, grid field.Grid, order field.Order) *graph.Node {
	if !grid.Planar() {
		return Filter(u, grid.PartialSymbol(order))
	}
	alongY := func(u *graph.Node, n int) *graph.Node { return Filter(u, grid.Y.Grid().DerivativeSymbol(n)) }
	alongX := func(u *graph.Node, n int) *graph.Node {
		line := field.Grid{N: grid.N, Period: grid.Period}
		return graph.Transpose(Filter(graph.Transpose(u, -2, -1), line.DerivativeSymbol(n)), -2, -1)
	}
	for range order.Laplacians {
		u = graph.Add(alongX(u, 2), alongY(u, 2))
	}
	if order.X > 0 {
		u = alongX(u, order.X)
	}
	if order.Y > 0 {
		u = alongY(u, order.Y)
	}
	return u
}
