package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Correlation returns Pearson's r with Fisher's interval, tanh(atanh r ± z/√(n − 3)), which treats the pairs as
// independent draws. The ends are NaN for fewer than four pairs, and r is too if x or y never changes.
func Correlation(x, y []float64) Interval {
	r, half := stat.Correlation(x, y, nil), math.NaN()
	if len(x) > 3 {
		half = distuv.UnitNormal.Quantile(1-tail) / math.Sqrt(float64(len(x)-3))
	}
	z := math.Atanh(max(-1, min(r, 1)))
	return Interval{Value: r, Low: math.Tanh(z - half), High: math.Tanh(z + half)}
}

// Exponent returns p of the power law y = c·xᵖ that fits best on log axes: an order of convergence, or a rate of decay.
func Exponent(x, y []float64) float64 {
	logX, logY := make([]float64, len(x)), make([]float64, len(x))
	for i := range x {
		logX[i], logY[i] = math.Log(x[i]), math.Log(y[i])
	}
	_, slope := stat.LinearRegression(logX, logY, nil, false)
	return slope
}
