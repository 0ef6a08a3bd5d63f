package boost

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// cuts are one feature's thresholds. Bin 0 is for missing values, and any other value's bin is 1 plus the number of
// cuts below it.
type cuts struct {
	// search is a binary search tree of the cuts' keys, and of +Inf for the rest. Entry i has the children 2i and 2i+1.
	search [256]uint64
	count  int
}

func newCuts(rising []float64) cuts {
	c := cuts{count: len(rising)}
	for i := 1; i < len(c.search); i++ {
		c.search[i] = key(math.Inf(1))
		// Below its leading one, i spells the turns from the root, which are the leading bits of its place in order.
		if rank := (2*i+1)<<(8-bits.Len(uint(i)))%256 - 1; rank < len(rising) {
			c.search[i] = key(rising[rank])
		}
	}
	return c
}

// cutSample is the most rows that a feature's cuts are taken from.
const cutSample = 200_000

// thresholds cuts midway between the column's distinct values if there are at most bins of them, and else at its
// midpoint percentiles.
func thresholds(column []float64, bins int) []float64 {
	sorted := sample(column)
	radixSort(sorted)
	var at []float64
	for i := 1; i < len(sorted) && len(at) < bins; i++ {
		if sorted[i-1] != sorted[i] {
			at = append(at, between(sorted[i-1], sorted[i]))
		}
	}
	if len(at) == bins {
		at = at[:0]
		for k := 1; k < bins; k++ {
			place := k * (len(sorted) - 1)
			at = append(at, between(sorted[place/bins], sorted[(place+bins-1)/bins]))
		}
		at = slices.Compact(at)
	}
	return at
}

// sample returns the values that are not missing: all of them, or one from each of cutSample equal runs.
func sample(column []float64) []float64 {
	present := 0
	for _, v := range column {
		if !math.IsNaN(v) {
			present++
		}
	}
	values, random := make([]float64, min(present, cutSample)), rand.NewPCG(0, 0)
	row, passed := 0, 0
	for i := range values {
		first, end := i*present/len(values), (i+1)*present/len(values)
		for wanted := first + int(random.Uint64()%uint64(end-first)); passed <= wanted; row++ {
			if !math.IsNaN(column[row]) {
				values[i], passed = column[row], passed+1
			}
		}
	}
	return values
}

// between returns the midpoint of a ≤ b, or a where rounding or an infinity would leave b on the same side as a.
func between(a, b float64) float64 {
	if middle := a/2 + b/2; a <= middle && middle < b {
		return middle
	}
	return a
}

// bin sets the start of bins to the values' bins. It may write up to a multiple of four.
// Four searches advance together with no branch, so that none waits for its own last step.
func (c *cuts) bin(bins []uint8, values []float64) {
	down := func(at, key uint64) uint64 {
		_, above := bits.Sub64(c.search[uint8(at)], key, 0)
		return 2*at + above
	}
	for first := 0; first < len(values); first += 4 {
		last := len(values) - 1
		v0, v1, v2, v3 := values[first], values[min(first+1, last)], values[min(first+2, last)], values[min(first+3, last)]
		k0, k1, k2, k3 := key(v0), key(v1), key(v2), key(v3)
		var a0, a1, a2, a3 uint64 = 1, 1, 1, 1
		for range 8 {
			a0, a1, a2, a3 = down(a0, k0), down(a1, k1), down(a2, k2), down(a3, k3)
		}
		*(*[4]uint8)(bins[first:]) = [4]uint8{binOf(v0, a0), binOf(v1, a1), binOf(v2, a2), binOf(v3, a3)}
	}
}

// binOf returns the bin of a value whose search ended at 256 plus the number of cuts below it.
func binOf(v float64, end uint64) uint8 {
	if math.IsNaN(v) {
		return 0
	}
	return uint8(end) + 1
}
