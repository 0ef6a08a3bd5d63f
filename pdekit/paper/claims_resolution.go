package paper

import (
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

func init() {
	addTopic(Topic{Place: 80, Title: "Running on a finer grid", Experiment: "resolution", Selectors: []string{"family", "grids"}, Claims: []Claim{
		{
			ID: "resolution-change", Source: "Figure 8, Section 3.7", Kind: KindPercentage,
			Statement: "The change in the rollout error when a model trained on 128 points runs on more.",
			Cases: byFinerGrid(func(change stats.Interval) Case {
				if !math.IsInf(change.Value, 0) {
					change = percentChange(change)
				}
				return Case{Paper: saysBetween(paperResolutionChanges[0], paperResolutionChanges[1]), Ours: change}
			}),
		},
		{
			ID: "resolution-no-worse", Source: "Section 3.7", Kind: KindNoGain,
			Statement: "The training grid has no advantage over the finer ones (error there ÷ error on 128 points).",
			Cases:     byFinerGrid(func(change stats.Interval) Case { return Case{Paper: saysAtMost(1), Ours: change} }),
		},
	}})
	explain(func(shipped Records) string {
		f, full := shipped["resolution"].Findings(), ResolutionAt(study.Paper)
		return fmt.Sprintf("Checked: the truth, which changes with the grid. The solver's answers on %d and %d points lie %.1e apart, beside a rollout error of %.1e. "+
			"With the truth held, the error changes by %+.1f%%. Likely cause: our data is not yet resolved on the training grid, and the paper does not give this experiment's equation or time step.",
			full.Points, slices.Max(full.Grids), f.Value(datasets.Burgers, TruthGap), f.on(datasets.Burgers, byPoints, float64(full.Points)).Arm(KStepArm).Rollout(),
			100*(f.Value(datasets.Burgers, OwnChange)-1))
	}, "resolution-change", "resolution-no-worse")
}

// byFinerGrid makes a case of each grid's rollout error over that on the training grid.
func byFinerGrid(of func(change stats.Interval) Case) func(Record) []Case {
	return func(r Record) (cases []Case) {
		f, full := r.Findings(), ResolutionAt(study.Paper)
		on := func(points int) []float64 {
			return f.on(datasets.Burgers, byPoints, float64(points)).Arm(KStepArm).Rollouts()
		}
		for _, points := range full.Grids {
			c := of(judgedRatio(on(points), on(full.Points)))
			c.Name = fmt.Sprint(points, " points")
			cases = append(cases, c)
		}
		return cases
	}
}
