// Package sheet reads delimited text as spreadsheets and scripts save it.
package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Sheet is a rectangle of cells, each without the spaces around it.
type Sheet struct {
	// Header is nil if the first row is data.
	Header []string
	Rows   [][]string
	// Lines has each row's line in the file, counting from 1.
	Lines []int
	// Notes says what was left out or assumed.
	Notes []string

	mark mark
}

// Read reads cells that commas, semicolons, tabs, bars or spaces separate. It leaves out empty rows and columns,
// lines that start with #, and a title above the header. It returns at least one row, and all are of one length.
func Read(r io.Reader) (Sheet, error) {
	var all strings.Builder
	if sized, ok := r.(interface{ Size() int64 }); ok {
		all.Grow(int(sized.Size()))
	}
	if _, err := io.Copy(&all, transform.NewReader(r, unicode.BOMOverride(transform.Nop))); err != nil {
		return Sheet{}, err
	}
	if strings.Contains(all.String(), "\x00") {
		return Sheet{}, errors.New("the file is not plain text: save it as CSV in UTF-8")
	}
	text := strings.ReplaceAll(strings.ReplaceAll(all.String(), "\r\n", "\n"), "\r", "\n")
	text, separator := separatorOf(keepErrorCells(text))
	s, err := split(text, separator, -1)
	if err != nil {
		return Sheet{}, err
	}
	if len(s.Rows) == 0 {
		return Sheet{}, errors.New("the file has no rows")
	}
	s.mark = markOf(s.Rows, separator)
	width, _ := commonWidth(s.Rows)
	s.dropTitle(width)
	if err := s.square(width); err != nil {
		return Sheet{}, err
	}
	if s.isHeader(s.Rows[0], s.Rows[1:]) {
		s.Header, s.Rows, s.Lines = s.Rows[0], s.Rows[1:], s.Lines[1:]
	}
	if len(s.Rows) == 0 {
		return Sheet{}, errors.New("the file has a header and no rows under it")
	}
	s.readComments(text, separator)
	s.dropEmptyColumns()
	return s, nil
}

func filled(row []string) (count int) {
	for _, cell := range row {
		if cell != "" {
			count++
		}
	}
	return count
}

// dropTitle drops the leading rows that start with text and are not as wide as the table, or are padded out to it.
func (s *Sheet) dropTitle(width int) {
	most := 0
	for _, row := range s.Rows[:min(len(s.Rows), sampleRows)] {
		most = max(most, min(filled(row), width))
	}
	first := slices.IndexFunc(s.Rows, func(row []string) bool {
		return s.isNumber(row[0]) || len(row) >= width && filled(row) <= width && 2*filled(row) > most
	})
	if first <= 0 || first >= sampleRows {
		return
	}
	s.Notes = append(s.Notes, fmt.Sprintf("What is above line %d is taken as a title, and left out.", s.Lines[first]))
	s.Rows, s.Lines = s.Rows[first:], s.Lines[first:]
}

// square cuts empty cells off rows that are too long, and refuses any other row of the wrong length.
func (s *Sheet) square(width int) error {
	for i, row := range s.Rows {
		if len(row) < width || filled(row[width:]) > 0 {
			return fmt.Errorf("line %d has %d cells, and most lines have %d: complete or delete it, and put quotes around a cell that holds the separator", s.Lines[i], len(row), width)
		}
		s.Rows[i] = row[:width]
	}
	return nil
}

// isHeader reports whether a row holds no number, or has a word above a number.
func (s Sheet) isHeader(row []string, below [][]string) bool {
	for j, cell := range row {
		if len(below) > 0 && !Missing(cell) && !s.isNumber(cell) && s.isNumber(below[0][j]) {
			return true
		}
	}
	return !slices.ContainsFunc(row, s.isNumber)
}

// readComments looks at the comments that have the shape of a row. One just above headless data is its header,
// as NumPy's savetxt writes it. Those among the data are counted in a note.
func (s *Sheet) readComments(text string, separator rune) {
	if !strings.Contains(text, "#") {
		return
	}
	number, hidden := 0, 0
	for line := range strings.Lines(text) {
		if number++; line[0] != '#' {
			continue
		}
		comment, err := split(strings.TrimLeft(line, "# "), separator, 1)
		if err != nil || len(comment.Rows) == 0 || len(comment.Rows[0]) != len(s.Rows[0]) {
			continue
		}
		row := comment.Rows[0]
		if s.Header == nil && number == s.Lines[0]-1 && !slices.ContainsFunc(row, s.isNumber) {
			s.Header = row
		} else if number >= s.Lines[0]-1 && slices.ContainsFunc(row, s.isNumber) {
			hidden++
		}
	}
	if hidden > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Rows that start with # are comments, and are left out: %d here.", hidden))
	}
}

func (s *Sheet) dropEmptyColumns() {
	for j := range slices.Backward(s.Rows[0]) {
		if s.Header != nil && s.Header[j] != "" || slices.ContainsFunc(s.Rows, func(row []string) bool { return row[j] != "" }) {
			continue
		}
		if s.Header != nil {
			s.Header = slices.Delete(s.Header, j, j+1)
		}
		for i, row := range s.Rows {
			s.Rows[i] = slices.Delete(row, j, j+1)
		}
	}
}
