package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
)

// paperSizes are the paper's values of M.
var paperSizes = []int{1, 2, 4, 8, table2Size}

// transferSelectors choose among a transfer experiment's conditions, and change none.
var transferSelectors = []string{"family", "trajectories", "arms"}

// bySeed returns each seed's rollout error on a target, which are none if the record lacks them.
func (f Findings) bySeed(target datasets.Family, series string, size int, arm string) []float64 {
	return TransferFindings{f}.Draws(target, series, size, arm).BySeed()
}

// armOver makes a case, at each M, of one arm's rollout error over another's.
func armOver(target datasets.Family, arm, other string, paper Stated, sizes ...int) func(Record) []Case {
	return func(r Record) (cases []Case) {
		f := r.Findings()
		for _, size := range sizes {
			cases = append(cases, Case{
				Name: fmt.Sprintf("%s, M = %d, %s ÷ %s", target, size, arm, other), Paper: paper,
				Ours: judgedRatio(f.bySeed(target, TargetSeries, size, arm), f.bySeed(target, TargetSeries, size, other)),
			})
		}
		return cases
	}
}

// byArm makes a case of each arm, and names it so.
func byArm(arms []string, of func(f Findings, arm string) Case) func(Record) []Case {
	return func(r Record) (cases []Case) {
		f := r.Findings()
		for _, arm := range arms {
			c := of(f, arm)
			c.Name = either(c.Name == "", "", c.Name+", ") + arm
			cases = append(cases, c)
		}
		return cases
	}
}

// overAllSizes returns each seed's geometric mean of an arm's errors over the paper's M, or none if one is missing.
func (f Findings) overAllSizes(target datasets.Family, arm string) []float64 {
	var all Draws
	for _, size := range paperSizes {
		draws := TransferFindings{f}.Draws(target, TargetSeries, size, arm)
		if draws == nil {
			return nil
		}
		all = slices.Concat(all, draws)
	}
	return all.BySeed()
}

// meanError is an arm's error as the paper estimates it.
func (f Findings) meanError(target datasets.Family, size int, arm string) stats.Interval {
	draws := TransferFindings{f}.Draws(target, TargetSeries, size, arm)
	if draws == nil {
		return pointEstimate(nan)
	}
	if mean := draws.Bootstrap(); mean.Value < divergedEstimate.Value {
		return mean
	}
	return divergedEstimate
}
