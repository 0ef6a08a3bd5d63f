package boost

import "math"

// kernels are the inner loops. Every set gives the same bits, and takes rows in multiples of lanes.
type kernels struct {
	name string
	// route moves to the leaf `to` those rows of the split's leaf that go right.
	route func(leaves, bins []uint8, s split, to uint8)
	// collect lists the rows that are in a leaf, and returns their number. It may write to all of rows.
	collect func(rows *[blockRows]uint16, leaves []uint8, leaf uint8) int
	// accumulate adds the listed rows to the features' histograms. A row's bins start at bins[row·stride].
	accumulate func(histograms []histogram, rows []uint16, derivatives []sums, bins []uint8, stride int)
	// bestCut returns the first of the left sides that has the largest gain, if that is positive.
	bestCut func(c *candidates, lefts []sums) (index int, gain float64)
	// addValues adds its leaf's value to each row's score.
	addValues func(score []float64, leaves []uint8, values []float64)
	// logistic sets the log loss's derivatives, multiplied by scale.
	logistic func(derivatives []sums, score, y []float64, scale units, p packing)
}

var portable = kernels{"portable", route, collect, accumulate, bestCut, addValues, logistic}

// supported lists the sets that this processor can run, and active is the fastest of them.
var (
	supported = []*kernels{&portable}
	active    = &portable
)

func route(leaves, bins []uint8, s split, to uint8) {
	for i, leaf := range leaves {
		if leaf == s.leaf && bins[i]-s.shift > s.last {
			leaves[i] = to
		}
	}
}

func collect(rows *[blockRows]uint16, leaves []uint8, leaf uint8) int {
	n := 0
	for i, in := range leaves {
		rows[n%blockRows] = uint16(i)
		if in == leaf {
			n++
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

func logistic(derivatives []sums, score, y []float64, scale units, p packing) {
	for i, s := range score {
		q := 1 / (1 + math.Exp(-s))
		derivatives[i] = sums{nearest((y[i] - q) * scale.pull), uint64(nearest(q*(1-q)*scale.curvature)+1)<<p + 1}
	}
}

// rounder, added to a number below 2^51, leaves the nearest integer in the low bits.
const rounder = 0x1.8p52

func nearest(v float64) int64 { return int64(math.Float64bits(v+rounder) - math.Float64bits(rounder)) }
