package paper

import (
	"fmt"
	"math"

	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

// Kind is the nature of a claim, which alone decides the rule that judges it.
type Kind string

// The kinds. [Kind.Rule] gives each one's rule.
const (
	KindDirection    Kind = "direction"
	KindNoGain       Kind = "no gain"
	KindNoDifference Kind = "no difference"
	KindRatio        Kind = "ratio"
	KindError        Kind = "error"
	KindFloor        Kind = "floor"
	KindZero         Kind = "zero"
	KindSlope        Kind = "slope"
	KindCorrelation  Kind = "correlation"
	KindPercentage   Kind = "percentage"
	KindScore        Kind = "score"
	KindCount        Kind = "count"
	KindSize         Kind = "size"
	KindOutcome      Kind = "outcome"
)

// zeroLevel is the size under which a value counts as zero.
const zeroLevel = 1e-10

type test func(paper Stated, ours stats.Interval) bool

// rules has, for each kind, its words in docs/claims.md, its test, and the format of our figures.
var rules = map[Kind]struct {
	words string
	holds test
	verb  string
}{
	KindDirection:    {"our 95% interval lies wholly on the paper's side of parity, in every condition that the claim covers", whollyInside, "%.3g"},
	KindNoGain:       {"our 95% interval does not lie wholly on the side of a gain", overlaps, "%.3g"},
	KindNoDifference: {"our 95% interval includes parity", overlaps, "%.3g"},
	KindRatio:        {"our estimate is within a factor of 1.25 of the paper's figure, or inside the range or interval that it gives", nearOrInside, "%.3g"},
	KindError:        {"our estimate is within a factor of 2 of the paper's, since it does not give its initial fields or weights", withinFactor(2), "%.2e"},
	KindFloor:        {"our value is within a factor of 10 of the paper's", withinFactor(10), "%.1e"},
	KindZero:         {"our value is under 1e-10", func(_ Stated, ours stats.Interval) bool { return math.Abs(ours.Value) < zeroLevel }, "%.2g"},
	KindSlope:        {"our value is within 0.05 of the paper's", withinDistance(0.05), "%.3f"},
	KindCorrelation:  {"our value is within 0.1 of the paper's", withinDistance(0.1), "%.2f"},
	KindPercentage:   {"our estimate is within 5 points of the paper's figure or range", withinDistance(5), "%.1f%%"},
	KindScore:        {"our macro-F1, or difference of two, is within 0.01 of the paper's", withinDistance(0.01), "%.4f"},
	KindCount:        {"ours is the same", withinDistance(0), "%.6g"},
	KindSize:         {"our value has the paper's sign, and is within a factor of 1.25 of its figure or inside its range", nearOrInside, "%.3g"},
	KindOutcome:      {"the registered rule, applied to our results, gives the paper's outcome", withinDistance(0), "%g"},
}

// Rule says when a claim of this kind is reproduced.
func (k Kind) Rule() string { return rules[k].words }

// Holds applies the rule to one case. An estimate that is not finite meets no rule.
func (k Kind) Holds(paper Stated, ours stats.Interval) bool {
	rule, known := rules[k]
	return known && !math.IsInf(ours.Value, 0) && rule.holds(paper, ours)
}

func whollyInside(paper Stated, ours stats.Interval) bool {
	return paper.Low < ours.Low && ours.High < paper.High
}

func overlaps(paper Stated, ours stats.Interval) bool {
	return ours.Low <= paper.High && paper.Low <= ours.High
}

func nearOrInside(paper Stated, ours stats.Interval) bool {
	return withinFactor(1.25)(paper, ours) || paper.Low <= ours.Value && ours.Value <= paper.High
}

func withinFactor(factor float64) test {
	return func(paper Stated, ours stats.Interval) bool {
		near := func(figure float64) bool { return 1/factor <= ours.Value/figure && ours.Value/figure <= factor }
		if math.IsNaN(paper.Value) { // The figure could be anywhere in the range.
			return near(paper.Low) && near(paper.High)
		}
		return near(paper.Value)
	}
}

func withinDistance(distance float64) test {
	return func(paper Stated, ours stats.Interval) bool {
		if math.IsNaN(paper.Value) {
			return paper.Low-distance <= ours.Value && ours.Value <= paper.High+distance
		}
		return math.Abs(ours.Value-paper.Value) <= distance
	}
}

// Stated is what a paper says of one case: a figure, a figure with its interval, a range, or a side of parity.
type Stated struct {
	// Value is NaN for a range or a side. A lone figure is its own Low and High, and a side has one infinite end.
	Value, Low, High float64
	// Words stand in for the numbers in print, if there are any.
	Words string
}

func says(value float64) Stated { return Stated{Value: value, Low: value, High: value} }

func saysWithin(value, low, high float64) Stated { return Stated{Value: value, Low: low, High: high} }

func saysBetween(low, high float64) Stated { return Stated{Value: nan, Low: low, High: high} }

// saysAbove and saysBelow are for [KindDirection].
func saysAbove(parity float64) Stated {
	return Stated{nan, parity, math.Inf(1), fmt.Sprint("above ", parity)}
}

func saysBelow(parity float64) Stated {
	return Stated{nan, math.Inf(-1), parity, fmt.Sprint("below ", parity)}
}

// saysAtMost is for [KindNoGain], where a gain is above parity.
func saysAtMost(parity float64) Stated {
	return Stated{nan, math.Inf(-1), parity, fmt.Sprint("not above ", parity)}
}

// saysParity is for [KindNoDifference].
func saysParity(parity float64) Stated {
	return Stated{parity, parity, parity, fmt.Sprint("not apart from ", parity)}
}

// pointEstimate is a value with no interval.
func pointEstimate(value float64) stats.Interval {
	return stats.Interval{Value: value, Low: nan, High: nan}
}

// exactly is a value that nothing random goes into, and so its own interval.
func exactly(value float64) stats.Interval {
	return stats.Interval{Value: value, Low: value, High: value}
}

// divergedEstimate stands for runs that were made and gave no finite error. It meets no rule.
var divergedEstimate = pointEstimate(math.Inf(1))

// judgedMean is the mean of some runs' errors with its t interval, for a [Case]: it is NaN only if there are none.
func judgedMean(errors []float64) stats.Interval {
	if len(errors) == 0 {
		return pointEstimate(nan)
	}
	if mean := stats.Mean(errors); !math.IsNaN(mean.Value) && !math.IsInf(mean.Value, 0) {
		return mean
	}
	return divergedEstimate
}

// judgedRatio is [study.Ratio] for a [Case]: it is NaN only if a side has no runs.
func judgedRatio(theirs, ours []float64) stats.Interval {
	ratio := study.Ratio(theirs, ours)
	if len(theirs) > 0 && len(ours) > 0 && math.IsNaN(ratio.Value) {
		return divergedEstimate
	}
	return ratio
}

// mapped returns an estimate in other units, by a rising function.
func mapped(i stats.Interval, to func(float64) float64) stats.Interval {
	if math.IsInf(i.Value, 0) {
		return i
	}
	return stats.Interval{Value: to(i.Value), Low: to(i.Low), High: to(i.High)}
}
