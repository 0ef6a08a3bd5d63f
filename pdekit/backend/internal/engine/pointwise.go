//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// chunk is how many values pass through a chain of pointwise operations at a time. Larger ones starve the prefetchers.
const chunk = 256

// link is one operation of a chain.
type link struct {
	apply kernel.Pointwise
	out   *array
	in    [2]view
	// masks are the kernel's: 0 for an operand that is one value throughout, which splats then holds as a vector.
	masks  [2]int
	splats [2][kernel.Slack / 2]float32
	// spreads are set for an operand that repeats along some axes.
	spreads [2]*spread
	// from and to are where this execution's chunks are.
	from [2]kernel.Operand
	to   kernel.Operand
}

// pointwise returns apply(a, b), broadcast to dims.
func (c *compiler) pointwise(apply kernel.Pointwise, a, b view, dims []int) view {
	a, b = a.stretched(dims), b.stretched(dims)
	axes := axesWhere(len(dims), func(axis int) bool { return a.varies(axis) || b.varies(axis) })
	out := laidOut(dims, axes)
	l := &link{apply: apply, out: out.array}
	for i, in := range []view{a, b} {
		if slices.ContainsFunc(axes, in.varies) {
			in, l.masks[i] = in.transposed(axes), -1
			if l.spreads[i] = c.spread(in); l.spreads[i] == nil {
				in = c.contiguous(in)
			}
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
		if next.chain[0].masks[i] == 0 && slices.Contains(s.writes, in.array) {
			return false
		}
	}
	s.chain, s.reads, s.writes = append(s.chain, next.chain...), append(s.reads, next.reads...), append(s.writes, next.writes...)
	return true
}

func (s *step) runChain() {
	for _, l := range s.chain {
		l.to = l.out.stream(0)
		for i, in := range l.in {
			if l.masks[i] != 0 {
				l.from[i] = in.stream(in.offset)
				continue
			}
			for lane := range l.splats[i] {
				l.splats[i][lane] = in.data[in.offset]
			}
			l.from[i] = kernel.Operand{At: unsafe.Pointer(&l.splats[i])}
		}
	}
	size, stride := s.chain[0].out.size, chunk
	if len(s.chain) == 1 && s.chain[0].spreads == [2]*spread{} {
		stride = size
	}
	for start := 0; start < size; start += stride {
		at := func(o kernel.Operand) unsafe.Pointer { return unsafe.Add(o.At, 4*start&o.Mask) }
		n := min(stride, size-start)
		for _, l := range s.chain {
			a, b := at(l.from[0]), at(l.from[1])
			if l.spreads[0] != nil {
				a = l.spreads[0].part(start, n)
			}
			if l.spreads[1] != nil {
				b = l.spreads[1].part(start, n)
			}
			l.apply(at(l.to), kernel.Operand{At: a, Mask: l.masks[0]}, kernel.Operand{At: b, Mask: l.masks[1]}, n)
		}
	}
}

// stream returns where an array's first chunk is, with a mask for the offsets of the others.
func (a *array) stream(offset int) kernel.Operand {
	if a.local {
		return kernel.Operand{At: unsafe.Pointer(&a.data[0])}
	}
	return kernel.Operand{At: unsafe.Pointer(&a.data[offset]), Mask: -1}
}
