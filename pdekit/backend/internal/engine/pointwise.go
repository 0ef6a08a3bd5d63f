//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// chunk is how many values pass through a chain of pointwise operations at a time. A few chunks fit the first cache.
const chunk = 1024

// link is one operation of a chain.
type link struct {
	apply kernel.Pointwise
	out   *array
	in    [2]view
	// uniform marks an operand that is one value throughout, and splats holds it as a vector.
	uniform [2]bool
	splats  [2][kernel.Slack / 2]float32
}

// pointwise returns apply(a, b), broadcast to dims.
func (c *compiler) pointwise(apply kernel.Pointwise, a, b view, dims []int) view {
	a, b = a.stretched(dims), b.stretched(dims)
	axes := axesWhere(len(dims), func(axis int) bool { return a.varies(axis) || b.varies(axis) })
	out := laidOut(dims, axes)
	l := &link{apply: apply, out: out.array}
	for i, in := range []view{a, b} {
		if l.uniform[i] = !slices.ContainsFunc(axes, in.varies); !l.uniform[i] {
			in = c.contiguous(in.transposed(axes))
		}
		l.in[i] = in
	}
	s := &step{name: fmt.Sprint("pointwise ", out.size), reads: []*array{l.in[0].array, l.in[1].array}, writes: []*array{out.array}, chain: []*link{l}}
	s.run = infallible(s.runChain)
	c.emit(s)
	return out
}

// absorb appends next to s if both are pointwise, and next needs no more of s than the chunk that it is working on.
func (s *step) absorb(next *step) bool {
	if s.chain == nil || next.chain == nil || s.chain[0].out.size != next.chain[0].out.size {
		return false
	}
	for i, in := range next.chain[0].in {
		if next.chain[0].uniform[i] && slices.Contains(s.writes, in.array) {
			return false
		}
	}
	s.chain, s.reads, s.writes = append(s.chain, next.chain...), append(s.reads, next.reads...), append(s.writes, next.writes...)
	return true
}

func (s *step) runChain() {
	for _, l := range s.chain {
		for i, in := range l.in {
			for lane := 0; l.uniform[i] && lane < kernel.Lanes; lane++ {
				l.splats[i][lane] = in.data[in.offset]
			}
		}
	}
	size := s.chain[0].out.size
	for start := 0; start < size; start += chunk {
		for _, l := range s.chain {
			var operands [2]kernel.Operand
			for i := range operands {
				if operands[i].At = unsafe.Pointer(&l.splats[i]); !l.uniform[i] {
					operands[i] = kernel.Operand{At: l.in[i].at(l.in[i].offset + start), Mask: -1}
				}
			}
			l.apply(l.out.at(start), operands[0], operands[1], min(chunk, size-start))
		}
	}
}

// at returns the address of a value. An array that lives only inside a chain holds just the current chunk.
func (a *array) at(index int) unsafe.Pointer {
	if len(a.data) < a.size {
		index = 0
	}
	return unsafe.Pointer(&a.data[index])
}
