//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// sum is a tensor that has not been computed yet: a sum of products, which later additions may join.
type sum struct {
	dims  []int
	terms []term
}

// term is a product of two views of equal dimensions: the sum's own, then those that are summed over.
type term struct{ s, v view }

// dot describes a DotGeneral, whose result has the batch axes, then the free axes of a, then those of b.
func dot(a view, aSummed, aBatch []int, b view, bSummed, bBatch []int, dims []int) *sum {
	all, free := slices.Concat(dims, pick(a.dims, aSummed)), len(aBatch)
	place := func(v view, summed, batch []int) view {
		to := make([]int, len(v.dims))
		for axis := range to {
			if i := slices.Index(summed, axis); i >= 0 {
				to[axis] = len(dims) + i
			} else if to[axis] = slices.Index(batch, axis); to[axis] < 0 {
				to[axis] = free
				free++
			}
		}
		return v.broadcast(all, to)
	}
	return &sum{dims, []term{{place(a, aSummed, aBatch), place(b, bSummed, bBatch)}}}
}

// timesOne describes v summed over the axes that follow dims.
func (c *compiler) timesOne(v view, dims []int) *sum {
	return &sum{dims, []term{{v, c.one.stretched(v.dims)}}}
}

func (s *sum) transposed(order []int) *sum {
	out := &sum{dims: pick(s.dims, order)}
	for _, t := range s.terms {
		all := slices.Concat(order, axesWhere(len(t.s.dims), func(axis int) bool { return axis >= len(order) }))
		out.terms = append(out.terms, term{t.s.transposed(all), t.v.transposed(all)})
	}
	return out
}

// plus returns s + other, or nil if they would be slower together than apart.
func (s *sum) plus(other *sum) *sum {
	both := &sum{s.dims, slices.Concat(s.terms, other.terms)}
	if both.plan(true).cost > s.plan(true).cost+other.plan(true).cost+copyCost*float64(product(s.dims)) {
		return nil
	}
	return both
}

// reduceSum sums v over the given axes: first along adjacent values, then across them as a product with ones.
func (c *compiler) reduceSum(v view, summed []int) view {
	isSummed := func(axis int) bool { return len(summed) == 0 || slices.Contains(summed, axis) }
	rank := len(v.dims)
	for rank > 0 && isSummed(rank-1) {
		rank--
	}
	if n := product(v.dims[rank:]); n > 1 {
		in, out := c.contiguous(v), rowMajor(v.dims[:rank])
		c.emit(&step{name: fmt.Sprint("row sums ", v.dims), reads: []*array{in.array}, writes: []*array{out.array}, run: infallible(func() {
			kernel.RowSums(out.data[:out.size], in.data[in.offset:], n)
		})})
		v = out
	}
	kept, rest := axesWhere(rank, func(axis int) bool { return !isSummed(axis) }), axesWhere(rank, isSummed)
	if product(pick(v.dims, rest)) == 1 {
		return v.transposed(kept)
	}
	return c.compute(c.timesOne(v.transposed(slices.Concat(kept, rest)), pick(v.dims, kept)), true)
}
