package solve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/internal/batch"
)

const (
	// A search gives up past searchSteps steps, or searchWork steps times points, but never before its fourth halving.
	searchSteps = 1 << 20
	searchWork  = 1 << 30
	// From scoutSteps, or sooner on a grid with a lower limit, one batch goes on ahead, so that a hopeless search ends early.
	scoutSteps = 1 << 15
	// An instability overflows within some dozens of steps, or at a time that moves with the step. A blow-up that takes
	// singularSteps, and stays put when the step is halved, belongs to the solution.
	singularSteps = 1 << 12
)

// search halves the step until it no longer matters.
type search struct {
	*problem
	tolerance float64
	limit     float64
}

func (p *problem) newSearch(from schedule, tolerance float64) search {
	return search{p, tolerance, max(min(searchSteps, searchWork/float64(p.out.Grid.Points())), 16*from.steps())}
}

// converge solves each trajectory with finer and finer steps, until a halving changes none of its snapshots by more
// than the tolerance. It returns the shortest step that was needed.
func (p *problem) converge(ctx context.Context, trajectories []int, legs schedule, tolerance float64) (float64, error) {
	attempts, err := p.integrate(ctx, trajectories, legs, false)
	if err != nil {
		return 0, err
	}
	return p.newSearch(legs, tolerance).refine(ctx, attempts, legs)
}

// refine carries on from attempts on the given schedule.
func (s search) refine(ctx context.Context, coarse []attempt, legs schedule) (float64, error) {
	if legs.steps() >= min(scoutSteps, s.limit/32) && len(coarse) > batch.MaxWidth {
		scout, err := s.halve(ctx, coarse[:batch.MaxWidth], legs)
		if err != nil {
			return 0, err
		}
		rest, err := s.halve(ctx, coarse[batch.MaxWidth:], legs)
		return min(scout, rest), err
	}
	return s.halve(ctx, coarse, legs)
}

func (s search) halve(ctx context.Context, coarse []attempt, legs schedule) (float64, error) {
	trajectories := make([]int, len(coarse))
	for i := range coarse {
		trajectories[i] = coarse[i].trajectory
	}
	legs = legs.halved()
	fine, err := s.integrate(ctx, trajectories, legs, true)
	if err != nil {
		return 0, err
	}
	var pending []attempt
	for i, a := range fine {
		before := coarse[i]
		if !a.broke() && !before.broke() && slices.Max(a.changes) <= s.tolerance {
			continue
		}
		singular := a.brokeAfter >= singularSteps && before.broke() && math.Abs(a.brokeAt-before.brokeAt) < 0.01*(a.brokeAt-s.out.Times[0])
		switch last := 2*legs.steps() > s.limit; {
		case singular || last && a.broke():
			return 0, s.blowUp(a, legs.longestStep(), singular)
		case last:
			return 0, s.unconverged(a, before, legs.longestStep())
		}
		pending = append(pending, a)
	}
	if len(pending) == 0 {
		return legs.longestStep(), nil
	}
	return s.refine(ctx, pending, legs)
}

// unconverged explains a search whose last two attempts were these.
func (s search) unconverged(fine, coarse attempt, step float64) error {
	if coarse.broke() {
		return fmt.Errorf("%w: trajectory %d first stays finite at step %.3g, where the search ends; give that step or a shorter one",
			ErrNotConverged, fine.trajectory, step)
	}
	at := slices.IndexFunc(fine.changes, func(change float64) bool { return change > s.tolerance })
	return fmt.Errorf("%w: halving the step to %.3g still changes trajectory %d by up to %.1e, and by more than %g from t = %g on. "+
		"It may be chaotic, or not smooth on this grid: solve for a shorter time, or give a step or a looser tolerance",
		ErrNotConverged, step, fine.trajectory, slices.Max(fine.changes), s.tolerance, s.out.Times[at])
}
