package boost

import "math"

// key is an integer in the order of v, which is not NaN. A negative value has all its bits flipped, and any other its sign.
func key(v float64) uint64 {
	bits := math.Float64bits(v + 0) // The sum turns −0 into 0.
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// radixSort sorts values that are not NaN, a byte at a time from the lowest, several times as fast as slices.Sort.
func radixSort(values []float64) {
	var starts [8][256]int
	for _, v := range values {
		for digit, k := 0, key(v); digit < 8; digit, k = digit+1, k>>8 {
			starts[digit][uint8(k)]++
		}
	}
	from, to := values, make([]float64, len(values))
	for digit := range starts {
		next, total := &starts[digit], 0
		for i, count := range next {
			next[i], total = total, total+count
		}
		for _, v := range from {
			place := &next[uint8(key(v)>>(8*digit&63))]
			to[*place] = v
			*place++
		}
		from, to = to, from
	}
}
