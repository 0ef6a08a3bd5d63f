package boost

import (
	"context"
	"fmt"
	"math"
)

// Booster is a fitted sum of trees. Many goroutines may use it at once.
type Booster struct {
	reader
	ensemble
	// link turns a row's sum into its prediction, and never falls.
	link func(float64) float64
}

// Regress fits y by least squares, starting from its mean.
func Regress(ctx context.Context, x [][]float64, y []float64, s Settings) (*Booster, error) {
	largest := 0.0
	for row, v := range y {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("boosting: y[%d] is %g; drop the rows whose target is missing or infinite", row, v)
		}
		largest = max(largest, math.Abs(v))
	}
	t, err := newTable(ctx, x, len(y), s)
	if err != nil {
		return nil, err
	}
	// Scaling by a power of two changes no digit, and keeps the sums from overflowing.
	_, exponent := math.Frexp(largest)
	target, total := make([]float64, padded(len(y))), 0.0
	for row, v := range y {
		target[row] = math.Ldexp(v, -exponent)
		total += target[row]
	}
	mean := total / float64(len(y))
	trees, err := t.boost(ctx, target, mean, squaredLoss)
	if err != nil {
		return nil, err
	}
	return &Booster{t.reader(), ensemble{mean, trees}, func(sum float64) float64 { return math.Ldexp(sum, exponent) }}, nil
}

// Binary fits the probability that y is true by log loss, starting from the base rate.
func Binary(ctx context.Context, x [][]float64, y []bool, s Settings) (*Booster, error) {
	t, err := newTable(ctx, x, len(y), s)
	if err != nil {
		return nil, err
	}
	e, err := t.logOdds(ctx, func(row int) bool { return y[row] })
	if err != nil {
		return nil, err
	}
	return &Booster{t.reader(), e, probability}, nil
}

// logOdds fits the log-odds of an event. They are infinite if it happens in every row, or in none.
func (t *table) logOdds(ctx context.Context, happened func(row int) bool) (ensemble, error) {
	target, count := make([]float64, padded(t.rows)), 0
	for row := range t.rows {
		if happened(row) {
			target[row] = 1
			count++
		}
	}
	base := math.Log(float64(count) / float64(t.rows-count))
	if math.IsInf(base, 0) {
		return ensemble{base: base}, nil
	}
	trees, err := t.boost(ctx, target, base, logLoss)
	return ensemble{base, trees}, err
}

// Check says why [Booster.Predict] cannot take x: the booster was never fitted, or x lacks the fit's features, all of one length.
func (b *Booster) Check(x [][]float64) error {
	if b == nil {
		return errNotFitted
	}
	return b.check(x)
}

// Predict returns each row's value, or its probability if [Binary] made the booster.
// It panics with any error that [Booster.Check] would return.
// A table of no features cannot say how many rows it has, so its one prediction, which holds for every row, is returned alone.
func (b *Booster) Predict(x [][]float64) []float64 {
	if err := b.Check(x); err != nil {
		panic(err)
	}
	predictions := make([]float64, rowsOf(x))
	b.eachTile(x, func(t *tile) {
		for i, sum := range t.sum(b.ensemble) {
			predictions[t.first+i] = b.link(sum)
		}
	})
	return predictions
}
