package datasets

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

// maxCSV is the most bytes in a CSV file of trajectories, which is held in memory whole.
const maxCSV = 1 << 27

// csvVariables reads long rows, whose header names t and x, or else a matrix.
func csvVariables(file *io.SectionReader, opts Options) ([]variable, error) {
	if file.Size() > maxCSV {
		return nil, fmt.Errorf("a CSV file may have %d MiB, and this has %d: save it as .npz or HDF5, of which a part can be read", maxCSV>>20, file.Size()>>20)
	}
	s, err := sheet.Read(file)
	if err != nil {
		return nil, fmt.Errorf("read as CSV, %w", err)
	}
	table := csvTable{Sheet: s}
	keys, err := table.keyColumns()
	if err != nil {
		return nil, err
	}
	var variables []variable
	if keys[timeAxis] >= 0 && keys[xAxis] >= 0 {
		variables, err = table.longRows(keys, opts.Var)
	} else {
		variables, err = table.matrix()
	}
	if err != nil {
		return nil, err
	}
	variables[0].notes = append(variables[0].notes, s.Notes...)
	return variables, nil
}

type csvTable struct{ sheet.Sheet }

// bareName is a column's name without a unit in brackets, as in "t (s)".
func bareName(header string) string {
	if i := strings.IndexAny(header, "(["); i > 0 {
		header = header[:i]
	}
	return strings.TrimSpace(header)
}

// number reads a cell that must be a finite number.
func (t csvTable) number(row, column int) (float64, error) {
	cell := t.Rows[row][column]
	value, err := t.Number(cell)
	if sheet.Missing(cell) || math.IsInf(value, 0) || math.IsNaN(value) {
		err = fmt.Errorf("%q is missing or not finite: every cell needs a number", cell)
	}
	if err != nil {
		return 0, fmt.Errorf("line %d, column %s: %w", t.Lines[row], t.columnName(column), err)
	}
	return value, nil
}

func (t csvTable) columnName(column int) string {
	if t.Header == nil || t.Header[column] == "" {
		return strconv.Itoa(column + 1)
	}
	return strconv.Quote(t.Header[column])
}

func (t csvTable) column(column int) (values []float64, err error) {
	values = make([]float64, len(t.Rows))
	for row := range values {
		if values[row], err = t.number(row, column); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// printedCoordinate returns a coordinate that was read from text. If printing alone can have made it uneven, it becomes
// the nearest even one.
func printedCoordinate(name string, values []float64) *variable {
	n := len(values)
	v := inMemory(name, values, n)
	if n < 3 {
		return &v
	}
	places := evenTimes(n, 1)
	origin, step := stat.LinearRegression(places, values, nil, false)
	// Printing to a number of significant digits rounds the largest entries most.
	digit, decade := math.Inf(1), math.Pow(10, math.Floor(math.Log10(largest(values))))
	for _, value := range values {
		if math.Abs(value) >= decade {
			digit = min(digit, lastDigit(value))
		}
	}
	var worst float64
	for i, value := range values {
		worst = max(worst, math.Abs(value-origin-step*places[i]))
	}
	if worst > 1e-12*largest(values) && worst <= min(digit, math.Abs(step)/50) {
		v = computed(name, func(i int) float64 { return values[0] + step*places[i] }, n)
		v.rounding, v.notes = worst, []string{fmt.Sprintf("%q is rounded, by up to %.1g, and is taken as evenly spaced", name, worst)}
	}
	return &v
}

// lastDigit is the place value of the last digit in the shortest decimal that gives v.
func lastDigit(v float64) float64 {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return math.Pow10(power - max(0, len(digits)-2))
}
