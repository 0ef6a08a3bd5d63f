package boost

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// cuts are one feature's rising thresholds. Bin 0 is for missing values, and any other value's bin is 1 plus the
// number of cuts below it.
type cuts struct {
	// at is filled up with +Inf, which is below no value.
	at    [256]float64
	count int
}

// cutSample is the most rows that a feature's cuts are taken from.
const cutSample = 200_000

// newCuts cuts midway between the column's distinct values if there are at most bins of them, and else at its
// midpoint percentiles.
func newCuts(column []float64, bins int) cuts {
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
	c := cuts{count: len(at)}
	for i := copy(c.at[:], at); i < len(c.at); i++ {
		c.at[i] = math.Inf(1)
	}
	return c
}

// sample returns the values that are not missing: all of them, or one from each of cutSample equal runs.
func sample(column []float64) []float64 {
	values := slices.DeleteFunc(slices.Clone(column), math.IsNaN)
	n := len(values)
	if n <= cutSample {
		return values
	}
	random := rand.NewPCG(0, 0)
	for i := range cutSample {
		first, end := i*n/cutSample, (i+1)*n/cutSample
		values[i] = values[first+int(random.Uint64()%uint64(end-first))]
	}
	return values[:cutSample]
}

// between returns the midpoint of a ≤ b, or a where rounding or an infinity would leave b on the same side as a.
func between(a, b float64) float64 {
	if middle := a/2 + b/2; a <= middle && middle < b {
		return middle
	}
	return a
}

// bin sets the start of bins to the values' bins.
// The binary searches have no branch to mispredict, and advance together, so that none waits for its own last step.
func (c *cuts) bin(bins []uint8, values []float64) {
	for part := range slices.Chunk(values, 512) {
		below := bins[:len(part)]
		clear(below)
		for step := uint8(uint(1) << bits.Len(uint(c.count)) >> 1); step > 0; step >>= 1 {
			for i, v := range part {
				below[i] += step & -oneIf(c.at[below[i]+step-1] < v)
			}
		}
		for i, v := range part {
			below[i] += oneIf(!math.IsNaN(v))
		}
		bins = bins[len(part):]
	}
}

func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
