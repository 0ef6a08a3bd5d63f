package paper_test

import (
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// world makes findings in which a family has these advantages at ρ = 0.03, 0.5 and 1, and its seeds differ by spread.
func world(f paper.Findings, family datasets.Family, modes, spread float64, advantages ...float64) paper.Findings {
	for i, density := range []float64{0.03, 0.5, 1} {
		physics, generic := study.ArmResult{Name: study.PhysicsArm}, study.ArmResult{Name: study.GenericArm}
		for seed := range 3 {
			physics.Runs = append(physics.Runs, study.Run{OneStep: 1})
			generic.Runs = append(generic.Runs, study.Run{OneStep: advantages[i] * (1 + spread*float64((seed+i)%3-1))})
		}
		f.Conditions = append(f.Conditions, paper.Condition{Family: family, Density: density, Arms: []study.ArmResult{physics, generic}})
	}
	f.Measures = append(f.Measures, paper.Measure{Family: family.Name, Quantity: paper.Modes99, Value: modes}, paper.Measure{Family: family.Name, Quantity: paper.CrossoverDensity, Value: modes / 32})
	return f
}

func TestEachRuleCanGoEitherWay(t *testing.T) {
	const yes, no, unsure, none = paper.Supported, paper.Falsified, paper.Undecided, paper.Untestable
	var empty paper.Findings
	registered := world(empty, datasets.Burgers, 5, 0.01, 4, 1, 1)
	for name, c := range map[string]struct {
		found paper.Findings
		want  [4]paper.Outcome
	}{
		"as registered":      {world(registered, datasets.KdV, 9, 0.01, 8, 1, 1), [4]paper.Outcome{yes, yes, yes, yes}},
		"the paper's":        {world(world(empty, datasets.Burgers, 5, 0.01, 8.9, 3.73, 3.41), datasets.KdV, 5, 0.01, 9.48, 3.44, 3.19), [4]paper.Outcome{no, yes, no, none}},
		"one family against": {world(registered, datasets.KdV, 9, 0.01, 1.5, 2, 3), [4]paper.Outcome{no, no, no, no}},
		"wide intervals":     {world(world(empty, datasets.Burgers, 5, 0.5, 1.2, 1, 1), datasets.KdV, 9, 0.5, 1.3, 1, 1), [4]paper.Outcome{unsure, unsure, unsure, unsure}},
		"linear only":        {world(empty, datasets.Heat, 5, 0.01, 5, 4, 3), [4]paper.Outcome{none, yes, none, none}},
	} {
		for i, h := range paper.Hypotheses {
			if got, evidence := h.Judge(c.found, study.GenericArm); got != c.want[i] {
				t.Errorf("%s: %s is %s, want %s: %s", name, h.Name, got, c.want[i], evidence)
			}
		}
	}
}
