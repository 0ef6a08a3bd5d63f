package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const resamples = 500

// BootstrapRatio returns mean(num)/mean(den) with the percentile interval of 500 paired resamples.
// All three numbers are NaN if the slices are empty, differ in length or hold a NaN.
func BootstrapRatio(num, den []float64, seed uint64) Interval {
	return bootstrap(num, den, seed, func(a, b float64) float64 { return a / b })
}

// BootstrapDifference returns mean(a) − mean(b) with the percentile interval of 500 paired resamples.
// All three numbers are NaN if the slices are empty, differ in length or hold a NaN.
func BootstrapDifference(a, b []float64, seed uint64) Interval {
	return bootstrap(a, b, seed, func(a, b float64) float64 { return a - b })
}

func bootstrap(a, b []float64, seed uint64, compare func(meanA, meanB float64) float64) Interval {
	value := compare(stat.Mean(a, nil), stat.Mean(b, nil))
	if len(a) != len(b) || math.IsNaN(value) {
		return Interval{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	draws := make([]float64, resamples)
	for r := range draws {
		var sumA, sumB float64
		for range a {
			i := random.IntN(len(a))
			sumA += a[i]
			sumB += b[i]
		}
		draws[r] = compare(sumA/float64(len(a)), sumB/float64(len(b)))
	}
	slices.Sort(draws)
	return Interval{
		Value: value,
		Low:   stat.Quantile(tail, stat.Empirical, draws, nil),
		High:  stat.Quantile(1-tail, stat.Empirical, draws, nil),
	}
}
