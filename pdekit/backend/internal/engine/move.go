//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// copyLoops returns the loops that fill dst, in its own order, from src, which has the same dimensions.
func copyLoops(dst, src view) []loop {
	order := dst.slowestFirst()
	return merge(pick(dst.dims, order), pick(dst.strides, order), pick(src.strides, order))
}

// copier returns a function that copies src into dst.
func copier(dst, src view) func() {
	loops := copyLoops(dst, src)
	columns := loop{size: 1}
	if last := len(loops) - 1; last >= 0 && loops[last].a == 1 {
		loops, columns = loops[:last], loops[last]
	}
	rows := take(&loops, func(l loop) int { return l.b })
	return func() {
		each(loops, dst.offset, src.offset, func(to, from int) {
			kernel.Copy(dst.data[to:], rows.a, src.data[from:], rows.b, columns.b, rows.size, columns.size)
		})
	}
}

// copied fills the new view dst from src. A copy that was made before is used again.
func (c *compiler) copied(dst, src view) view {
	key := copyKey{src.array, src.offset, fmt.Sprint(copyLoops(dst, src))}
	if made, ok := c.copies[key]; ok {
		dst.array = made
		return dst
	}
	c.copies[key] = dst.array
	c.emit(&step{name: "copy " + key.loops, reads: []*array{src.array}, writes: []*array{dst.array}, run: infallible(copier(dst, src))})
	return dst
}

type copyKey struct {
	from   *array
	offset int
	loops  string
}

// contiguous returns v, or a copy whose values are adjacent and in order.
func (c *compiler) contiguous(v view) view {
	if v.contiguous() {
		return v
	}
	return c.copied(rowMajor(v.dims), v)
}

func (c *compiler) reshape(v view, dims []int) view {
	r, ok := v.reshaped(dims)
	if !ok {
		r, _ = c.contiguous(v).reshaped(dims)
	}
	return r
}

func slice(v view, starts, steps, dims []int) view {
	v.dims, v.strides = dims, slices.Clone(v.strides)
	for axis, start := range starts {
		v.offset += start * v.strides[axis]
		if steps != nil {
			v.strides[axis] *= steps[axis]
		}
	}
	return v
}

func (c *compiler) concatenate(parts []view, axis int, dims []int) view {
	if v, ok := windows(parts, axis); ok {
		return v
	}
	out := rowMajor(dims)
	var places []view
	starts := make([]int, len(dims))
	for _, part := range parts {
		places = append(places, slice(out, starts, nil, part.dims))
		starts[axis] += part.dims[axis]
	}
	return c.assemble(out, places, parts)
}

// assemble fills the new view out, by copying each part in turn to its place there.
func (c *compiler) assemble(out view, places, parts []view) view {
	var reads []*array
	var copies []func()
	for i, part := range parts {
		reads, copies = append(reads, part.array), append(copies, copier(places[i], part))
	}
	c.emit(&step{name: fmt.Sprint("assemble ", out.dims), reads: reads, writes: []*array{out.array}, run: infallible(func() {
		for _, run := range copies {
			run()
		}
	})})
	return out
}

// crops reports whether a margin is negative, which padded does not handle.
func crops(margins []compute.PadAxis) bool {
	return slices.ContainsFunc(margins, func(m compute.PadAxis) bool { return min(m.Start, m.End, m.Interior) < 0 })
}

// padded returns v with the scalar fill before, after and between its values along each axis.
func (c *compiler) padded(v, fill view, margins []compute.PadAxis) view {
	var dims, starts, steps []int
	for axis, m := range margins {
		dims, starts, steps = append(dims, m.Start+(v.dims[axis]-1)*(m.Interior+1)+1+m.End), append(starts, m.Start), append(steps, m.Interior+1)
	}
	if slices.Equal(dims, v.dims) {
		return v
	}
	out := rowMajor(dims)
	return c.assemble(out, []view{out, slice(out, starts, steps, v.dims)}, []view{fill.stretched(dims), v})
}

// longestReversed is the longest axis that is reversed here, which takes a copy for each of its indices.
const longestReversed = 16

func (c *compiler) reversed(v view, axes []int) view {
	for _, axis := range axes {
		starts, thin := make([]int, len(v.dims)), slices.Clone(v.dims)
		thin[axis] = 1
		var parts []view
		for starts[axis] = v.dims[axis] - 1; starts[axis] >= 0; starts[axis]-- {
			parts = append(parts, slice(v, starts, nil, thin))
		}
		v = c.concatenate(parts, axis, v.dims)
	}
	return v
}

// gatherRows returns table[i] for each int32 i in indices, which are clamped to the table as GoMLX's are.
func (c *compiler) gatherRows(table, indices view, dims []int) view {
	table, indices = c.contiguous(table), c.contiguous(indices)
	out, count, width := rowMajor(dims), product(indices.dims), product(table.dims[1:])
	c.emit(&step{name: fmt.Sprint("gather ", dims), reads: []*array{table.array, indices.array}, writes: []*array{out.array}, run: infallible(func() {
		for i, index := range unsafe.Slice((*int32)(unsafe.Pointer(&indices.data[indices.offset])), count) {
			row := min(max(int(index), 0), table.dims[0]-1)
			copy(out.data[i*width:][:width], table.data[table.offset+row*width:])
		}
	})})
	return out
}
