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
	// long says that it is to be summed a part at a time, as a single long term always is.
	long bool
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
	long := (a.overlaps() || b.overlaps()) && product(pick(a.dims, aSummed))*product(dims[len(dims)-1:]) > panel
	return &sum{dims: dims, terms: []term{{place(a, aSummed, aBatch), place(b, bSummed, bBatch)}}, long: long}
}

// timesOne describes v summed over the axes that follow dims.
func (c *compiler) timesOne(v view, dims []int) *sum {
	return &sum{dims: dims, terms: []term{{v, c.one.stretched(v.dims)}}}
}

func (s *sum) transposed(order []int) *sum {
	out := &sum{dims: pick(s.dims, order)}
	for _, t := range s.terms {
		all := slices.Concat(order, axesWhere(len(t.s.dims), func(axis int) bool { return axis >= len(order) }))
		out.terms = append(out.terms, term{t.s.transposed(all), t.v.transposed(all)})
	}
	return out
}

// plus returns a + b, or nil if they would be slower together than apart.
func (c *compiler) plus(a, b *sum) *sum {
	both := &sum{dims: a.dims, terms: slices.Concat(a.terms, b.terms)}
	if c.plan(both, true).cost > c.plan(a, true).cost+c.plan(b, true).cost+copyCost*float64(product(a.dims)) {
		return nil
	}
	return both
}

// reduceSum sums v over the given axes: first across rows, as a product with ones, then along the trailing axes.
func (c *compiler) reduceSum(v view, summed []int, dims []int) view {
	tail := len(v.dims)
	isSummed := func(axis int) bool { return len(summed) == 0 || slices.Contains(summed, axis) }
	for tail > 0 && isSummed(tail-1) {
		tail--
	}
	n := product(v.dims[tail:])
	kept, across := axesWhere(len(v.dims), func(axis int) bool { return axis >= tail || !isSummed(axis) }), axesWhere(tail, isSummed)
	if product(pick(v.dims, across)) == 1 {
		v = v.transposed(kept)
	} else {
		v = c.compute(c.timesOne(v.transposed(slices.Concat(kept, across)), pick(v.dims, kept)), true)
	}
	if n == 1 {
		return c.reshape(v, dims)
	}
	in, out := c.contiguous(v), rowMajor(dims)
	c.emit(&step{name: fmt.Sprint("row sums ", v.dims), reads: []*array{in.array}, writes: []*array{out.array}, run: infallible(func() {
		kernel.RowSums(out.data[:out.size], in.data[in.offset:], n)
	})})
	return out
}
