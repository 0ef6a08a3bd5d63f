package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// sampleRows is how many rows decide the separator and the title.
const sampleRows = 200

// keepErrorCells indents each line that starts with a spreadsheet's error value, so that it is not taken as a comment.
func keepErrorCells(text string) string {
	if !strings.Contains(text, "\n#") {
		return text
	}
	for _, value := range []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"} {
		text = strings.ReplaceAll(text, "\n"+value, "\n "+value)
	}
	return text
}

var excelHint = regexp.MustCompile(`\A"?(?i:sep)=([,;|\t ])"?[,;\t ]*\n`)

// separatorOf returns the text without Excel's sep= line, and the separator that gives most rows one length.
func separatorOf(text string) (string, rune) {
	if hint := excelHint.FindStringSubmatch(text); hint != nil {
		return text[len(hint[0])-1:], rune(hint[1][0])
	}
	best, most := ',', 0
	for _, separator := range "\t;|, " {
		sample, err := split(text, separator, sampleRows)
		width, count := commonWidth(sample.Rows)
		// Spaces also follow commas and fill titles, so they count only where nothing else does.
		if err == nil && width > 1 && count > most && (separator != ' ' || most == 0) {
			best, most = separator, count
		}
	}
	return text, best
}

// commonWidth returns the commonest length of the first rows, the longer of two that tie, and how many have it.
func commonWidth(rows [][]string) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows[:min(len(rows), sampleRows)] {
		counts[len(row)]++
		if n := counts[len(row)]; n > count || n == count && len(row) > width {
			width, count = len(row), n
		}
	}
	return width, count
}

// split returns up to limit rows that are not empty, or all of them if limit is negative.
func split(text string, separator rune, limit int) (Sheet, error) {
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.LazyQuotes = separator, '#', -1, true
	reader.TrimLeadingSpace = separator != '\t' // It would swallow empty cells between tabs.
	var s Sheet
	if limit < 0 {
		rows := min(strings.Count(text, "\n")+1, len(text)/8) // The second bounds what empty lines can claim.
		s.Rows, s.Lines = make([][]string, 0, rows), make([]int, 0, rows)
	}
	for len(s.Rows) != limit {
		start := reader.InputOffset()
		row, err := reader.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			return s, err
		}
		line, _ := reader.FieldPos(0)
		for j, cell := range row {
			if limit < 0 && strings.Contains(cell, "\n") && strings.Count(text[start:reader.InputOffset()], `"`)%2 == 1 {
				return s, fmt.Errorf("line %d opens a quote and does not close it: add or delete one", line)
			}
			row[j] = strings.TrimSpace(cell)
		}
		if separator == ' ' && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		if filled(row) > 0 {
			s.Rows, s.Lines = append(s.Rows, row), append(s.Lines, line)
		}
	}
	return s, nil
}
