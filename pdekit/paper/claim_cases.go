package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

// The groups of families that claims speak of.
var (
	linearFamilies    = []datasets.Family{datasets.Heat, datasets.AdvDiff}
	nonlinearFamilies = []datasets.Family{datasets.Burgers, datasets.KdV, datasets.AllenCahn}
	fluxFamilies      = []datasets.Family{datasets.Burgers, datasets.KdV}
)

// first returns the first condition that passes a test, or one with no arms.
func (f Findings) first(keep func(Condition) bool) Condition {
	return append(f.Where(keep), Condition{})[0]
}

// on returns a family's condition at a place on an axis, or one with no arms.
func (f Findings) on(family datasets.Family, a axis, place float64) Condition {
	return f.first(func(c Condition) bool { return c.Family.Name == family.Name && a.of(c) == place })
}

// valueAt returns a family's quantity at one place, or NaN.
func (f Findings) valueAt(family datasets.Family, quantity string, place float64) float64 {
	at, values := f.Curve(family, quantity)
	if i := slices.Index(at, place); i >= 0 {
		return values[i]
	}
	return nan
}

// advantage is the paper's: the generic arm's one-step error over the physics arm's.
func (c Condition) advantage() stats.Interval {
	return judgedRatio(c.Arm(study.GenericArm).Errors(), c.Arm(study.PhysicsArm).Errors())
}

// advantageOver is the condition's advantage over that of another, seed by seed.
func (c Condition) advantageOver(other Condition) stats.Interval {
	return judgedRatio(c.advantages(study.GenericArm), other.advantages(study.GenericArm))
}

// byFamily makes a case of each family, and starts its name with the family's.
func byFamily(families []datasets.Family, of func(Findings, datasets.Family) Case) func(Record) []Case {
	return func(r Record) (cases []Case) {
		f := r.Findings()
		for _, family := range families {
			c := of(f, family)
			c.Name = family.Title + either(c.Name == "", "", ", "+c.Name)
			cases = append(cases, c)
		}
		return cases
	}
}

// across makes the cases of each of some values, and ends their names with the value's.
func across[T any](name string, values []T, cases func(T) func(Record) []Case) func(Record) []Case {
	return func(r Record) (all []Case) {
		for _, value := range values {
			for _, c := range cases(value)(r) {
				c.Name += either(c.Name == "", "", ", ") + fmt.Sprintf(name, value)
				all = append(all, c)
			}
		}
		return all
	}
}

// oneCase is for a claim that has no more.
func oneCase(of func(Findings) Case) func(Record) []Case {
	return func(r Record) []Case { return []Case{of(r.Findings())} }
}

// allCases joins lists of cases.
func allCases(lists ...func(Record) []Case) func(Record) []Case {
	return func(r Record) (cases []Case) {
		for _, list := range lists {
			cases = append(cases, list(r)...)
		}
		return cases
	}
}
