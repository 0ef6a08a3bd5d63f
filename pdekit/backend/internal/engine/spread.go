//go:build goexperiment.simd

package engine

import (
	"unsafe"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// spread hands a chain an operand that repeats along some axes, a chunk at a time, so that it is never written out whole.
type spread struct {
	*array
	// rows are where each row starts. A row is length adjacent values or, if repeat is set, one value that many times.
	rows   []int
	length int
	repeat kernel.Pointwise
	buffer []float32
}

// spread returns nil if v is better copied. The array of one that it takes is smaller than the chain's own,
// so no link of the chain can write to it.
func (c *compiler) spread(v view) *spread {
	loops := merge(v.dims, v.strides, v.strides)
	row := loops[len(loops)-1]
	if v.size >= product(v.dims) || row.a > 1 || row.size < line {
		return nil
	}
	s := &spread{array: v.array, length: row.size, buffer: allocate(chunk)}
	if row.a == 0 {
		s.repeat = c.kernels.Repeat
	}
	each(loops[:len(loops)-1], v.offset, 0, func(at, _ int) { s.rows = append(s.rows, at) })
	return s
}

// part returns where the n values from start are. They stay there until the next call.
func (s *spread) part(start, n int) unsafe.Pointer {
	row, column := start/s.length, start%s.length
	if s.repeat == nil && column+n <= s.length {
		return unsafe.Pointer(&s.data[s.rows[row]+column])
	}
	kernel.Settle()
	for done := 0; done < n; row, column = row+1, 0 {
		some := min(s.length-column, n-done)
		if s.repeat == nil {
			copy(s.buffer[done:][:some], s.data[s.rows[row]+column:])
		} else {
			s.repeat(unsafe.Pointer(&s.buffer[done]), s.stream(s.rows[row]), kernel.Operand{}, some)
		}
		done += some
	}
	return unsafe.Pointer(&s.buffer[0])
}
