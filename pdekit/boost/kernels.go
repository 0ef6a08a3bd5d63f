package boost

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// kernels are the inner loops. Every set gives the same bits, and takes rows in multiples of lanes.
type kernels struct {
	name string
	// route moves to the leaf `to` those rows of the split's leaf that go right.
	route func(leaves, bins []uint8, s split, to uint8)
	// descend finds a tile's leaves in a tree of at least one split. It may write to all of the tile's leaves.
	descend func(leaves []uint8, bins [][tileRows]uint8, splits []split)
	// collect lists the rows that are in a leaf, and returns their number. It may write to all of rows.
	collect func(rows *[blockRows]uint16, leaves []uint8, leaf uint8) int
	// accumulate adds the listed rows to the features' histograms. A row's bins start at bins[row·stride].
	accumulate func(histograms []histogram, rows []uint16, derivatives []sums, bins []uint8, stride int)
	// settle takes the running totals of counted from parent, then writes them to running, and clears counted.
	settle func(running, parent, counted []sums)
	// bestCut returns the first of the left sides that has the largest gain, if that is positive.
	// It may read up to seven more, as a [histogram] allows.
	bestCut func(c *candidates, lefts []sums) (index int, gain float64)
	// addValues adds its leaf's value to each row's score. values has the capacity for at least fewLeaves.
	addValues func(score []float64, leaves []uint8, values []float64)
	// logistic sets the log loss's derivatives, multiplied by scale.
	logistic func(derivatives []sums, score, y []float64, scale units, p packing)
}

// lookAhead is the number of rows by which accumulate may prefetch. Its list must have the capacity for so many more.
const lookAhead = 24

// fewLeaves is the most leaves whose values fit in registers.
const fewLeaves = 32

var portable = kernels{"portable", route, descendBy(route), collect, accumulate, settle, bestCut, addValues, logistic}

// supported lists the sets that this processor can run, and active is the fastest of them.
var (
	supported = []*kernels{&portable}
	active    = &portable
)

// The portable loops over bytes take eight at a time in one word, and keep each byte's top bit out of a sum, so that
// nothing carries into the next.
const ones, tops, lows = 0x0101010101010101, 0x8080808080808080, 0x7f7f7f7f7f7f7f7f

// equalBytes returns a word with 1 in each byte where word has b, and 0 in the others.
func equalBytes(word uint64, b uint8) uint64 {
	word ^= ones * uint64(b)
	return ^(word&lows + lows | word) >> 7 & ones
}

func route(leaves, bins []uint8, s split, to uint8) {
	shift, room := ones*uint64(s.shift), ones*uint64(255-s.last)
	for i := 0; i < len(leaves); i += 8 {
		leaf, bin := binary.LittleEndian.Uint64(leaves[i:i+8]), binary.LittleEndian.Uint64(bins[i:i+8])
		bin = ((bin | tops) - shift) ^ (tops &^ bin)
		// A bin is past the last if adding the room carries out of its top bit.
		right := (bin&room | (bin|room)&(bin&lows+room&lows)) >> 7
		binary.LittleEndian.PutUint64(leaves[i:i+8], leaf^(right&equalBytes(leaf, s.leaf))*uint64(s.leaf^to))
	}
}

func descendBy(route func(leaves, bins []uint8, s split, to uint8)) func([]uint8, [][tileRows]uint8, []split) {
	return func(leaves []uint8, bins [][tileRows]uint8, splits []split) {
		clear(leaves)
		for i, s := range splits {
			route(leaves, bins[s.feature][:], s, uint8(i+1))
		}
	}
}

func collect(rows *[blockRows]uint16, leaves []uint8, leaf uint8) int {
	n := 0
	for first := 0; first < len(leaves); first += 64 {
		var in uint64
		for i := 0; i < 64; i += 8 {
			// The product gathers the eight bytes' low bits in its top byte.
			in = in>>8 | equalBytes(binary.LittleEndian.Uint64(leaves[first+i:first+i+8]), leaf)*0x0102040810204080&(0xff<<56)
		}
		for ; in != 0; n, in = n+1, in&(in-1) {
			rows[n] = uint16(first + bits.TrailingZeros64(in))
		}
	}
	return n
}

func accumulate(histograms []histogram, rows []uint16, derivatives []sums, bins []uint8, stride int) {
	for _, row := range rows {
		d := derivatives[row]
		for f, bin := range bins[int(row)*stride:][:len(histograms)] {
			histograms[f][bin] = histograms[f][bin].plus(d)
		}
	}
}

func settle(running, parent, counted []sums) {
	var total sums
	for bin, s := range counted {
		total = total.plus(s)
		parent[bin] = parent[bin].minus(total)
		running[bin] = total
	}
	clear(counted)
}

func bestCut(c *candidates, lefts []sums) (index int, gain float64) {
	for i, left := range lefts {
		if g := c.gain(left.minus(c.without)); g > gain {
			index, gain = i, g
		}
	}
	return index, gain
}

func addValues(score []float64, leaves []uint8, values []float64) {
	for i, leaf := range leaves[:len(score)] {
		score[i] += values[leaf]
	}
}

// sureScore is a log-odds past which the derivatives round to nothing.
const sureScore = 64

// expSeries is that of e^−x, highest power first. For |x| ≤ ln(2)/2 it errs by 1e-11, about as much as the derivatives' rounding.
var expSeries = [10]float64{-1. / 362880, 1. / 40320, -1. / 5040, 1. / 720, -1. / 120, 1. / 24, -1. / 6, 1. / 2, -1, 1}

// logistic takes e^−score as a power of two times a series, in steps that a vector can repeat exactly.
func logistic(derivatives []sums, score, y []float64, scale units, p packing) {
	for i, s := range score {
		s = min(max(s, -sureScore), sureScore)
		twos := math.FMA(s, -math.Log2E, rounder)
		rest, odds := math.FMA(twos-rounder, math.Ln2, s), 0.0
		for _, term := range &expSeries {
			odds = math.FMA(odds, rest, term)
		}
		q := 1 / (1 + math.Float64frombits(math.Float64bits(odds)+math.Float64bits(twos)<<52))
		derivatives[i] = sums{nearest((y[i] - q) * scale.pull), uint64(nearest(q*(1-q)*scale.curvature)+1)<<p + 1}
	}
}

// rounder, added to a number below 2^51, leaves the nearest integer in the low bits.
const rounder = 0x1.8p52

func nearest(v float64) int64 { return int64(math.Float64bits(v+rounder) - math.Float64bits(rounder)) }
