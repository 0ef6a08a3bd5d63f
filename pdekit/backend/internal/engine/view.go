//go:build goexperiment.simd

package engine

import "slices"

// array is memory that one step fills, or that an input or a constant brings.
type array struct {
	size     int
	data     []float32
	constant bool
	// bound says that data is an input's or an output's, and is set anew for each execution.
	bound bool
	// local says that it lives only inside a chain of pointwise operations, and so holds just the current chunk.
	local bool
	// over is the input, if any, whose memory this output may take when that input is donated.
	over *array
}

// view is a tensor laid over an array. A stride of zero repeats a value along its axis.
type view struct {
	*array
	offset        int
	dims, strides []int
}

func product(dims []int) int {
	n := 1
	for _, d := range dims {
		n *= d
	}
	return n
}

// pick returns values[i] for each i in indices.
func pick(values, indices []int) []int {
	picked := make([]int, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// axesWhere lists, in order, the axes below rank that keep accepts.
func axesWhere(rank int, keep func(axis int) bool) []int {
	var axes []int
	for axis := range rank {
		if keep(axis) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// laidOut returns a view of a new array that holds the given axes, slowest first. The others get stride zero.
func laidOut(dims, order []int) view {
	v := view{array: &array{size: 1}, dims: dims, strides: make([]int, len(dims))}
	for _, axis := range slices.Backward(order) {
		v.strides[axis] = v.size
		v.size *= dims[axis]
	}
	return v
}

// staggered is laidOut(dims, outer and then inner), with a gap after each block whose length is a multiple of a large
// power of two. Without the gaps, a walk along an outer axis would fall into a few sets of the cache.
func staggered(dims, outer, inner []int) view {
	const period = 256
	v := laidOut(dims, inner)
	for _, axis := range slices.Backward(outer) {
		if v.size%period == 0 {
			v.size += line
		}
		v.strides[axis] = v.size
		v.size *= dims[axis]
	}
	return v
}

// rowMajor returns a view of a new array with its axes in order.
func rowMajor(dims []int) view {
	return laidOut(dims, axesWhere(len(dims), func(axis int) bool { return dims[axis] != 1 }))
}

// varies reports whether values differ along an axis.
func (v view) varies(axis int) bool { return v.dims[axis] > 1 && v.strides[axis] != 0 }

// slowestFirst lists the axes along which values differ, by falling stride.
func (v view) slowestFirst() []int {
	order := axesWhere(len(v.dims), v.varies)
	slices.SortFunc(order, func(i, j int) int { return v.strides[j] - v.strides[i] })
	return order
}

// runs reports whether the given axes, slowest first, together cover adjacent values.
func (v view) runs(axes []int) bool {
	stride := 1
	for _, axis := range slices.Backward(axes) {
		if v.dims[axis] > 1 && v.strides[axis] != stride {
			return false
		}
		stride *= v.dims[axis]
	}
	return true
}

func (v view) contiguous() bool {
	return v.runs(axesWhere(len(v.dims), func(int) bool { return true }))
}

// transposed returns the view whose axis i is v's axis order[i].
func (v view) transposed(order []int) view {
	return view{v.array, v.offset, pick(v.dims, order), pick(v.strides, order)}
}

// broadcast returns the view of shape dims in which v's axis i is axis to[i].
func (v view) broadcast(dims, to []int) view {
	strides := make([]int, len(dims))
	for i, axis := range to {
		if v.dims[i] > 1 {
			strides[axis] = v.strides[i]
		}
	}
	return view{v.array, v.offset, dims, strides}
}

// stretched repeats v along its axes of length one, and along all the axes that follow its own.
func (v view) stretched(dims []int) view {
	return v.broadcast(dims, axesWhere(len(v.dims), func(int) bool { return true }))
}

// reshaped returns v with other dimensions, if strides can express that.
func (v view) reshaped(dims []int) (view, bool) {
	old, strides := merge(v.dims, v.strides, v.strides), make([]int, len(dims))
	for axis, size := range slices.Backward(dims) {
		if size == 1 {
			continue
		}
		last := &old[len(old)-1]
		if last.size%size != 0 {
			return view{}, false
		}
		strides[axis] = last.a
		if last.size, last.a = last.size/size, last.a*size; last.size == 1 {
			old = old[:len(old)-1]
		}
	}
	return view{v.array, v.offset, dims, strides}, true
}

// loop is an axis as two tensors step along it.
type loop struct{ size, a, b int }

// merge drops axes of length one, and joins neighbours that are one longer axis in both tensors.
func merge(dims, a, b []int) []loop {
	var loops []loop
	for axis, size := range dims {
		switch last := len(loops) - 1; {
		case size == 1:
		case last >= 0 && loops[last].a == size*a[axis] && loops[last].b == size*b[axis]:
			loops[last] = loop{loops[last].size * size, a[axis], b[axis]}
		default:
			loops = append(loops, loop{size, a[axis], b[axis]})
		}
	}
	return loops
}

// take removes and returns the loop with the lowest score, or a loop of one turn if there is none.
func take(loops *[]loop, score func(loop) int) loop {
	if len(*loops) == 0 {
		return loop{size: 1}
	}
	best := slices.MinFunc(*loops, func(x, y loop) int { return score(x) - score(y) })
	i := slices.Index(*loops, best)
	*loops = slices.Delete(*loops, i, i+1)
	return best
}

// each calls do with the two offsets of every turn of the nested loops.
func each(loops []loop, a, b int, do func(a, b int)) {
	if len(loops) == 0 {
		do(a, b)
		return
	}
	for i := range loops[0].size {
		each(loops[1:], a+i*loops[0].a, b+i*loops[0].b, do)
	}
}
