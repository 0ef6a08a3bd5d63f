package boost

// split divides a leaf. Rows with bin − shift ≤ last stay in it, and the others go right, to the tree's next new leaf.
// A shift of 1 wraps the missing values' bin round to 255, which sends them right.
type split struct {
	feature           int32
	leaf, shift, last uint8
}

// node is a leaf of the growing tree. Its value and bounds are in the units of its sums.
type node struct {
	total            sums
	value, low, high float64
}

// choice is a split, with its gain and the sums of its left side. A gain of zero stands for no split.
type choice struct {
	split
	gain float64
	left sums
}

// candidates are the ways to split one node on one feature.
type candidates struct {
	node
	packing
	l2, sign float64
	// without is taken from each left side: the missing rows when they go right, and else nothing.
	without sums
}

// valueOf returns the Newton step of some of the node's rows, held within the node's bounds.
func (c *candidates) valueOf(s sums) float64 {
	v := float64(s.pull) / (c.curvature(s) + c.l2)
	if v < c.low {
		return c.low
	}
	if v > c.high {
		return c.high
	}
	return v
}

// gain returns the rise in Σ pull·value from splitting off left, or zero if the two values go against the sign.
// The conversions forbid fused multiplication, which would round differently on some processors.
func (c *candidates) gain(left sums) float64 {
	right := c.total.minus(left)
	l, r := c.valueOf(left), c.valueOf(right)
	if c.sign*l > c.sign*r {
		return 0
	}
	return float64(float64(left.pull)*(l-c.value)) + float64(float64(right.pull)*(r-c.value))
}

// best returns the best split that leaves minLeaf rows on each side, given the feature's running sums by bin.
// If the node has no missing values, any met later go with the larger side.
func (c *candidates) best(running []sums, minLeaf int) (best choice) {
	rows, missing := c.rows(c.total), running[0]
	if rows/2 < minLeaf {
		return best
	}
	try := func(shift uint8, without sums) {
		c.without = without
		lefts, absent := running[shift:], c.rows(without)
		first, end := c.reaching(lefts, absent+minLeaf), c.reaching(lefts, absent+rows-minLeaf+1)
		if first >= end {
			return
		}
		if i, gain := active.bestCut(c, lefts[first:end]); gain > best.gain {
			best = choice{split{shift: shift, last: uint8(first + i)}, gain, lefts[first+i].minus(without)}
		}
	}
	try(0, sums{})
	if c.rows(missing) > 0 {
		try(1, missing)
	} else if best.gain > 0 && 2*c.rows(best.left) <= rows {
		best.shift, best.last = 1, best.last-1
	}
	return best
}

// reaching returns the index of the first running total of at least so many rows, by a search with no branch to mispredict.
func (p packing) reaching(running []sums, rows int) int {
	first := 0
	for n := len(running) + 1; n > 1; n -= n / 2 {
		first += n / 2 & ((p.rows(running[first+n/2-1]) - rows) >> 63)
	}
	return first
}

// children returns the two sides of a split. Under a sign, the midpoint of their values bounds all that grows from them.
func (c *candidates) children(leftSums sums) (left, right node) {
	rightSums := c.total.minus(leftSums)
	left, right = node{leftSums, c.valueOf(leftSums), c.low, c.high}, node{rightSums, c.valueOf(rightSums), c.low, c.high}
	middle := (left.value + right.value) / 2
	if c.sign > 0 {
		left.high, right.low = middle, middle
	} else if c.sign < 0 {
		left.low, right.high = middle, middle
	}
	return left, right
}
