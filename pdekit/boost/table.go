package boost

import "context"

const (
	// lanes is the number of rows that the kernels take at once. Columns are padded to a multiple of it.
	lanes = 64
	// blockRows is the number of rows that a worker takes at once.
	blockRows = 16384
)

func padded(rows int) int { return (rows + lanes - 1) / lanes * lanes }

// table is the binned training table, laid out both ways: splits read a column, and histograms read rows.
type table struct {
	Settings
	rows    int
	cuts    []cuts
	columns [][]uint8
	byRow   []uint8
}

func newTable(ctx context.Context, x [][]float64, rows int, s Settings) (*table, error) {
	s, err := s.complete(x, rows)
	if err != nil {
		return nil, err
	}
	t := &table{Settings: s, rows: rows, cuts: make([]cuts, len(x)), columns: make([][]uint8, len(x))}
	share(s.Workers, len(x), func(_, f int) {
		if ctx.Err() == nil {
			t.cuts[f], t.columns[f] = newCuts(thresholds(x[f], s.Bins)), make([]uint8, padded(rows))
			t.cuts[f].bin(t.columns[f], x[f])
		}
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	t.byRow = make([]uint8, padded(rows)*len(x))
	t.eachBlock(s.Workers, func(_, first, end int) {
		for f, column := range t.columns {
			to := t.byRow[first*len(x)+f:]
			for i, bin := range column[first:end] {
				to[i*len(x)] = bin
			}
		}
	})
	return t, nil
}

// eachBlock shares the rows, padding included, among the workers.
func (t *table) eachBlock(workers int, do func(worker, first, end int)) {
	share(workers, (t.rows+blockRows-1)/blockRows, func(worker, block int) {
		do(worker, block*blockRows, min((block+1)*blockRows, padded(t.rows)))
	})
}
