package datasets

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

// Table is named columns of text, as a CSV file holds them. Only the columns that are asked for need to make sense.
type Table struct {
	// Name is the file's, for messages.
	Name string
	// Notes says what was left out or assumed.
	Notes []string

	sheet sheet.Sheet
}

// Column is a named list of numbers, one a row. NaN is a missing value.
type Column struct {
	Name   string
	Values []float64
}

// OpenTable reads a CSV file with a header, as [ReadTable] does.
func OpenTable(path string) (Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return Table{}, err
	}
	defer func() { _ = file.Close() }()
	return ReadTable(path, file)
}

// ReadTable reads cells that commas, semicolons, tabs, bars or spaces separate, with either decimal mark.
// It leaves out a title above the header, empty rows, and lines that start with #.
func ReadTable(name string, r io.Reader) (Table, error) {
	hash := sha256.New()
	s, err := sheet.Read(io.TeeReader(r, hash))
	if err != nil {
		return Table{}, fmt.Errorf("%s: %w", name, err)
	}
	if s.Header == nil {
		return Table{}, fmt.Errorf("%s: line %d is data, with no header above it: add a row that names every column", name, s.Lines[0])
	}
	t := Table{Name: name, Notes: s.Notes, sheet: s}
	if err := t.checkTotals(); err != nil {
		return Table{}, err
	}
	recordTable(name, hash.Sum(nil))
	return t, nil
}

// Len returns the number of rows.
func (t Table) Len() int { return len(t.sheet.Rows) }

// Header returns the names of the columns.
func (t Table) Header() []string { return slices.Clone(t.sheet.Header) }

// String gives the table's name, size and columns.
func (t Table) String() string {
	return fmt.Sprintf("%s: %d rows of %s.", t.Name, t.Len(), strings.Join(t.sheet.Header, ", "))
}

// folded is text without the differences of case and spacing that nobody means.
func folded(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// index finds a column by its exact name, or else regardless of case and spacing.
func (t Table) index(name string) (int, error) {
	for _, form := range []func(string) string{strings.TrimSpace, folded} {
		matches := func(header string) bool { return form(header) == form(name) }
		j := slices.IndexFunc(t.sheet.Header, matches)
		if j >= 0 && slices.ContainsFunc(t.sheet.Header[j+1:], matches) {
			return 0, fmt.Errorf("%s has two columns named %q: rename one", t.Name, name)
		} else if j >= 0 {
			return j, nil
		}
	}
	return 0, fmt.Errorf("%s has no column %q: its columns are %s%s", t.Name, name, quoted(t.sheet.Header), encodingHint(t.sheet.Header...))
}

// quoted lists up to sixty texts.
func quoted(texts []string) string {
	const most = 60
	var list []string
	for _, text := range texts[:min(len(texts), most)] {
		list = append(list, fmt.Sprintf("%q", text))
	}
	if len(texts) > most {
		list = append(list, fmt.Sprintf("and %d more", len(texts)-most))
	}
	return strings.Join(list, ", ")
}

// at adds a cell's place to an error.
func (t Table) at(row, column int, err error) error {
	return fmt.Errorf("%s, line %d, column %q: %w%s", t.Name, t.sheet.Lines[row], t.sheet.Header[column], err, encodingHint(t.sheet.Rows[row][column]))
}

// encodingHint ends a message about some cells with the likely cause, if any of them is not UTF-8.
func encodingHint(cells ...string) string {
	if utf8.ValidString(strings.Join(cells, " ")) {
		return ""
	}
	return `; the file's accents and symbols are not in UTF-8, so save it as "CSV UTF-8"`
}

// Numbers reads a column. An empty cell, NA, N/A, NaN or null is missing, and any other must be a finite number.
func (t Table) Numbers(name string) (Column, error) {
	j, err := t.index(name)
	if err != nil {
		return Column{}, err
	}
	c := Column{Name: t.sheet.Header[j], Values: make([]float64, t.Len())}
	present := 0
	for i, row := range t.sheet.Rows {
		if sheet.Missing(row[j]) {
			c.Values[i] = math.NaN()
			continue
		}
		if c.Values[i], err = t.sheet.Number(row[j]); err == nil && math.IsInf(c.Values[i], 0) {
			err = fmt.Errorf("%q is not a finite number", row[j])
		}
		if err != nil {
			return Column{}, t.at(i, j, fmt.Errorf("%w; a missing value is an empty cell", err))
		}
		present++
	}
	if present == 0 {
		return Column{}, fmt.Errorf("%s: the column %q is empty: leave it out", t.Name, c.Name)
	}
	return c, nil
}

// Where returns the table with only the rows that keep accepts, by their number from 0.
func (t Table) Where(keep func(row int) bool) Table {
	all := t.sheet
	t.sheet.Rows, t.sheet.Lines = nil, nil
	for i, row := range all.Rows {
		if keep(i) {
			t.sheet.Rows, t.sheet.Lines = append(t.sheet.Rows, row), append(t.sheet.Lines, all.Lines[i])
		}
	}
	return t
}

// Having returns the table without the rows whose value in a column is missing, and notes how many those are.
func (t Table) Having(name string) (Table, error) {
	j, err := t.index(name)
	if err != nil {
		return t, err
	}
	first := slices.IndexFunc(t.sheet.Rows, func(row []string) bool { return sheet.Missing(row[j]) })
	if first < 0 {
		return t, nil
	}
	kept := t.Where(func(i int) bool { return !sheet.Missing(t.sheet.Rows[i][j]) })
	if kept.Len() == 0 {
		return t, fmt.Errorf("%s: the column %q is empty: name another", t.Name, name)
	}
	kept.Notes = append(slices.Clone(t.Notes), fmt.Sprintf("Rows with no %q are left out: %d, the first on line %d.", name, t.Len()-kept.Len(), t.sheet.Lines[first]))
	return kept, nil
}
