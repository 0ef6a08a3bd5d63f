package paper

import (
	"math"

	"github.com/pdekit/lab/datasets"
)

func init() {
	timed := func(of func(family datasets.Family, data, physics float64) Case) func(Record) []Case {
		return func(r Record) []Case {
			return byFamily(datasets.Families, func(f Findings, family datasets.Family) Case {
				c := of(family, f.Value(family, DataMilliseconds), f.Value(family, PhysicsMilliseconds))
				c.Cut = either(r.GPU, "", "Timed on a CPU, where the paper's times are a GPU's.")
				return c
			})(r)
		}
	}
	addTopic(Topic{Place: 120, Title: "The residual's floor and cost", Experiment: "residual", Selectors: []string{"family"}, Claims: []Claim{
		{
			ID: "residual-floors", Source: "Appendix B", Kind: KindFloor, Untrained: true,
			Statement: "The root mean square of the true data's residual, in float32.",
			Cases: byFamily(datasets.Families, func(f Findings, family datasets.Family) Case {
				return Case{Paper: says(paperFloors[family.Name]), Ours: exactly(math.Sqrt(f.Value(family, Floor32)))}
			}),
		},
		{
			ID: "residual-order", Source: "Corollary 1", Kind: KindSlope, Untrained: true,
			Statement: "On a grid that resolves the field, the true residual is of second order in Δt.",
			Cases: byFamily(datasets.Families, func(f Findings, family datasets.Family) Case {
				return Case{Paper: says(2), Ours: exactly(ResidualResult{Findings: f}.Order(family))}
			}),
		},
		{
			ID: "residual-overhead", Source: "Appendix C", Kind: KindPercentage,
			Statement: "What the residual adds to the time of an update, on a GPU.",
			Cases: timed(func(family datasets.Family, data, physics float64) Case {
				return Case{Paper: paperOverheads[family.Name], Ours: exactly(100 * (physics/data - 1))}
			}),
		},
		{
			ID: "residual-milliseconds", Source: "Appendix C", Kind: KindSize,
			Statement: "The same in milliseconds.",
			Cases: timed(func(_ datasets.Family, data, physics float64) Case {
				return Case{Paper: saysBetween(0.02, 0.05), Ours: exactly(physics - data)}
			}),
		},
	}})
}
