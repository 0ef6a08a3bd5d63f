// Package table lays out rows of text for a terminal, a notebook, a spreadsheet or a paper.
package table

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Table is rows of text under a header. Short rows are padded with empty cells, and columns of numbers align right.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string
}

// String returns the table as aligned text, with its caption above it.
func (t Table) String() string {
	columns := t.columns()
	var lines []string
	if t.Caption != "" {
		lines = append(lines, t.Caption)
	}
	if len(t.Header) > 0 {
		rule := make([]string, len(columns))
		for i, c := range columns {
			rule[i] = strings.Repeat("-", c.width)
		}
		lines = append(lines, textRow(columns, t.Header), textRow(columns, rule))
	}
	for _, row := range t.Rows {
		lines = append(lines, textRow(columns, row))
	}
	return strings.Join(lines, "\n")
}

// HTML returns the table as an HTML element, with all its text escaped.
func (t Table) HTML() string {
	columns := t.columns()
	var b strings.Builder
	// The two classes stop MathJax 2 to 4 from reading dollar signs as mathematics.
	b.WriteString(`<table class="tex2jax_ignore mathjax_ignore" style="font-variant-numeric:tabular-nums">` + "\n")
	if t.Caption != "" {
		fmt.Fprintf(&b, "<caption style=\"caption-side:top;text-align:left\">%s</caption>\n", html.EscapeString(t.Caption))
	}
	if len(t.Header) > 0 {
		fmt.Fprintf(&b, "<thead>%s</thead>\n", htmlRow(columns, t.Header, "th"))
	}
	b.WriteString("<tbody>\n")
	for _, row := range t.Rows {
		b.WriteString(htmlRow(columns, row, "td") + "\n")
	}
	b.WriteString("</tbody>\n</table>")
	return b.String()
}

type column struct {
	width   int
	numeric bool // most of its filled cells are numbers, so that one "diverged" does not move the rest
}

var number = regexp.MustCompile(`^[-+−]?\.?\d[-+−\d.,eE]*[%×x]?$`)

func (t Table) columns() []column {
	count := len(t.Header)
	for _, row := range t.Rows {
		count = max(count, len(row))
	}
	columns := make([]column, count)
	for i := range columns {
		width, filled, numbers := utf8.RuneCountInString(cell(t.Header, i)), 0, 0
		for _, row := range t.Rows {
			text := cell(row, i)
			width = max(width, utf8.RuneCountInString(text))
			if text != "" {
				filled++
			}
			if number.MatchString(text) {
				numbers++
			}
		}
		columns[i] = column{width: width, numeric: numbers > 0 && 2*numbers >= filled}
	}
	return columns
}

// cell returns a row's i-th text on one line.
func cell(row []string, i int) string {
	if i >= len(row) {
		return ""
	}
	return oneLine(row[i])
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func textRow(columns []column, row []string) string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		if c.numeric {
			cells[i] = fmt.Sprintf("%*s", c.width, cell(row, i))
		} else {
			cells[i] = fmt.Sprintf("%-*s", c.width, cell(row, i))
		}
	}
	return strings.TrimRight(strings.Join(cells, "  "), " ")
}

func htmlRow(columns []column, row []string, tag string) string {
	var b strings.Builder
	for i, c := range columns {
		align := "left"
		if c.numeric {
			align = "right"
		}
		if c.numeric && tag == "td" {
			align += ";white-space:nowrap" // or 1e-03 breaks at its hyphen
		}
		fmt.Fprintf(&b, `<%s style="text-align:%s">%s</%[1]s>`, tag, align, html.EscapeString(cell(row, i)))
	}
	return "<tr>" + b.String() + "</tr>"
}
