//go:build goexperiment.simd

package boost

import (
	"math"
	"simd/archsimd"
)

// bestCutx8 is [bestCut] on 8 lanes, each of which keeps its own best.
func bestCutx8(c *candidates, lefts []sums) (index int, gain float64) {
	float, integer := archsimd.BroadcastFloat64x8, archsimd.BroadcastUint64x8
	// An integer added to rounder's bits is a float64 that exceeds rounder by so much.
	bias, biasBits := float(rounder), integer(math.Float64bits(rounder))
	pullBias, weightWithout := integer(math.Float64bits(rounder)-uint64(c.without.pull)), integer(c.without.weight)
	allPull, allCurvature, countBits := float(float64(c.total.pull)), float(c.curvature(c.total)), integer(uint64(c.packing))
	l2, low, high, value, sign := float(c.l2), float(c.low), float(c.high), float(c.value), float(c.sign)
	place, step, end := archsimd.LoadFloat64x8Array(&laneOrderx8), float(8), float(float64(len(lefts)))
	var best, bestPlace archsimd.Float64x8
	for i := 0; i < len(lefts); i, place = i+8, place.Add(step) {
		a, b := archsimd.LoadUint64x8Array(at[[8]uint64](lefts, i)), archsimd.LoadUint64x8Array(at[[8]uint64](lefts, i+8/2))
		leftPull := a.InterleaveLoGrouped(b).Add(pullBias).BitsToFloat64().Sub(bias)
		leftCurvature := a.InterleaveHiGrouped(b).Sub(weightWithout).ShiftRight(countBits).Add(biasBits).BitsToFloat64().Sub(bias)
		rightPull := allPull.Sub(leftPull)
		l := leftPull.Div(leftCurvature.Add(l2)).Max(low).Min(high)
		r := rightPull.Div(allCurvature.Sub(leftCurvature).Add(l2)).Max(low).Min(high)
		g := leftPull.Mul(l.Sub(value)).Add(rightPull.Mul(r.Sub(value))).Masked(sign.Mul(l).LessEqual(sign.Mul(r))).Masked(place.Less(end))
		best, bestPlace = best.Max(g), place.IfElse(g.Greater(best), bestPlace)
	}
	var gains, places [8]float64
	best.StoreArray(&gains)
	bestPlace.StoreArray(&places)
	archsimd.ClearAVXUpperBits()
	for lane, g := range gains {
		if g > gain || g == gain && int(places[lane]) < index {
			index, gain = int(places[lane]), g
		}
	}
	return index, gain
}

// logisticx8 is [logistic] on 8 lanes.
func logisticx8(derivatives []sums, score, y []float64, scale units, p packing) {
	float, integer := archsimd.BroadcastFloat64x8, archsimd.BroadcastUint64x8
	low, high, toTwos, ln2, one := float(-sureScore), float(sureScore), float(-math.Log2E), float(math.Ln2), float(1)
	bias, pullScale, curvatureScale := float(rounder), float(scale.pull), float(scale.curvature)
	countBits, oneRow := integer(uint64(p)), integer(1<<p+1)
	var series [len(expSeries)]archsimd.Float64x8
	for i, term := range &expSeries {
		series[i] = float(term)
	}
	for i := 0; i < len(score); i += 8 {
		s := archsimd.LoadFloat64x8Array(at[[8]float64](score, i)).Max(low).Min(high)
		twos := s.MulAdd(toTwos, bias)
		rest := twos.Sub(bias).MulAdd(ln2, s)
		odds := series[0]
		for term := 1; term < len(series); term++ {
			odds = odds.MulAdd(rest, series[term])
		}
		q := one.Div(one.Add(odds.ToBits().Add(twos.ToBits().ShiftAllLeft(52)).BitsToFloat64()))
		pull := archsimd.LoadFloat64x8Array(at[[8]float64](y, i)).Sub(q).MulAdd(pullScale, bias).ToBits().Sub(bias.ToBits())
		curvature := q.Mul(one.Sub(q)).MulAdd(curvatureScale, bias).ToBits().Sub(bias.ToBits())
		a, b := pairUpx8(pull, curvature.ShiftLeft(countBits).Add(oneRow))
		a.StoreArray(at[[8]uint64](derivatives, i))
		b.StoreArray(at[[8]uint64](derivatives, i+8/2))
	}
	archsimd.ClearAVXUpperBits()
}
