package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pdekit/lab/pdekit/stats"
)

func TestFishersIntervalCoversTheTrueCorrelation(t *testing.T) {
	const trials, r = 4000, 0.6
	rng, covered := rand.New(rand.NewPCG(1, 2)), 0.0
	for range trials {
		x, y := make([]float64, 5), make([]float64, 5)
		for i := range x {
			x[i] = rng.NormFloat64()
			y[i] = r*x[i] + math.Sqrt(1-r*r)*rng.NormFloat64()
		}
		if got := stats.Correlation(x, y); got.Low < r && r < got.High {
			covered++
		}
	}
	if share := covered / trials; math.Abs(share-0.95) > 0.015 {
		t.Errorf("it covered %g of the time", share)
	}
	if got := stats.Correlation([]float64{1, 2, 3}, []float64{1, 3, 2}); math.Abs(got.Value-0.5) > 1e-12 || !math.IsNaN(got.Low) {
		t.Errorf("three pairs gave %v", got)
	}
}

func TestExponentOfAPowerLaw(t *testing.T) {
	if got := stats.Exponent([]float64{1, 4, 16}, []float64{24, 3, 0.375}); math.Abs(got+1.5) > 1e-12 {
		t.Errorf("got %g", got)
	}
}
