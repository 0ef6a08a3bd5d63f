//go:build goexperiment.simd

package engine

import (
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// plan says how a sum is laid onto matrix products.
type plan struct {
	// columns are the axes that vectors run along, slowest first. Each term's s is constant along them.
	columns []int
	// rows is the axis, if any, along which each term's v is constant and so is loaded once for a tile.
	rows  []int
	terms []term
	cost  float64
}

// Rough costs in cycles, which only have to rank plans: to copy a value, to start a tile, and to wait for a multiply-add.
const (
	copyCost = 0.4
	tileCost = 30
	latency  = 4
)

// plan returns the cheapest plan. If ordered, the result is wanted in row-major order.
func (c *compiler) plan(s *sum, ordered bool) plan {
	axes := axesWhere(len(s.dims), func(axis int) bool { return s.dims[axis] > 1 })
	best := plan{cost: math.Inf(1)}
	var try func(columns []int)
	try = func(columns []int) {
		terms, ok := s.oriented(columns)
		if !ok {
			return
		}
		others := slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return slices.Contains(columns, axis) })
		consider := func(rows ...int) {
			p := plan{columns: columns, rows: rows, terms: terms}
			if p.cost = p.estimate(c.kernels, s.dims, ordered); p.cost < best.cost {
				best = p
			}
		}
		// Of two plans that cost the same, the one with the later axis as its rows reads nearer values.
		for _, axis := range slices.Backward(others) {
			if !slices.ContainsFunc(terms, func(t term) bool { return t.v.varies(axis) }) {
				consider(axis)
			}
			if len(columns) < 3 {
				try(append([]int{axis}, columns...))
			}
		}
		consider()
	}
	try(nil)
	return best
}

// oriented swaps each term's factors, if need be, so that s is constant along the columns.
func (s *sum) oriented(columns []int) ([]term, bool) {
	terms := slices.Clone(s.terms)
	for i, t := range terms {
		if slices.ContainsFunc(columns, t.s.varies) {
			if slices.ContainsFunc(columns, t.v.varies) {
				return nil, false
			}
			terms[i] = term{t.v, t.s}
		}
	}
	return terms, true
}

func (p plan) estimate(k *kernel.Set, dims []int, ordered bool) float64 {
	columns, rows := product(pick(dims, p.columns)), product(pick(dims, p.rows))
	matrices, vectors := float64(product(dims)/columns/rows), (columns+k.Lanes-1)/k.Lanes
	tiles := (vectors + 1) / 2 * ((rows + k.TileRows() - 1) / k.TileRows())
	cost := matrices * float64(tiles) * tileCost
	for _, t := range p.terms {
		cost += matrices * float64(product(t.s.dims[len(dims):])) * max(float64(rows*vectors)/2, float64(tiles)*latency)
		if !t.v.runs(p.columns) && !t.v.constant {
			cost += copyCost * float64(p.packed(t.v).size)
		}
		// Other things being equal, columns keep the order that they have in v, which a later reader is likely to share.
		if !slices.IsSortedFunc(p.columns, func(i, j int) int { return t.v.strides[j] - t.v.strides[i] }) {
			cost++
		}
	}
	if ordered && !rowMajor(dims).runs(p.columns) {
		cost += copyCost * float64(product(dims))
	}
	return cost
}

// packed returns a layout for v in which the columns are adjacent, and next to them the axes that are summed over.
func (p plan) packed(v view) view {
	others := axesWhere(len(v.dims), func(axis int) bool { return v.varies(axis) && !slices.Contains(p.columns, axis) })
	return staggered(v.dims, others, p.columns)
}
