package boost

import "math"

// radixSort sorts values that are not NaN, a byte at a time from the lowest. On a column it is several times as fast
// as slices.Sort, which would take a tenth of a fit.
func radixSort(values []float64) {
	// key's order as an integer is the value's: a negative value has all its bits flipped, and any other its sign.
	key := func(v float64) uint64 {
		bits := math.Float64bits(v)
		return bits ^ (uint64(int64(bits)>>63) | 1<<63)
	}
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
