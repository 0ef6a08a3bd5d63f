package boost

import (
	"context"
	"math"
	"slices"
)

// tree is its splits in the order that they were made. Split i makes leaf i+1.
type tree struct {
	splits []split
	values []float64
}

// leaf is a node with what is needed to split it.
type leaf struct {
	node
	best       choice
	histograms []histogram
}

// grower grows the trees of one booster.
//
// It keeps no lists of a leaf's rows, only each row's leaf. A split then reads two bytes of every row, in order and a
// vector at a time, which is quicker than moving the leaf's own rows one by one.
type grower struct {
	*table
	packing     packing
	workers     []worker
	derivatives []sums
	leafOf      []uint8
	leaves      []leaf
	// l2 is the penalty in the units of the current tree.
	l2 float64
	// choices has each feature's best split, for the two leaves being weighed.
	choices [][2]choice
}

// worker holds the rows that one worker has counted for the leaf in hand.
type worker struct {
	histograms []histogram
	rows       [blockRows + lookAhead]uint16
	// candidates is here only to save an allocation for each leaf and feature.
	candidates candidates
}

// cellsPerWorker is the least part of a table that repays waking a worker twice a split.
const cellsPerWorker = 1 << 18

func (t *table) treeWorkers() int {
	return max(1, min(t.Workers, t.rows*len(t.columns)/cellsPerWorker))
}

func newGrower(t *table) *grower {
	g := &grower{
		table: t, packing: packingFor(t.rows), derivatives: make([]sums, padded(t.rows)), leafOf: make([]uint8, padded(t.rows)),
		workers: make([]worker, t.treeWorkers()),
		leaves:  make([]leaf, t.Leaves), choices: make([][2]choice, len(t.columns)),
	}
	for i := range g.workers {
		g.workers[i].histograms = make([]histogram, len(t.columns))
	}
	return g
}

// boost fits trees to the padded target y, starting from the score base.
func (t *table) boost(ctx context.Context, y []float64, base float64, derive loss) ([]tree, error) {
	g, score := newGrower(t), slices.Repeat([]float64{base}, len(y))
	var trees []tree
	for len(trees) < t.Trees && len(t.columns) > 0 {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		u := derive(t, len(g.workers), g.derivatives, score, y)
		clear(g.derivatives[t.rows:])
		next := g.grow(u)
		if len(next.splits) == 0 {
			break
		}
		trees = append(trees, next)
		t.eachBlock(len(g.workers), func(_, first, end int) { active.addValues(score[first:end], g.leafOf[first:end], next.values) })
	}
	return trees, nil
}

// grow grows one tree on the derivatives, always splitting the leaf that gains most.
func (g *grower) grow(u units) tree {
	g.l2 = g.L2 / u.curvature
	clear(g.leafOf)
	g.eachBlock(len(g.workers), func(worker, first, end int) { g.count(worker, first, end, 0) })
	root := &g.leaves[0]
	root.node = node{low: math.Inf(-1), high: math.Inf(1)}
	for w := range g.workers {
		for _, s := range &g.workers[w].histograms[0] {
			root.total = root.total.plus(s)
		}
	}
	c := g.candidates(root, 0)
	root.value = c.valueOf(root.total)
	g.weigh(root)

	splits := make([]split, 0, g.Leaves-1)
	for len(splits) < g.Leaves-1 {
		at := 0
		for i := range len(splits) + 1 {
			if g.leaves[i].best.gain > g.leaves[at].best.gain {
				at = i
			}
		}
		if g.leaves[at].best.gain == 0 {
			break
		}
		s := g.leaves[at].best.split
		s.leaf = uint8(at)
		splits = append(splits, s)
		g.divide(s, uint8(len(splits)))
	}
	values := make([]float64, len(splits)+1, max(len(splits)+1, fewLeaves))
	for i := range values {
		values[i] = g.leaves[i].value * (u.pull / u.curvature * g.Rate)
	}
	return tree{splits, values}
}

func (g *grower) candidates(l *leaf, feature int) candidates {
	return candidates{node: l.node, packing: g.packing, l2: g.l2, sign: float64(g.Signs[feature])}
}

// divide makes a split, and finds the best split of each side if the tree may still use one.
func (g *grower) divide(s split, to uint8) {
	left, right := &g.leaves[s.leaf], &g.leaves[to]
	c := g.candidates(left, int(s.feature))
	left.node, right.node = c.children(left.best.left)
	left.best, right.best = choice{}, choice{}
	small, large, counted := right, left, to
	if g.packing.rows(left.total) < g.packing.rows(right.total) {
		small, large, counted = left, right, s.leaf
		left.histograms, right.histograms = right.histograms, left.histograms
	}
	more := int(to) < g.Leaves-1 && g.packing.rows(large.total)/2 >= g.MinLeaf
	g.eachBlock(len(g.workers), func(worker, first, end int) {
		active.route(g.leafOf[first:end], g.columns[s.feature][first:end], s, to)
		if more {
			g.count(worker, first, end, counted)
		}
	})
	if more {
		g.weigh(small, large)
	}
}

// passFeatures is the most features counted in one pass over the rows, so that their histograms stay in the core's caches.
const passFeatures = 64

// count adds a block's rows of one leaf to a worker's histograms.
func (g *grower) count(worker, first, end int, leaf uint8) {
	w, stride := &g.workers[worker], len(g.columns)
	rows := w.rows[:active.collect((*[blockRows]uint16)(w.rows[:]), g.leafOf[first:end], leaf)]
	for f := 0; f < stride; f += passFeatures {
		active.accumulate(w.histograms[f:min(f+passFeatures, stride)], rows, g.derivatives[first:end], g.byRow[first*stride+f:end*stride], stride)
	}
}

// weigh finds the best splits of the leaf that the workers have counted and of its sibling, if one follows.
// The sibling comes with their parent's histograms, and its own are the difference.
func (g *grower) weigh(leaves ...*leaf) {
	if leaves[0].histograms == nil {
		leaves[0].histograms = make([]histogram, len(g.columns))
	}
	share(len(g.workers), len(g.columns), func(worker, f int) {
		bins := g.cuts[f].count + 2
		counted := g.workers[0].histograms[f][:bins]
		for w := 1; w < len(g.workers); w++ {
			more := g.workers[w].histograms[f][:bins]
			for bin, s := range more {
				counted[bin] = counted[bin].plus(s)
			}
			clear(more)
		}
		// With no sibling, what settle subtracts from is overwritten.
		active.settle(leaves[0].histograms[f][:bins], leaves[len(leaves)-1].histograms[f][:bins], counted)
		for i, l := range leaves {
			c := &g.workers[worker].candidates
			*c = g.candidates(l, f)
			g.choices[f][i] = c.best(l.histograms[f][:bins], g.MinLeaf)
		}
	})
	for i, l := range leaves {
		l.best = choice{}
		for f := range g.choices {
			if g.choices[f][i].gain > l.best.gain {
				l.best = g.choices[f][i]
				l.best.feature = int32(f)
			}
		}
	}
}
