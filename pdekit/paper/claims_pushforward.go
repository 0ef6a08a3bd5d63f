package paper

import (
	"fmt"

	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	addTopic(Topic{Place: 10, Title: "Pushforward training", Experiment: "pushforward", Selectors: []string{"nu"}, Claims: []Claim{
		{
			ID: "pushforward-helps", Source: "Section 3.1", Kind: KindDirection,
			Statement: "Training on four steps lowers the rollout error in each of three regimes of viscosity (one-step arm ÷ K-step arm).",
			Cases: byViscosity(func(_ float64, gain stats.Interval) Case {
				return Case{Paper: saysAbove(1), Ours: gain}
			}),
		},
		{
			ID: "pushforward-reduction", Source: "Figure 1, Section 3.1", Kind: KindPercentage,
			Statement: "By how much it lowers it, in the mild, sharp and steep regimes.",
			Cases: byViscosity(func(nu float64, gain stats.Interval) Case {
				return Case{Paper: says(pushforwardGains[nu]), Ours: mapped(gain, func(ratio float64) float64 { return 100 - 100/ratio })}
			}),
		},
	}})
}

// byViscosity makes a case of each viscosity's one-step arm ÷ K-step arm.
func byViscosity(of func(nu float64, gain stats.Interval) Case) func(Record) []Case {
	return func(r Record) (cases []Case) {
		for _, nu := range PushforwardAt(study.Paper).Viscosities {
			c := r.Findings().first(func(c Condition) bool { return c.Viscosity == nu })
			next := of(nu, judgedRatio(c.Arm(OneStepArm).Rollouts(), c.Arm(KStepArm).Rollouts()))
			next.Name = fmt.Sprint("ν = ", nu)
			cases = append(cases, next)
		}
		return cases
	}
}
