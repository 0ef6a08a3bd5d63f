package datasets

import "slices"

// arranged returns the array of the given shape, last axis fastest, whose entries lie in values at the given strides.
func arranged(values []float64, shape, strides []int) []float64 {
	out, outStrides := make([]float64, len(values)), make([]int, len(shape))
	for axis := range shape {
		outStrides[axis] = sizeOf(shape[axis+1:])
	}
	copyBlock(out, values, slices.Clone(shape), outStrides, strides)
	return out
}

// copyBlock halves the longest axis until both sides of the block fit in the cache, and then copies its lines.
func copyBlock(to, from []float64, shape, toStrides, fromStrides []int) {
	const cached = 1 << 12
	n := slices.Max(shape)
	axis := slices.Index(shape, n)
	if sizeOf(shape) <= cached {
		copyLines(to, from, shape, toStrides, fromStrides, axis, 0)
		return
	}
	shape[axis] = n / 2
	copyBlock(to, from, shape, toStrides, fromStrides)
	shape[axis] = n - n/2
	copyBlock(to[n/2*toStrides[axis]:], from[n/2*fromStrides[axis]:], shape, toStrides, fromStrides)
	shape[axis] = n
}

// copyLines copies a line along one axis for each index of the others, from axis next on.
func copyLines(to, from []float64, shape, toStrides, fromStrides []int, along, next int) {
	switch next {
	case len(shape):
		toStride, fromStride := toStrides[along], fromStrides[along]
		for i := range shape[along] {
			to[i*toStride] = from[i*fromStride]
		}
	case along:
		copyLines(to, from, shape, toStrides, fromStrides, along, next+1)
	default:
		for i := range shape[next] {
			copyLines(to[i*toStrides[next]:], from[i*fromStrides[next]:], shape, toStrides, fromStrides, along, next+1)
		}
	}
}
