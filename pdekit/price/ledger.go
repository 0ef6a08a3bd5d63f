package price

import (
	"slices"

	"github.com/pdekit/lab/pdekit/stats"
)

// Nesting is a pair of arms of which the second can represent all that the first can, and so should score no lower.
type Nesting struct{ Inner, Outer Arm }

// Relation names the reason as the paper does. R1 and R2: a constrained arm holds its ablation, with free features or none.
// R3: an arm with c holds the arm without. R4: a free c holds a signed one. R5: free drivers hold signed ones.
func (n Nesting) Relation() string {
	switch {
	case n.Inner.Drivers == Absent && n.Inner.Shielded:
		return "R1"
	case n.Inner.Drivers == Absent:
		return "R2"
	case n.Inner.Drivers != n.Outer.Drivers:
		return "R5"
	case n.Inner.Auxiliary == Absent:
		return "R3"
	}
	return "R4"
}

// Nestings derives the certified pairs: nested arms with the same free features, of which one at least is priced.
// Other nested pairs differ by features alone, and their order says nothing of the prior.
func (arms Arms) Nestings() (all []Nesting) {
	for _, inner := range arms {
		for _, outer := range arms {
			if inner.Shielded == outer.Shielded && (inner.Priced() || outer.Priced()) && inner.Within(outer) && !outer.Within(inner) {
				all = append(all, Nesting{inner, outer})
			}
		}
	}
	return all
}

// Entry is a nesting as it came out under one protocol.
type Entry struct {
	Protocol string
	Nesting
	InnerScore, OuterScore float64
	// Excess is InnerScore − OuterScore, which should not be above 0.
	Excess stats.Interval
}

// Inversion returns by how much the scores are the wrong way round, or 0.
func (e Entry) Inversion() float64 { return max(0, e.Excess.Value) }

// Ledger is a list of certified comparisons. An inversion can come only from estimation, so it measures the noise.
type Ledger []Entry

// Floor returns the largest inversion.
func (l Ledger) Floor() (floor float64) {
	for _, e := range l {
		floor = max(floor, e.Inversion())
	}
	return floor
}

// Under returns the entries of one protocol.
func (l Ledger) Under(protocol string) Ledger {
	return slices.DeleteFunc(slices.Clone(l), func(e Entry) bool { return e.Protocol != protocol })
}

// Inverted returns the entries that came out the wrong way round.
func (l Ledger) Inverted() Ledger {
	return slices.DeleteFunc(slices.Clone(l), func(e Entry) bool { return e.Inversion() == 0 })
}
