package table

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Column is one column of a table, as Numbers if it can be and otherwise as Texts.
type Column struct {
	Name    string
	Numbers []float64
	Texts   []string
}

// plainNumber is what both a spreadsheet and Python read as a number. A label such as 007 is not one.
var plainNumber = regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)

// asNumber returns a cell as a plain number, with a hyphen for its minus sign, and whether it is one.
func asNumber(text string) (string, bool) {
	text = strings.ReplaceAll(text, "−", "-")
	return text, plainNumber.MatchString(text)
}

// Columns returns the table by column. One is numeric if all its cells are numbers, NaN, ±Inf or empty, and an empty
// cell is then NaN. The names are distinct, and hold no slash, so that each can name a file.
func (t Table) Columns() []Column {
	columns := make([]Column, len(t.columns()))
	for i := range columns {
		c := &columns[i]
		name := strings.NewReplacer("/", "_", `\`, "_").Replace(cell(t.Header, i))
		for name == "" || slices.ContainsFunc(columns[:i], func(earlier Column) bool { return earlier.Name == name }) {
			name += fmt.Sprint("_", i+1)
		}
		c.Name = name
		for _, row := range t.Rows {
			c.Texts = append(c.Texts, cell(row, i))
			if text, ok := asNumber(cell(row, i)); text == "" {
				c.Numbers = append(c.Numbers, math.NaN())
			} else if value, err := strconv.ParseFloat(text, 64); err == nil && (ok || math.IsInf(value, 0) || math.IsNaN(value)) {
				c.Numbers = append(c.Numbers, value)
			}
		}
		if len(c.Numbers) == len(t.Rows) {
			c.Texts = nil
		} else {
			c.Numbers = nil
		}
	}
	return columns
}

// CSV returns the header and the rows, without the caption. Text that a spreadsheet would run as a formula gets a
// leading apostrophe, so that it stays text.
func (t Table) CSV() string {
	rows, width := t.Rows, len(t.columns())
	if len(t.Header) > 0 {
		rows = slices.Concat([][]string{t.Header}, rows)
	}
	records := make([][]string, len(rows))
	for i, row := range rows {
		for j := range width {
			records[i] = append(records[i], inert(cell(row, j)))
		}
	}
	var b strings.Builder
	_ = csv.NewWriter(&b).WriteAll(records) // A Builder does not fail.
	return b.String()
}

// formula matches where one could start: at the cell's start, or after a semicolon, at which some locales split cells.
var formula = regexp.MustCompile(`(^|;)([ "]*[-+=@])`)

func inert(text string) string {
	if number, ok := asNumber(text); ok {
		return number
	}
	if text == "+Inf" || text == "-Inf" {
		return strings.TrimPrefix(text, "+")
	}
	return formula.ReplaceAllString(text, "$1'$2")
}
