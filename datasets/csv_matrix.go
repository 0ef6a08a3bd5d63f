package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// matrix reads a cell for each value. The first row and column may be coordinates, under a corner that is empty or
// that names the first column.
func (t csvTable) matrix() ([]variable, error) {
	if t.Header == nil && len(t.Rows) > 1 && (!t.isNumber(t.Rows[0][0]) || isIndex(t.numbers(t.Rows[0]))) {
		t.Header, t.Rows, t.Lines = t.Rows[0], t.Rows[1:], t.Lines[1:]
	}
	if width := len(t.Rows[0]); width <= minPoints && (t.Header != nil || t.looksLong()) || width < 2 {
		found := "there is no header"
		if t.Header != nil {
			found = fmt.Sprintf("the header is %q", t.Header)
		}
		return nil, fmt.Errorf("read as CSV, %s: head the columns t, x and u, with y or trajectory if you have them, or give a matrix with a cell for each value", found)
	}
	if t.Header == nil && (t.risesEvenly(0, 1) || t.risesEvenly(1, 0)) {
		return nil, errors.New("read as CSV, the first row or column rises evenly, as a coordinate would: delete it, or put coordinates in both, with the first column's name, t or x, in the corner")
	}
	axes, first := make([]axis, 2), 0
	if t.Header != nil {
		corner, across := bareName(t.Header[0]), t.numbers(t.Header[1:])
		if odd := slices.IndexFunc(t.Header[1:], func(cell string) bool { return !t.isNumber(cell) }); odd >= 0 && slices.ContainsFunc(t.Header[1:], t.isNumber) {
			return nil, fmt.Errorf("read as CSV, the first row has numbers, but its cell %d is %q: give every cell a number", odd+2, t.Header[odd+1])
		}
		if r, known := roleOf(corner); corner == "" || known && r != trajectoryAxis || across != nil && !t.isNumber(corner) {
			down, err := t.column(0)
			if err != nil {
				return nil, err
			}
			if !known && (!slices.IsSorted(down) && !falls(down) || !slices.IsSorted(across) && !falls(across)) {
				return nil, fmt.Errorf("read as CSV, the first cell is %q, as above coordinates, but the first row and column are not both in order: give it a number, or sort them", t.Header[0])
			}
			axes[0], first = axis{name: corner}, 1
			if known || !isIndex(down) {
				axes[0].coordinate = printedCoordinate("the first column", down)
			}
			if across != nil && !isIndex(across) {
				axes[1].coordinate = printedCoordinate("the first row", across)
			}
		}
	}
	values := make([]float64, 0, len(t.Rows)*len(t.Rows[0]))
	for row, cells := range t.Rows {
		for column := first; column < len(cells); column++ {
			value, err := t.number(row, column)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
	}
	u := inMemory("u", values, len(t.Rows), len(t.Rows[0])-first)
	if axes[0] != (axis{}) || axes[1] != (axis{}) {
		u.axes = axes
	}
	return []variable{u}, nil
}

// numbers is nil unless every cell is a number.
func (t csvTable) numbers(cells []string) []float64 {
	values := make([]float64, len(cells))
	for i, cell := range cells {
		var err error
		if values[i], err = t.Number(cell); err != nil {
			return nil
		}
	}
	return values
}

// isIndex reports whether labels are 0, 1, 2, ..., as pandas gives to what has none.
func isIndex(labels []float64) bool {
	return labels != nil && slices.Equal(labels, evenTimes(len(labels), 1))
}

// looksLong reports whether some column starts with a repeat, as t or x does in long rows.
func (t csvTable) looksLong() bool {
	for column, cell := range t.Rows[0] {
		if len(t.Rows) > 2 && t.Rows[1][column] == cell && t.Rows[2][column] == cell {
			return true
		}
	}
	return false
}

// risesEvenly reports whether the cells after the corner, down or across, rise in steps that are even but for rounding.
func (t csvTable) risesEvenly(down, across int) bool {
	var cells []string
	for i := 1; i*down < len(t.Rows) && i*across < len(t.Rows[0]); i++ {
		cells = append(cells, t.Rows[i*down][i*across])
	}
	values := t.numbers(cells)
	if len(values) < minPoints {
		return false
	}
	values, _ = printedCoordinate("", values).all()
	_, err := field.Trajectories{Times: values}.Step()
	return err == nil
}
