package price

import (
	"context"
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// runner turns a study's arms into jobs, and holds their outcomes.
type runner struct {
	Study
	all   batch
	keys  contentKeys
	steps []float64
	// ladder has each protocol's foldings.
	ladder   [][]folding
	store    store.Store
	outcomes map[store.Key]outcome
	count    sweep.Count
}

func (s Study) start(ctx context.Context) (*runner, error) {
	s, err := s.complete()
	if err != nil {
		return nil, err
	}
	r := &runner{Study: s, all: s.batch(), ladder: make([][]folding, len(s.Protocols)), outcomes: map[store.Key]outcome{}}
	r.keys = s.contentKeys(r.all)
	for _, d := range s.Drivers {
		r.steps = append(r.steps, d.Step())
	}
	for i, p := range s.Protocols {
		if r.ladder[i], err = s.foldings(p); err != nil {
			return nil, fmt.Errorf("protocol %s: %w", p.Name, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	r.store, err = store.Open(ctx)
	return r, err
}

// screener is the arm whose effects give the screened signs.
var screener = Arm{Drivers: Unconstrained, Shielded: true}

// job settles an arm in a split. Only the splits that give the scores are audited.
func (r *runner) job(a Arm, s *split) job {
	j := job{split: s, shielded: a.Shielded}
	switch a.Drivers {
	case Unconstrained:
		j.drivers = make([]boost.Sign, len(r.Drivers))
	case Declared:
		j.drivers = r.declared()
	case Screened:
		j.drivers = s.screened()
	}
	if s.Open {
		j.auxiliary = a.Auxiliary
	}
	j.audit = j.drivers != nil && slices.Contains(r.scored(), s)
	j.screen = j.audit && r.screens() && a.Drivers == Unconstrained && a.Shielded && j.auxiliary == Absent
	return j
}

// splits returns those of every folding.
func (r *runner) splits() []*split { return slices.Concat(slices.Concat(r.ladder...)...) }

// scored returns the splits of each protocol's first folding.
func (r *runner) scored() (splits []*split) {
	for _, foldings := range r.ladder {
		splits = append(splits, foldings[0]...)
	}
	return splits
}

// outcome returns that of a job which has been fitted.
func (r *runner) outcome(a Arm, s *split) outcome { return r.outcomes[r.key(r.job(a, s))] }

// fit sees to it that every arm has an outcome in every split. It computes what the store lacks, one fit a core.
func (r *runner) fit(ctx context.Context, task string, arms Arms, splits []*split) error {
	var missing []job
	for _, a := range arms {
		for _, s := range splits {
			j := r.job(a, s)
			key := r.key(j)
			if _, seen := r.outcomes[key]; seen {
				continue
			}
			out, found, err := store.Get[outcome](r.store, key)
			if err != nil {
				return err
			}
			if r.outcomes[key] = out; found {
				r.count.Reused++
			} else {
				missing = append(missing, j)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if err := r.store.Writable(); err != nil {
		return err
	}
	work := progress.Start(ctx, fmt.Sprintf("%s (fits: %d)", r.titled(task), len(missing)), int64(len(missing)))
	defer work.Finish()
	outcomes := make([]outcome, len(missing))
	err := sweep.Each(ctx, len(missing), func(ctx context.Context, i int) (err error) {
		if outcomes[i], err = store.Memo(r.store, r.key(missing[i]), func() (outcome, error) { return r.compute(ctx, missing[i]) }); err == nil {
			work.Add(1)
		}
		return err
	})
	if ctx.Err() != nil {
		progress.Note(ctx, "The fits that had finished are kept, and will not run again.")
	}
	for i, j := range missing {
		r.outcomes[r.key(j)] = outcomes[i]
	}
	r.count.Trained += len(missing)
	return err
}

// pooled returns an arm's out-of-fold prediction for every row.
func (r *runner) pooled(a Arm, f folding) []float64 {
	predictions := make([]float64, r.rows())
	for _, s := range f {
		held := r.outcome(a, s).Predictions
		for i, row := range s.testing() {
			predictions[row] = held[i]
		}
	}
	return predictions
}

// fitArms fits every arm in some scored splits.
func (r *runner) fitArms(ctx context.Context, splits []*split) error {
	if err := r.prepare(ctx, splits); err != nil {
		return err
	}
	return r.fit(ctx, "The other arms", r.Arms, splits)
}

// prepare learns, from the training rows of some scored splits, the signs and the auxiliary channel that arms ask for.
func (r *runner) prepare(ctx context.Context, splits []*split) error {
	if r.screens() {
		if err := r.fit(ctx, "Screening signs", Arms{screener}, splits); err != nil {
			return err
		}
	}
	aux, overall := r.Auxiliary, Opening{}
	if aux.Values != nil && aux.Gate == GateOnAllRows {
		overall = residualise(r.all.drivers, aux.Values).Opening
	}
	return sweep.Each(ctx, len(splits), func(_ context.Context, i int) error {
		s := splits[i]
		rows := s.training()
		if r.screens() {
			clusters := datasets.GroupsOf(len(rows), func(i int) int { return r.Clusters[rows[i]] })
			s.effects = meanEffects(r.outcome(screener, s).Effects, clusters, r.Seed)
		}
		if aux.Values != nil && aux.Gate != GateShut {
			train := r.all.rows(rows)
			s.residualiser = residualise(train.drivers, train.auxiliary)
			if s.byBatch = aux.BatchScaler; aux.Gate == GateOnAllRows {
				s.Opening = overall
			}
		}
		return nil
	})
}
