package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pdekit/lab/pdekit/stats"
)

// Each cluster holds copies of one unit normal, so the mean's interval is ±1.96/√clusters however many copies there are.
func TestClusterBootstrapHasTheWidthOfTheClusters(t *testing.T) {
	for _, c := range []struct{ clusters, copies int }{{500, 1}, {500, 20}, {20000, 2}} {
		random, clusterOf := rand.New(rand.NewPCG(1, 1)), make([]int, c.clusters*c.copies)
		for row := range clusterOf {
			clusterOf[row] = row / c.copies
		}
		sums, value := stats.NewClusters(clusterOf, 3), 0.0
		for row := range clusterOf {
			if row%c.copies == 0 {
				value = random.NormFloat64()
			}
			sum := sums.Of(row)
			sum[0], sum[1], sum[2] = sum[0]+value, sum[1]+value+1, sum[2]+1
		}
		draws := sums.Bootstrap(2000, 0, func(total []float64) []float64 { return []float64{total[0] / total[2], total[1] / total[2]} })
		got, want := draws.Interval(0), 2*1.96/math.Sqrt(float64(c.clusters))
		if width := got.High - got.Low; math.Abs(width/want-1) > 0.12 || got.Value < got.Low || got.Value > got.High {
			t.Errorf("%+v: got %v, want a width of %.3g", c, got, want)
		}
		if paired := draws.Difference(1, 0); math.Abs(paired.Low-1)+math.Abs(paired.High-1) > 1e-9 {
			t.Errorf("%+v: a constant difference of 1 has the interval %v", c, paired)
		}
	}
}

func TestRefusedResamplesAreDropped(t *testing.T) {
	sums := stats.NewClusters([]int{0, 1, 2}, 1)
	sums.Of(0)[0] = 1
	got := sums.Bootstrap(500, 0, func(total []float64) []float64 {
		if total[0] == 0 {
			return nil
		}
		return total
	}).Interval(0)
	if got.Value != 1 || got.Low != 1 || got.High < 2 {
		t.Errorf("got %v, want 1 and an interval from 1", got)
	}
	if got := sums.Bootstrap(10, 0, func([]float64) []float64 { return nil }).Interval(0); !math.IsNaN(got.Value + got.Low) {
		t.Errorf("with nothing kept, got %v", got)
	}
}
