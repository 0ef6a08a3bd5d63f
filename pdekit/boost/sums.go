package boost

import "math/bits"

// sums totals some rows' pull, which is minus the loss's derivative, their second derivative and their number.
// All three are integers, so a total is exact in any order. That is why workers cannot alter a fit.
type sums struct {
	pull int64
	// weight has the number of rows in its low bits, and the second derivative above them.
	weight uint64
}

func (s sums) plus(t sums) sums  { return sums{s.pull + t.pull, s.weight + t.weight} }
func (s sums) minus(t sums) sums { return sums{s.pull - t.pull, s.weight - t.weight} }

// packing is the number of low bits that count rows. It is at least 13, so that either derivative's total is
// below 2^51, and is exact as a float64.
type packing uint

func packingFor(rows int) packing { return packing(max(bits.Len(uint(rows)), 13)) }

func (p packing) rows(s sums) int          { return int(s.weight & (1<<(p&63) - 1)) }
func (p packing) curvature(s sums) float64 { return float64(int64(s.weight >> (p & 63))) }

// pullBits and curvatureBits are the powers of two that one row's derivatives may reach without a total overflowing.
func (p packing) pullBits() int      { return 51 - int(p) }
func (p packing) curvatureBits() int { return 64 - 2*int(p) }

// histogram has one feature's sums by bin. Once a leaf's is complete, each bin includes those before it.
// The spare bins let a vector overrun, and keep the features' equal bins in different cache sets.
type histogram [256 + 12]sums
