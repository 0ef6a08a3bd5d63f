package boost

import (
	"cmp"
	"context"
	"fmt"
)

// MaxClasses is the most classes of an ordinal target. Each but the last costs a booster.
const MaxClasses = 256

// Ordinal is a fitted model of ordered classes. Many goroutines may use it at once.
type Ordinal struct {
	reader
	// above[k] is the log-odds that the class is above k.
	above []ensemble
}

// FitOrdinal fits one binary booster to each event y > k, for classes numbered from 0. A class may have no rows.
func FitOrdinal(ctx context.Context, x [][]float64, y []int, classes int, s Settings) (*Ordinal, error) {
	if classes < 2 || classes > MaxClasses {
		return nil, fmt.Errorf("boosting: an ordinal target needs from 2 to %d classes, not %d; use Regress for a measured quantity", MaxClasses, classes)
	}
	for row, class := range y {
		if class < 0 || class >= classes {
			return nil, fmt.Errorf("boosting: y[%d] is %d; number the %d classes from 0 to %d", row, class, classes, classes-1)
		}
	}
	t, err := newTable(ctx, x, len(y), s)
	if err != nil {
		return nil, err
	}
	o := &Ordinal{t.reader(), make([]ensemble, classes-1)}
	// Cores that one booster has no use for fit the others.
	failures := make([]error, len(o.above))
	share(t.Workers/t.treeWorkers(), len(o.above), func(_, k int) {
		o.above[k], failures[k] = t.logOdds(ctx, func(row int) bool { return y[row] > k })
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	return o, nil
}

// Check says why [Ordinal.Predict] cannot take x, as [Booster.Check] does.
func (o *Ordinal) Check(x [][]float64) error {
	if o == nil {
		return errNotFitted
	}
	return o.check(x)
}

// Predict returns each row's likeliest class, the lowest if several tie, and its score, which is the expected class.
// With q[k] the least of the boosters' probabilities up to k, class k has probability q[k−1] − q[k], and the score is Σ q[k].
// The score obeys the signs, but the class need not. x is as for [Booster.Predict].
func (o *Ordinal) Predict(x [][]float64) (class []int, score []float64) {
	if err := o.Check(x); err != nil {
		panic(err)
	}
	class, score = make([]int, rowsOf(x)), make([]float64, rowsOf(x))
	o.eachTile(x, func(t *tile) {
		class, score := class[t.first:t.end], score[t.first:t.end]
		var atLeast, likeliest [tileRows]float64
		for i := range class {
			atLeast[i] = 1
		}
		descend := func(i, k int, above float64) {
			if p := atLeast[i] - above; p > likeliest[i] {
				class[i], likeliest[i] = k, p
			}
			atLeast[i] = above
			score[i] += above
		}
		for k, e := range o.above {
			for i, sum := range t.sum(e) {
				descend(i, k, min(atLeast[i], probability(sum)))
			}
		}
		for i := range class {
			descend(i, len(o.above), 0)
		}
	})
	return class, score
}
