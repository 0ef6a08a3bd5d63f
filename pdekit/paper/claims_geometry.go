package paper

import (
	"math"

	"github.com/pdekit/lab/pdekit/stats"
)

func init() {
	addTopic(Topic{Place: 90, Title: "Unseen geometry", Experiment: "geometry", Claims: []Claim{
		{
			ID: "geometry-cnn-wins", Source: "Figure 9, Section 3.7", Kind: KindDirection,
			Statement: "On unseen layouts of obstacles the CNN has a lower rollout error than the FNO (FNO ÷ CNN).",
			Cases:     oneCase(func(f Findings) Case { return Case{Paper: saysAbove(1), Ours: f.judgedLocalAdvantage()} }),
		},
		{
			ID: "geometry-every-seed", Source: "Section 3.7", Kind: KindCount,
			Statement: "The number of seeds in which it does, of five.",
			Cases: oneCase(func(f Findings) Case {
				ours := f.judgedLocalAdvantage()
				if !math.IsNaN(ours.Value) && !math.IsInf(ours.Value, 0) {
					ours = pointEstimate(float64(f.geometryRuns().localWins()))
				}
				return Case{Paper: says(5), Ours: ours}
			}),
		},
		{
			ID: "geometry-advantage", Source: "Figure 9, Section 3.7", Kind: KindRatio,
			Statement: "The size of the CNN's advantage (FNO ÷ CNN).",
			Cases: oneCase(func(f Findings) Case {
				return Case{Paper: saysWithin(paperGeometryRatio.Value, paperGeometryRatio.Low, paperGeometryRatio.High), Ours: f.judgedLocalAdvantage()}
			}),
		},
		{
			ID: "geometry-errors", Source: "Section 3.7", Kind: KindError,
			Statement: "Each model's rollout error on unseen layouts.",
			Cases: func(r Record) (cases []Case) {
				for _, arm := range geometryArms {
					rollouts := r.Findings().geometryRuns().Arm(arm).Rollouts()
					ours := typical(rollouts)
					if len(rollouts) > 0 && math.IsNaN(ours.Value) {
						ours = divergedEstimate
					}
					cases = append(cases, Case{Name: arm, Paper: says(paperGeometryErrors[arm]), Ours: ours})
				}
				return cases
			},
		},
		{
			ID: "geometry-error-grows", Source: "Figure 10", Kind: KindDirection,
			Statement: "The FNO's error grows over the rollout (last step ÷ first step).",
			Cases: oneCase(func(f Findings) Case {
				first, last := f.firstAndLast(OperatorArm)
				return Case{Paper: saysAbove(1), Ours: judgedRatio(last, first)}
			}),
		},
	}})
}

// judgedLocalAdvantage is [GeometryResult.Advantage] for a [Case].
func (f Findings) judgedLocalAdvantage() stats.Interval {
	return judgedRatio(f.geometryRuns().Arm(OperatorArm).Rollouts(), f.geometryRuns().Arm(LocalArm).Rollouts())
}
