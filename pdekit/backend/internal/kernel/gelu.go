//go:build goexperiment.simd

package kernel

import "math"

// The tanh form of GELU is x·s, where s = 1/(1 + 2^p) and p = −x(linear + cubic·x²)/ln 2.
const (
	linear = 2 * math.Sqrt2 / math.SqrtPi
	cubic  = linear * 0.044715
)

// The offsets, in bytes, of the vectors in geluConstants.
const (
	kOne = 64 * iota
	kP1
	kP3
	kD1
	kD3
	kLowest
	kHighest
	kRound
	kE1
	kE2
	kE3
	kE4
	kE5
)

var geluConstants = vectors(map[int]float32{
	kOne: 1, kP1: -linear / math.Ln2, kP3: -cubic / math.Ln2, kD1: linear, kD3: 3 * cubic,
	// With p within ±60, no product overflows. Adding kRound leaves the nearest whole number in the low bits.
	kLowest: -60, kHighest: 60, kRound: 3 << 22,
	// 1 + E1·f + ... + E5·f⁵ is 2^f on [−½, ½], within 1e-7.
	kE1: 0.693146978, kE2: 0.24022242, kE3: 0.055507338, kE4: 0.00967151833, kE5: 0.00132647234,
})

// vectors returns a table with a vector of each constant at its offset. Constants stay in memory: in registers they make
// the compiler spill to the stack, which is not aligned, and a spill that straddles two pages makes a loop three times slower.
func vectors(constants map[int]float32) *[16][16]float32 {
	table := new([16][16]float32)
	for offset, value := range constants {
		for lane := range table[offset/64] {
			table[offset/64][lane] = value
		}
	}
	return table
}
