package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/stats"
)

// Outcome is what a rule makes of a hypothesis.
type Outcome string

// The outcomes. Undecided means that the intervals are too wide, and Untestable that the conditions cannot tell.
const (
	Supported  Outcome = "supported"
	Falsified  Outcome = "falsified"
	Undecided  Outcome = "undecided"
	Untestable Outcome = "untestable"
)

// Hypothesis is a claim with the rule that decides it.
type Hypothesis struct {
	Name, Claim, Rule string
	// Reported is the paper's outcome.
	Reported Outcome
	// Judge applies the rule to the advantage of physics over an arm, and gives its evidence.
	Judge func(f Findings, arm string) (Outcome, string)
}

// Inert is the factor within which an advantage counts as none. A wide interval that merely includes 1 does not.
const Inert = 1.25

// Hypotheses are those of Appendix D. The paper gives the rule for falsifying the first and confirming the third.
// The rest of each rule is ours.
var Hypotheses = []Hypothesis{
	{
		"H1: inert dense end", "The advantage vanishes when every point is observed.",
		"Falsified if the interval at ρ = 1 excludes parity for any nonlinear family. Supported if all are inert: they include parity and lie within a factor of 1.25 of it.",
		Falsified, inertDenseEnd,
	},
	{
		"H2: monotone trend", "The advantage grows as ρ falls.",
		"Each seed gives an exponent of the advantage against ρ. Supported if their t interval is below 0 for every family, and falsified if it is above 0 for any.",
		Supported, monotoneTrend,
	},
	{
		"H3: crossover", "The residual turns from helpful to inert near ρ* = 2m/N.",
		"Falsified if the interval at the greatest density above ρ* excludes parity for any nonlinear family. Supported if each is inert at every density above ρ*, and helped at every one below.",
		Falsified, crossover,
	},
	{
		"H4: separation", "Families separate by their bandwidth m₉₉.",
		"Untestable if all families share one m₉₉. Otherwise, at the least density, supported if each wider family's interval lies above each narrower one's, and falsified if any lies below.",
		Untestable, separation,
	},
}

func excludesParity(ratio stats.Interval) bool { return ratio.Low > 1 || ratio.High < 1 }

func inert(ratio stats.Interval) bool {
	return !excludesParity(ratio) && ratio.Low > 1/Inert && ratio.High < Inert
}

// tally gathers a rule's cases. One case against falsifies, and support needs them all.
type tally struct {
	cases, inFavour, against int
	evidence                 []string
}

func (t *tally) add(inFavour, against bool, format string, args ...any) {
	if t.cases++; against {
		t.against++
	} else if inFavour {
		t.inFavour++
	}
	t.evidence = append(t.evidence, fmt.Sprintf(format, args...))
}

func (t *tally) outcome(ifNone string) (Outcome, string) {
	switch evidence := strings.Join(t.evidence, "; "); {
	case t.cases == 0:
		return Untestable, ifNone
	case t.against > 0:
		return Falsified, evidence
	case t.inFavour == t.cases:
		return Supported, evidence
	default:
		return Undecided, evidence
	}
}

func inertDenseEnd(f Findings, arm string) (Outcome, string) {
	var t tally
	for _, c := range f.Where(func(c Condition) bool { return c.Density == 1 && !Linear(c.Family) }) {
		t.add(inert(c.Ratio(arm)), excludesParity(c.Ratio(arm)), "%s %s", c.Family, formatRatio(c.Ratio(arm)))
	}
	return t.outcome("no nonlinear family was run at ρ = 1")
}

func monotoneTrend(f Findings, arm string) (Outcome, string) {
	var t tally
	for _, family := range f.families() {
		conditions := f.Of(family)
		exponents := make([]float64, len(conditions[0].advantages(arm)))
		for seed := range exponents {
			var densities, advantages []float64
			for _, c := range conditions {
				densities, advantages = append(densities, c.Density), append(advantages, c.advantages(arm)[seed])
			}
			exponents[seed] = stats.Exponent(densities, advantages)
		}
		if trend := stats.Mean(exponents); len(conditions) > 1 {
			t.add(trend.High < 0, trend.Low > 0, "%s exponent %s", family, formatRatio(trend))
		}
	}
	return t.outcome("a trend needs two densities")
}

func crossover(f Findings, arm string) (Outcome, string) {
	var t tally
	for _, family := range f.families() {
		conditions, star := f.Of(family), f.Value(family, CrossoverDensity)
		densest := conditions[len(conditions)-1]
		if Linear(family) || !(densest.Density > star) {
			continue
		}
		fits := conditions[0].Density <= star && !slices.ContainsFunc(conditions, func(c Condition) bool {
			if c.Density > star {
				return !inert(c.Ratio(arm))
			}
			return !(c.Ratio(arm).Low > 1)
		})
		t.add(fits, excludesParity(densest.Ratio(arm)), "%s %s at ρ = %g > %.3f", family, formatRatio(densest.Ratio(arm)), densest.Density, star)
	}
	return t.outcome("no nonlinear family was run above its ρ*")
}

func separation(f Findings, arm string) (Outcome, string) {
	var t tally
	modes := math.NaN()
	for _, wide := range f.families() {
		modes = f.Value(wide, Modes99)
		for _, narrow := range f.families() {
			if a, b := f.Of(wide)[0].Ratio(arm), f.Of(narrow)[0].Ratio(arm); modes > f.Value(narrow, Modes99) {
				t.add(a.Low > b.High, a.High < b.Low, "%s %s against the narrower %s %s", wide, formatRatio(a), narrow, formatRatio(b))
			}
		}
	}
	return t.outcome(format("every family has m₉₉ = %.0f", modes))
}
