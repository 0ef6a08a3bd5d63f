package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

var totalLabels = []string{"total", "totals", "grand total", "sum", "average", "mean"}

// checkTotals refuses a table in which one of the last three rows sums up those above it, by its label or its numbers.
func (t Table) checkTotals() error {
	for i := max(t.Len()-3, 1); i < t.Len(); i++ {
		for j, cell := range t.sheet.Rows[i] {
			labelled := slices.Contains(totalLabels, strings.TrimSuffix(strings.ToLower(cell), ":"))
			if labelled && i == t.Len()-1 && !slices.ContainsFunc(t.sheet.Rows[:i], func(row []string) bool { return row[j] == cell }) {
				return t.at(i, j, fmt.Errorf("%q marks a row of totals: delete it", cell))
			}
		}
		if t.sumsUp(i) {
			return fmt.Errorf("%s, line %d holds the totals or averages of the rows above it: delete it or, if it is data, move it to the top", t.Name, t.sheet.Lines[i])
		}
	}
	return nil
}

// sumsUp reports whether every number in a row is, as printed, the sum or the mean of those above it. Chance must not
// explain that, so it takes one sum far beyond any value in its column, or three columns that vary.
func (t Table) sumsUp(row int) bool {
	const fewest, rounding = 10, 5e-3
	evidence := 0
	for j, cell := range t.sheet.Rows[row] {
		value, err := t.sheet.Number(cell)
		if err != nil || sheet.Missing(cell) {
			continue
		}
		var above []float64
		for _, earlier := range t.sheet.Rows[:row] {
			if v, err := t.sheet.Number(earlier[j]); err == nil && !sheet.Missing(earlier[j]) {
				above = append(above, v)
			}
		}
		mean, deviation := stat.MeanStdDev(above, nil)
		isSum := math.Abs(value-floats.Sum(above)) <= rounding*max(math.Abs(value), deviation)
		switch {
		case len(above) < fewest || !isSum && !(math.Abs(value-mean) <= rounding*deviation):
			return false
		case isSum && math.Abs(value) > 3*floats.Norm(above, math.Inf(1)):
			evidence += 3
		case deviation > 0:
			evidence++
		}
	}
	return evidence >= 3
}
