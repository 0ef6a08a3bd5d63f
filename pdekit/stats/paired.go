// Package stats gives 95% intervals for paired comparisons, such as two arms trained on the same seeds.
//
// Verdicts use [PairedRatio]. The percentile bootstrap is here to set beside published figures:
// with five pairs and no true difference it excludes parity about 16% of the time, not 5%.
package stats

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// tail is the probability left out on each side of an interval.
const tail = 0.025

// Interval is an estimate with its 95% interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// String returns the estimate and its interval to three digits.
func (i Interval) String() string { return fmt.Sprintf("%.3g [%.3g, %.3g]", i.Value, i.Low, i.High) }

// PairedRatio returns the geometric mean of num[i]/den[i] with its paired t interval,
// exp(m ± t·s/√n), where m and s are the mean and deviation of the n log ratios.
// It needs at least two pairs of positive, finite values.
func PairedRatio(num, den []float64) (Interval, error) {
	if len(num) != len(den) {
		return Interval{}, fmt.Errorf("cannot pair %d values with %d: give both sides one value for each seed", len(num), len(den))
	}
	if len(num) < 2 {
		return Interval{}, fmt.Errorf("an interval needs at least 2 pairs, not %d: use more seeds", len(num))
	}
	logs := make([]float64, len(num))
	for i := range logs {
		logs[i] = math.Log(num[i] / den[i])
		if num[i] <= 0 || math.IsNaN(logs[i]) || math.IsInf(logs[i], 0) {
			return Interval{}, fmt.Errorf("pair %d is %g and %g: a ratio needs positive, finite values", i, num[i], den[i])
		}
	}
	m := Mean(logs)
	return Interval{Value: math.Exp(m.Value), Low: math.Exp(m.Low), High: math.Exp(m.High)}, nil
}

// Mean returns the mean of independent values with its t interval. The ends are NaN for fewer than two.
func Mean(values []float64) Interval {
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	half := math.NaN()
	if n > 1 {
		half = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-tail) * stat.StdErr(deviation, n)
	}
	return Interval{Value: mean, Low: mean - half, High: mean + half}
}
