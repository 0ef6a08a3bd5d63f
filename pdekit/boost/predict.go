package boost

import (
	"errors"
	"fmt"
)

// ensemble is a starting score and the trees that add to it.
type ensemble struct {
	base  float64
	trees []tree
}

// reader bins new rows as the training rows were binned.
type reader struct {
	cuts    []cuts
	workers int
}

func (t *table) reader() reader { return reader{t.cuts, t.Workers} }

var errNotFitted = errors.New("boosting: the model was never fitted; take it from Regress, Binary or FitOrdinal, and check the error beside it")

// check says why x is not a table of the fit's features.
func (r reader) check(x [][]float64) error {
	switch {
	case r.workers == 0:
		return errNotFitted
	case len(x) != len(r.cuts):
		return fmt.Errorf("boosting: the model was fitted to %d features, and the table has %d; give it by column, as x[feature][row]", len(r.cuts), len(x))
	}
	return checkColumns(x, rowsOf(x))
}

// rowsOf returns the number of predictions for x.
func rowsOf(x [][]float64) int {
	if len(x) == 0 {
		return 1
	}
	return len(x[0])
}

// tileRows is the number of rows that go through the trees together, which stay in the nearest cache meanwhile.
const tileRows = 1024

// tile holds the binned rows from first to end.
type tile struct {
	first, end int
	bins       [][tileRows]uint8
	leafOf     [tileRows]uint8
	score      [tileRows]float64
}

func (r reader) eachTile(x [][]float64, do func(*tile)) {
	rows, tiles := rowsOf(x), make([]*tile, r.workers)
	share(r.workers, (rows+tileRows-1)/tileRows, func(worker, index int) {
		if tiles[worker] == nil {
			tiles[worker] = &tile{bins: make([][tileRows]uint8, len(x))}
		}
		t := tiles[worker]
		t.first, t.end = index*tileRows, min((index+1)*tileRows, rows)
		for f, column := range x {
			r.cuts[f].bin(t.bins[f][:], column[t.first:t.end])
		}
		do(t)
	})
}

// sum returns the rows' scores, which last until the next call. Every row adds its trees in the same order, and
// rounding never reverses two sums, so a sum of monotone trees is exactly monotone.
func (t *tile) sum(e ensemble) []float64 {
	n := padded(t.end - t.first)
	score, leafOf := t.score[:n], t.leafOf[:n]
	for i := range score {
		score[i] = e.base
	}
	for _, tree := range e.trees {
		active.descend(leafOf, t.bins, tree.splits)
		active.addValues(score, leafOf, tree.values)
	}
	return score[:t.end-t.first]
}
