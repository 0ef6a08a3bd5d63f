package price

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/store"
)

// MaxFolds is the most folds, and foldings, of a study. It keeps a column of row numbers, given as folds by mistake, from starting a fit a row.
const MaxFolds = 100

// split is one fold held out from the others.
type split struct {
	folds datasets.Groups
	fold  int
	key   store.Key
	// The rest is learnt from the training rows, if an arm needs it.
	residualiser
	effects []Effect
}

func (s *split) where(held bool) (rows []int) {
	for row, fold := range s.folds {
		if (fold == s.fold) == held {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *split) training() []int { return s.where(false) }
func (s *split) testing() []int  { return s.where(true) }

// screened returns the screened signs, or nil.
func (s *split) screened() (signs []boost.Sign) {
	for _, e := range s.effects {
		signs = append(signs, e.Sign())
	}
	return signs
}

// folding is one division of the rows into folds.
type folding []*split

// foldings returns a protocol's given folds, or else deals them as often as the screen asks. Scores come from the first.
func (s Study) foldings(p Protocol) ([]folding, error) {
	if p.Folds != nil {
		f, err := s.divide(p.Folds)
		return []folding{f}, err
	}
	all := make([]folding, s.Foldings)
	for i := range all {
		folds, err := datasets.Folds(s.Target, p.Groups, s.Folds, s.Seed+uint64(i))
		if err != nil {
			return nil, err
		}
		if all[i], err = s.divide(folds); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// divide checks that each fold leaves enough to learn from.
func (s Study) divide(folds datasets.Groups) (folding, error) {
	f := make(folding, folds.Count())
	if len(f) < 2 || len(f) > MaxFolds {
		return nil, fmt.Errorf("there must be 2 to %d folds, not %d: give each row one of a few folds, or keep its group whole as a point", MaxFolds, len(f))
	}
	key, leaf := store.KeyOfValues(converted[float32](folds)), s.Learner.MinLeaf
	for fold := range f {
		f[fold] = &split{folds: folds, fold: fold, key: store.KeyOf(fmt.Sprint("fold ", fold), key)}
		target := pick(s.Target.Values, f[fold].training())
		switch {
		case len(target) == len(folds):
			return nil, fmt.Errorf("fold %d has no rows: number the folds from 0 with no gap", fold)
		case len(target) < 2*leaf:
			return nil, fmt.Errorf("a fold leaves %d training rows, too few for a tree with %d rows a leaf: bring more rows, or lower that with --set minleaf or Learner.MinLeaf", len(target), leaf)
		}
		for class, name := range s.Target.Classes {
			if !slices.Contains(target, float64(class)) {
				return nil, fmt.Errorf("the class %q of %q is too rare for these folds, having no row outside one of them: join it to a neighbour in the order, as in a=b, or spread it over the folds", name, s.Target.Name)
			}
		}
	}
	return f, nil
}
