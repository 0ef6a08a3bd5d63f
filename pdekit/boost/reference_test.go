package boost_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/pdekit/boost"
)

// twig is a node of the reference learner, which has no bins, histograms or integers: it tries every split on the rows.
type twig struct {
	rows                   []int
	pull, value, low, high float64
	gain, cut              float64
	feature                int
	missingLeft, split     bool
	left, right            *twig
}

func (n *twig) goesLeft(v float64) bool { return v <= n.cut || math.IsNaN(v) && n.missingLeft }

func (n *twig) at(x [][]float64, row int) float64 {
	switch {
	case !n.split:
		return n.value
	case n.goesLeft(x[n.feature][row]):
		return n.left.at(x, row)
	}
	return n.right.at(x, row)
}

type reference struct {
	boost.Settings
	x               [][]float64
	pull, curvature []float64
}

func (r reference) twig(rows []int, low, high float64) *twig {
	n, curvature := &twig{rows: rows, low: low, high: high}, r.L2
	for _, row := range rows {
		n.pull, curvature = n.pull+r.pull[row], curvature+r.curvature[row]
	}
	n.value = min(max(n.pull/curvature, low), high)
	return n
}

func (r reference) weigh(n *twig) {
	for f, column := range r.x {
		distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(column), math.IsNaN))))
		cuts := []float64{math.Inf(-1)}
		for i := 1; i < len(distinct); i++ {
			cuts = append(cuts, (distinct[i-1]+distinct[i])/2)
		}
		missing := slices.ContainsFunc(n.rows, func(row int) bool { return math.IsNaN(column[row]) })
		for _, missingLeft := range []bool{true, false} {
			for _, cut := range append(cuts, math.Inf(1)) {
				c := *n
				c.feature, c.cut, c.missingLeft = f, cut, missingLeft
				right := func(row int) bool { return !c.goesLeft(column[row]) }
				c.left = r.twig(slices.DeleteFunc(slices.Clone(n.rows), right), n.low, n.high)
				c.right = r.twig(slices.DeleteFunc(slices.Clone(n.rows), func(row int) bool { return !right(row) }), n.low, n.high)
				c.gain = c.left.pull*c.left.value + c.right.pull*c.right.value - n.pull*n.value
				if min(len(c.left.rows), len(c.right.rows)) < r.MinLeaf || float64(r.Signs[f])*(c.right.value-c.left.value) < 0 || c.gain < n.gain+1e-9 {
					continue
				}
				if !missing {
					c.missingLeft = len(c.left.rows) > len(c.right.rows)
				}
				switch middle := (c.left.value + c.right.value) / 2; r.Signs[f] {
				case boost.Rising:
					c.left.high, c.right.low = middle, middle
				case boost.Falling:
					c.left.low, c.right.high = middle, middle
				}
				*n = c
			}
		}
	}
}

// predict boosts from base on the rows that y covers, and returns every row's prediction.
// respond gives a score's prediction and the loss's second derivative there.
func (r reference) predict(all [][]float64, y []float64, base float64, respond func(float64) (float64, float64)) []float64 {
	score := slices.Repeat([]float64{base}, len(all[0]))
	for range r.Trees {
		var rows []int
		r.pull, r.curvature = nil, nil
		for row := range y {
			p, curvature := respond(score[row])
			rows, r.pull, r.curvature = append(rows, row), append(r.pull, y[row]-p), append(r.curvature, curvature)
		}
		root := r.twig(rows, math.Inf(-1), math.Inf(1))
		r.weigh(root)
		for leaves := []*twig{root}; len(leaves) < r.Leaves; {
			n := slices.MaxFunc(leaves, func(a, b *twig) int { return cmp.Compare(a.gain, b.gain) })
			if n.gain == 0 {
				break
			}
			n.split = true
			r.weigh(n.left)
			r.weigh(n.right)
			leaves = append(slices.DeleteFunc(leaves, func(l *twig) bool { return l == n }), n.left, n.right)
		}
		for row := range score {
			score[row] += r.Rate * root.at(all, row)
		}
	}
	for row := range score {
		score[row], _ = respond(score[row])
	}
	return score
}

// The last rows are held out. They alone have missing values in feature 0, and values between the others'.
func TestAgreesWithBruteForce(t *testing.T) {
	const rows, more = 300, 100
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		all, y, event, ones := make([][]float64, 3), make([]float64, rows), make([]bool, rows), make([]float64, rows)
		s := boost.Settings{Trees: 4, Rate: 0.5, Leaves: 2 + random.IntN(9), MinLeaf: 10 + random.IntN(20), L2: 0.1 + random.Float64()}
		var x [][]float64
		for f := range all {
			for row := range rows + more {
				v := float64(random.IntN(20))
				if row < rows {
					y[row] += math.Sin(v/3+float64(f)) + random.NormFloat64()/2
				} else {
					v += random.Float64()
				}
				if (f > 0 || row >= rows) && random.IntN(8) == 0 {
					v = math.NaN()
				}
				all[f] = append(all[f], v)
			}
			x, s.Signs = append(x, all[f][:rows]), append(s.Signs, boost.Sign(random.IntN(3)-1))
		}
		total, events := 0.0, 0.0
		for row, v := range y {
			if total, event[row] = total+v, v > 0.5; event[row] {
				ones[row], events = 1, events+1
			}
		}
		r := reference{Settings: s, x: x}
		expectNear(t, must.M1(boost.Regress(t.Context(), x, y, s)).Predict(all),
			r.predict(all, y, total/rows, func(score float64) (float64, float64) { return score, 1 })...)
		expectNear(t, must.M1(boost.Binary(t.Context(), x, event, s)).Predict(all),
			r.predict(all, ones, math.Log(events/(rows-events)), func(score float64) (float64, float64) {
				p := 1 / (1 + math.Exp(-score))
				return p, p * (1 - p)
			})...)
	}
}
