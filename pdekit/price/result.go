package price

import (
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Result has a cell for each protocol of a study.
type Result struct {
	// Study has its defaults filled in.
	Study Study
	// Metric is "macro-F1" or "R²", and Label says what was scored.
	Metric, Label string
	Cells         []Cell
	Notes         []string
	sweep.Count
}

// Cell returns the cell of a protocol, and whether there is one.
func (r Result) Cell(protocol string) (Cell, bool) {
	i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Protocol == protocol })
	if i < 0 {
		return Cell{}, false
	}
	return r.Cells[i], true
}

// Ledger returns the certified comparisons of all the protocols.
func (r Result) Ledger() (l Ledger) {
	for _, c := range r.Cells {
		l = append(l, c.Ledger...)
	}
	return l
}

// Cell is every arm under one protocol.
type Cell struct {
	Protocol string
	// Folds has each row's test fold.
	Folds  datasets.Groups
	Scores []Score
	Screen Screen
	Ledger Ledger
	// Floor is the larger of the screen's and the ledger's. A price no larger than it means nothing.
	Floor float64
	// Effects is by fold and then driver, if an arm is screened. Openings is by fold, if the gate was decided.
	Effects  [][]Effect
	Openings []Opening

	arms  Arms
	draws stats.Draws
}

// Score is how one arm did.
type Score struct {
	Arm
	// Interval is the metric of the pooled predictions.
	stats.Interval
	// Predictions has each row's class or value, from the fold that held it out.
	Predictions []float64
	// ByFold has each fold's own score, and ByClass each class's F1.
	ByFold, ByClass []float64
	// Declared and Screened are the violations of those signs on the test rows, from raw driver to score.
	Declared, Screened Violations
}

// Own returns the violations of the arm's own signs. A constrained arm can have some only through the auxiliary channel.
func (s Score) Own() Violations {
	return map[Use]Violations{Declared: s.Declared, Screened: s.Screened}[s.Drivers]
}

var noInterval = stats.Interval{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}

// Score returns an arm's score, which is NaN if there is no such arm.
func (c Cell) Score(arm string) Score {
	if i := c.arms.Named(arm); i >= 0 {
		return c.Scores[i]
	}
	return Score{Interval: noInterval}
}

// Difference returns the score of arm a less that of arm b, with its paired interval. It is NaN if either is missing.
func (c Cell) Difference(a, b string) stats.Interval {
	i, j := c.arms.Named(a), c.arms.Named(b)
	if i < 0 || j < 0 {
		return noInterval
	}
	return c.draws.Difference(i, j)
}

// GateOpened reports whether any fold let the auxiliary channel in.
func (c Cell) GateOpened() bool {
	return slices.ContainsFunc(c.Openings, func(o Opening) bool { return o.Open })
}

// Cost is what the prior costs one arm.
type Cost struct {
	// Price is reference − arm, Gap is reference − ablation, and Dominance is arm − ablation.
	Price, Gap, Dominance stats.Interval
	Floor                 float64
	// Unmatched says that the arm sees the auxiliary channel and its reference does not, so the price is not the prior's alone.
	Unmatched bool
}

// Cost returns that of a priced arm. For any other its numbers are NaN.
func (c Cell) Cost(arm string) Cost {
	a := c.Score(arm).Arm
	if !a.Priced() {
		return Cost{Price: noInterval, Gap: noInterval, Dominance: noInterval, Floor: c.Floor}
	}
	reference, ablation := c.arms[c.arms.Reference(a)].Name, c.arms[c.arms.Ablation(a)].Name
	return Cost{
		Price: c.Difference(reference, arm), Gap: c.Difference(reference, ablation), Dominance: c.Difference(arm, ablation),
		Floor: c.Floor, Unmatched: a.Auxiliary != Absent && c.GateOpened(),
	}
}

// Interpretable reports whether the price, and the gap that bounds it, stand clear of the floor.
func (c Cost) Interpretable() bool { return min(math.Abs(c.Price.Value), c.Gap.Value) > c.Floor }

// Dominates is the sign test: a constrained arm must not be beaten by its own ablation.
func (c Cost) Dominates() bool { return c.Dominance.Value >= 0 }

// String says in a sentence or two what the prior costs.
func (c Cost) String() string {
	var text string
	switch {
	case c.Gap.Value <= c.Floor:
		text = fmt.Sprintf("the price of %.4f is not interpretable: even the gap, %.4f, is no larger than the floor of %.4f.", c.Price.Value, c.Gap.Value, c.Floor)
	case !c.Interpretable():
		text = fmt.Sprintf("the price of %.4f is not interpretable, being no larger than the floor of %.4f. The gap is %.4f.", c.Price.Value, c.Floor, c.Gap.Value)
	default:
		text = fmt.Sprintf("the price is %.4f %s, %.0f%% of the gap of %.4f. The floor is %.4f.", c.Price.Value, span(c.Price), 100*c.Price.Value/c.Gap.Value, c.Gap.Value, c.Floor)
	}
	if c.Interpretable() && c.Price.Low <= 0 && c.Price.High >= 0 {
		text += " The interval includes zero, so the prior may cost nothing."
	}
	if c.Price.High < 0 {
		text += " The constrained arm beats the free one: with this much data, the prior's guard against overfitting outweighs any cost."
	}
	if !c.Dominates() {
		text += fmt.Sprintf(" The sign test fails: the arm's own ablation beats it by %.4f, which only estimation error can cause.", -c.Dominance.Value)
	}
	return text
}
