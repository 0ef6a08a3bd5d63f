package boost

import (
	"math"
	"slices"
)

// units are what 1 stands for in the integers of a [sums].
type units struct{ pull, curvature float64 }

// loss sets each row's derivatives at its score, and returns their units. All three slices are padded.
type loss func(t *table, workers int, derivatives []sums, score, y []float64) units

// squaredLoss is (y − score)²/2. Its units follow the largest residual down.
func squaredLoss(t *table, workers int, derivatives []sums, score, y []float64) units {
	largest := make([]float64, workers)
	t.eachBlock(workers, func(worker, first, end int) {
		most := largest[worker]
		for row := first; row < min(end, t.rows); row++ {
			if size := math.Abs(y[row] - score[row]); size > most {
				most = size
			}
		}
		largest[worker] = most
	})
	p := packingFor(t.rows)
	_, exponent := math.Frexp(max(slices.Max(largest), 0x1p-900))
	scale := math.Ldexp(1, p.pullBits()-exponent)
	t.eachBlock(workers, func(_, first, end int) {
		for row := first; row < end; row++ {
			derivatives[row] = sums{nearest((y[row] - score[row]) * scale), 1<<p + 1}
		}
	})
	return units{1 / scale, 1}
}

// logLoss is that of the probability 1/(1 + e^−score), for a y of 0 or 1.
func logLoss(t *table, workers int, derivatives []sums, score, y []float64) units {
	p := packingFor(t.rows)
	scale := logLossScale(p)
	t.eachBlock(workers, func(_, first, end int) {
		active.logistic(derivatives[first:end], score[first:end], y[first:end], scale, p)
	})
	return units{1 / scale.pull, 1 / scale.curvature}
}

// logLossScale fills the integers' range. The second derivative is at most a quarter, which leaves room to round it up.
func logLossScale(p packing) units {
	return units{math.Ldexp(1, p.pullBits()), math.Ldexp(2, p.curvatureBits())}
}

// probability returns 1/(1 + e^−score), and never falls as the score rises. math.Exp alone does not promise that,
// so the score is first rounded to a grid whose step moves the exponential by far more than its error.
func probability(score float64) float64 {
	return 1 / (1 + math.Exp(-math.RoundToEven(score*0x1p40)*0x1p-40))
}
