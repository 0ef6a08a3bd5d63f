package price

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Run screens the experiment, and then fits every arm. If the screen rejects it, Run says so at once and goes on.
// If it is interrupted, the fits that had finished are kept.
func (s Study) Run(ctx context.Context) (Result, error) {
	fitted, err := Spread(ctx, s)
	if err != nil {
		return Result{}, err
	}
	r, err := s.start(ctx)
	if err != nil {
		return Result{}, err
	}
	screens, err := r.screen(ctx)
	if err != nil {
		return Result{}, err
	}
	for _, screen := range screens {
		if screen.Rejects() && r.count.Trained > 0 {
			progress.Note(ctx, r.titled(screen.String()))
		}
	}
	if err := r.fitArms(ctx, r.scored()); err != nil {
		return Result{}, err
	}
	result := Result{Study: r.Study, Metric: metricOf(r.Target).name(), Label: r.label(), Notes: r.notes(), Cells: make([]Cell, len(screens)), Count: r.count.Crediting(fitted)}
	return result, sweep.Each(ctx, len(screens), func(_ context.Context, p int) error {
		result.Cells[p] = r.cell(screens[p], r.ladder[p][0])
		return nil
	})
}

func (r *runner) cell(screen Screen, f folding) Cell {
	c := Cell{Protocol: screen.Protocol, Screen: screen, Folds: f[0].folds, arms: r.Arms}
	var predictions [][]float64
	for _, a := range r.Arms {
		score := r.score(a, f)
		c.Scores, predictions = append(c.Scores, score), append(predictions, score.Predictions)
	}
	c.draws = r.bootstrap(predictions...)
	for i := range c.Scores {
		c.Scores[i].Interval = c.draws.Interval(i)
	}
	for _, s := range f {
		if s.effects != nil {
			c.Effects = append(c.Effects, s.effects)
		}
		if s.weights != nil {
			c.Openings = append(c.Openings, s.Opening)
		}
	}
	// Behind a gate that never opened, an arm with c is the arm without it, and would only repeat that arm's entries.
	distinct := slices.DeleteFunc(slices.Clone(r.Arms), func(a Arm) bool { return a.Auxiliary != Absent && !c.GateOpened() })
	for _, n := range distinct.Nestings() {
		c.Ledger = append(c.Ledger, Entry{c.Protocol, n, c.Score(n.Inner.Name).Value, c.Score(n.Outer.Name).Value, c.Difference(n.Inner.Name, n.Outer.Name)})
	}
	c.Floor = max(screen.Floor(), c.Ledger.Floor())
	return c
}

func (r *runner) score(a Arm, f folding) Score {
	m, score := metricOf(r.Target), Score{Arm: a, Predictions: r.pooled(a, f)}
	score.ByClass = m.byClass(m.sums(score.Predictions, nil))
	for _, s := range f {
		score.ByFold = append(score.ByFold, m.score(m.sums(score.Predictions, s.testing())))
		moves := r.outcome(a, s).Moves
		score.Declared, score.Screened = score.Declared.with(moves, r.declared()), score.Screened.with(moves, s.screened())
	}
	return score
}

func (r *runner) label() string {
	target := fmt.Sprintf("%q", r.Target.Name)
	if r.Target.Classes != nil {
		target += " as the classes " + strings.Join(r.Target.Classes, " < ")
	}
	return fmt.Sprintf("Pooled out-of-fold %s of %s, on %d rows.", metricOf(r.Target).name(), target, r.rows())
}

// fewClusters is the count under which a cluster bootstrap is known to be too narrow.
const fewClusters = 30

func (r *runner) notes() []string {
	notes := slices.Clone(r.Notes)
	for j, d := range r.Drivers {
		if r.steps[j] == 0 {
			notes = append(notes, fmt.Sprintf("The driver %q never changes, so its sign costs nothing.", d.Name))
		}
	}
	if count := r.Clusters.Count(); count < fewClusters {
		notes = append(notes, fmt.Sprintf("The intervals resample only %d clusters, and so are too narrow.", count))
	}
	return notes
}
