package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// mostClusters bounds the work of a resample. More clusters are joined at random into this many, which leaves the
// variance of a total unbiased, and adds under 2% of noise to an interval's width.
const mostClusters = 2000

// Clusters holds, for each cluster of rows, sums over its rows: counts, errors or anything else that adds up.
type Clusters struct {
	sums [][]float64
	of   []int // each row's entry in sums
}

// NewClusters starts the given number of sums at zero in each cluster. clusterOf numbers each row's cluster from 0.
func NewClusters(clusterOf []int, sums int) Clusters {
	count := 0
	for _, cluster := range clusterOf {
		count = max(count, cluster+1)
	}
	c := Clusters{sums: make([][]float64, min(count, mostClusters)), of: make([]int, len(clusterOf))}
	for i := range c.sums {
		c.sums[i] = make([]float64, sums)
	}
	shuffled := rand.New(rand.NewPCG(0, 0)).Perm(count)
	for row, cluster := range clusterOf {
		c.of[row] = shuffled[cluster] % mostClusters
	}
	return c
}

// Of returns the sums of a row's cluster, to be added to.
func (c Clusters) Of(row int) []float64 { return c.sums[c.of[row]] }

// Draws holds some statistics of all the data, and of each resample.
type Draws struct {
	values  []float64
	samples [][]float64
}

// Bootstrap draws as many clusters as there are, with replacement, and takes the statistics of their total.
// All statistics see the same resamples, so their differences are paired. A resample for which statistics returns nil is dropped.
func (c Clusters) Bootstrap(resamples int, seed uint64, statistics func(total []float64) []float64) Draws {
	if len(c.sums) == 0 {
		return Draws{}
	}
	weights := slices.Repeat([]float64{1}, len(c.sums))
	weighted := func() []float64 {
		total := make([]float64, len(c.sums[0]))
		for i, w := range weights {
			if w > 0 {
				floats.AddScaled(total, w, c.sums[i])
			}
		}
		return statistics(total)
	}
	d := Draws{values: weighted()}
	random := rand.New(rand.NewPCG(seed, 0))
	for range resamples {
		clear(weights)
		for range weights {
			weights[random.IntN(len(weights))]++
		}
		if sample := weighted(); sample != nil {
			d.samples = append(d.samples, sample)
		}
	}
	return d
}

// Interval returns statistic i with its percentile interval. What cannot be had is NaN.
func (d Draws) Interval(i int) Interval { return d.of(func(s []float64) float64 { return s[i] }) }

// Difference returns statistic i minus statistic j, with the percentile interval of that difference.
func (d Draws) Difference(i, j int) Interval {
	return d.of(func(s []float64) float64 { return s[i] - s[j] })
}

func (d Draws) of(pick func(statistics []float64) float64) Interval {
	result := Interval{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	if d.values != nil {
		result.Value = pick(d.values)
	}
	draws := make([]float64, len(d.samples))
	for r, sample := range d.samples {
		draws[r] = pick(sample)
	}
	if slices.Sort(draws); len(draws) > 0 && !math.IsNaN(draws[0]) {
		result.Low, result.High = stat.Quantile(tail, stat.Empirical, draws, nil), stat.Quantile(1-tail, stat.Empirical, draws, nil)
	}
	return result
}
