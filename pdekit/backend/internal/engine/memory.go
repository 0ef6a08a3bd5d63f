//go:build goexperiment.simd

package engine

import (
	"slices"
	"unsafe"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// planMemory gives each intermediate array its memory, shared with arrays that are not needed at the same time.
// Of the free blocks, the last freed is reused first, since it is the likeliest to be in a cache.
func planMemory(steps []*step) {
	lastRead := map[*array]*step{}
	for _, s := range steps {
		for _, a := range s.reads {
			lastRead[a] = s
		}
	}
	type block struct{ start, size int }
	blocks, free, total := map[*array]block{}, map[int][]block{}, 0
	claim := func(size int) block {
		if last := len(free[size]) - 1; last >= 0 {
			b := free[size][last]
			free[size] = free[size][:last]
			return b
		}
		b := block{total, size}
		total += (size + kernel.Slack + line - 1) / line * line
		return b
	}
	for _, s := range steps {
		for i, a := range s.writes {
			if a.local = !a.bound && lastRead[a] == s; a.local {
				blocks[a] = claim(min(a.size, chunk))
				continue
			}
			spent := s.spent(i, func(in *array) bool { return lastRead[in] == s && in.bound == a.bound })
			delete(lastRead, spent)
			switch {
			case a.bound:
				a.over = spent
			case spent != nil:
				blocks[a] = blocks[spent]
			default:
				blocks[a] = claim(a.size)
			}
		}
		for _, a := range s.reads {
			if b, ok := blocks[a]; ok && lastRead[a] == s {
				delete(lastRead, a)
				free[b.size] = append(free[b.size], b)
			}
		}
	}
	arena := allocate(total)
	for a, b := range blocks {
		a.data = arena[b.start:][:b.size+kernel.Slack]
	}
}

// spent returns an array that link i of a chain can overwrite as it goes, and that accept allows, or nil.
// That is an earlier step's result of the same size, which this link or one before it is the last to read.
func (s *step) spent(i int, accept func(*array) bool) *array {
	if s.chain == nil {
		return nil
	}
	// Each link has two entries in reads.
	for _, in := range s.reads[:2*i+2] {
		if in.size == s.writes[i].size && !in.constant && accept(in) && !slices.Contains(s.writes, in) && !slices.Contains(s.reads[2*i+2:], in) {
			return in
		}
	}
	return nil
}

// line and hugePage are the numbers of values in a cache line and in a large page of memory.
const line, hugePage = 16, 1 << 19

// allocate returns n zeros and the kernels' slack, starting on a cache line, or on a large page if they would fill much of one.
func allocate(n int) []float32 {
	n += kernel.Slack
	unit := line
	if n > hugePage/2 {
		unit = hugePage
	}
	whole := (n + unit - 1) / unit * unit
	data := make([]float32, whole+unit)
	data = data[-uintptr(unsafe.Pointer(&data[0]))/4%uintptr(unit):][:whole]
	if unit == hugePage {
		adviseHugePages(data)
	}
	return data[:n]
}
