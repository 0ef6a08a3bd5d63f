package paper

import (
	"fmt"
	"math"
)

// farthestScore is the greatest distance of one of the headline's 33 scores from the paper's.
func farthestScore(n Numbers) (distance float64) {
	for _, protocol := range WildfireProtocols {
		for _, arm := range tableArms {
			distance = max(distance, math.Abs(n.Estimate("ctx/"+protocol+"/"+arm).Value-WildfireScore(protocol, arm)))
		}
	}
	return distance
}

func init() {
	// note formats a text with some of the record's estimates.
	note := func(text string, keys ...string) func(Records) string {
		return func(all Records) string {
			var values []any
			for _, key := range keys {
				values = append(values, all["wildfire"].Estimate(key).Value)
			}
			return fmt.Sprintf(text, values...)
		}
	}
	explain(func(all Records) string {
		return fmt.Sprintf("Checked: on the folds that are known, the same code has all 33 headline scores within %.4f of the paper's. ", farthestScore(all["wildfire"].Numbers)) +
			note("Over five foldings of our own, the gap has a range of %.4f under blocks of 1 degree and %.4f under blocks of 10, and both its intervals hold the paper's figure. "+
				"Likely cause: the paper's spatial folds are known only for 2 degrees, so these cells use ours, which are also stratified where its are not.",
				"b1/spatial/range of the gap", "b10/spatial/range of the gap")(all)
	}, "wildfire-scores-small-blocks", "price-block-sweep")
	explain(note("Checked: where the floor comes from. It is an inversion of %.4f under blocks of 10 degrees, on folds of our own, since the paper's are not known. "+
		"In the cell that sets the paper's floor, on its folds, our largest is %.4f. Likely cause: those other folds. The count of prices is taken against the floor, and moves with it.",
		"b10/spatial/largest inversion", "ctx/spatial/largest inversion"), "floor-size", "floor-headline-cells")
	explain(note("Checked: each configuration's gap. Only that under blocks of 10 degrees, %.4f, is below our floor or the paper's. The part of the paper that we have does not name its other one. "+
		"Under blocks of 5 our gap is %.4f, with a range of %.4f over five foldings. Likely cause: our own folds there.",
		"b10/spatial/MC-GEO_ONLY", "b5/spatial/MC-GEO_ONLY", "b5/spatial/range of the gap"), "floor-unidentifiable")
	explain(note("Checked: how the pairs are counted. We have 16 in each of 15 cells, and 8 in the 6 cells where the MIB arms are MONO_sc again. "+
		"The paper's total is met if it keeps 13 in those. Of our %.0f inversions, %.0f, %.0f and %.0f are under blocks of 1, 5 and 10 degrees. "+
		"Likely cause: that convention, and our own folds for those blocks.",
		"ledger/inverted", "b1/spatial/inverted", "b5/spatial/inverted", "b10/spatial/inverted"), "floor-comparisons")
	explain(note("Checked: the six figures on the paper's own folds all meet the rule. The one that fails is the bound under blocks of 1 degree, %.4f. Likely cause: our own folds there.",
		"b1/spatial/MIB-MONO_sc"), "floor-auxiliary-spread")
	explain(note("Checked: the signs and the mean effects, which agree, as the rows above and below show. "+
		"Likely cause: each interval comes from 400 random resamples, so a fold whose interval ends near zero can fall either way, and b1's spatial folds are ours."), "signs-identified")
	explain(note("Checked: the rates of violation among those pairs, which agree. A pair counts once its effect passes a threshold. "+
		"Likely cause: our trees are not quite the paper's on these folds, where GEO_ONLY scores %.4f to its 0.5602, so a few pairs cross it.", "ctx/spatial/GEO_ONLY"), "violations-active")
}
