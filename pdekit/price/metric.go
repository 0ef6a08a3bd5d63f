package price

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
)

// metric scores predictions from sums over rows, so that a resample of clusters needs no pass over the rows.
// For classes, each has three sums: its rows, its predictions and its hits. For regression they are n, Σy, Σy² and Σe².
type metric struct {
	target datasets.Target
	// mean and scale standardise a numeric target, so that Σy² neither cancels nor overflows.
	mean, scale float64
}

func metricOf(target datasets.Target) metric {
	return metric{target, stat.Mean(target.Values, nil), slices.Max(target.Values) - slices.Min(target.Values)}
}

func (m metric) name() string {
	if m.target.Classes == nil {
		return "R²"
	}
	return "macro-F1"
}

func (m metric) width() int { return max(4, 3*len(m.target.Classes)) }

func (m metric) add(sums []float64, row int, prediction float64) {
	truth := m.target.Values[row]
	if m.target.Classes == nil {
		y, e := (truth-m.mean)/m.scale, (truth-prediction)/m.scale
		sums[0], sums[1], sums[2], sums[3] = sums[0]+1, sums[1]+y, sums[2]+y*y, sums[3]+e*e
		return
	}
	sums[3*int(truth)]++
	sums[3*int(prediction)+1]++
	if truth == prediction {
		sums[3*int(truth)+2]++
	}
}

// sums adds up some rows, or all of them if rows is nil.
func (m metric) sums(predictions []float64, rows []int) []float64 {
	sums := make([]float64, m.width())
	if rows == nil {
		for row, p := range predictions {
			m.add(sums, row, p)
		}
	}
	for _, row := range rows {
		m.add(sums, row, predictions[row])
	}
	return sums
}

// byClass returns each class's F1, which is 0 if it has no hit.
func (m metric) byClass(sums []float64) (f1 []float64) {
	for class := range m.target.Classes {
		f1 = append(f1, 2*sums[3*class+2]/max(1, sums[3*class]+sums[3*class+1]))
	}
	return f1
}

func (m metric) score(sums []float64) float64 {
	if m.target.Classes != nil {
		return stat.Mean(m.byClass(sums), nil)
	}
	if spread := sums[2] - sums[1]*sums[1]/sums[0]; spread > 1e-12*sums[2] {
		return 1 - sums[3]/spread
	}
	return math.NaN()
}

// whole reports whether the rows hold every class, or a target that varies.
func (m metric) whole(sums []float64) bool {
	for class := range m.target.Classes {
		if sums[3*class] == 0 {
			return false
		}
	}
	return !math.IsNaN(m.score(sums))
}

// bootstrap scores several arms' predictions on the same resamples of whole clusters.
func (r *runner) bootstrap(predictions ...[]float64) stats.Draws {
	m := metricOf(r.Target)
	width := m.width()
	clusters := stats.NewClusters(r.Clusters, width*len(predictions))
	for row := range r.rows() {
		sums := clusters.Of(row)
		for arm := range predictions {
			m.add(sums[arm*width:], row, predictions[arm][row])
		}
	}
	return clusters.Bootstrap(r.Resamples, r.Seed, func(total []float64) (scores []float64) {
		if !m.whole(total) {
			return nil
		}
		for sums := range slices.Chunk(total, width) {
			scores = append(scores, m.score(sums))
		}
		return scores
	})
}
