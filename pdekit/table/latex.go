package table

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// widestText is the most characters in a cell before its column wraps.
	widestText = 40
	// pageLines is the most lines of rows in one float, which leaves room on a page for a long caption.
	pageLines = 33
)

// LaTeX returns the table as a float for \input, with all its text escaped. It needs only the package graphicx, with
// which a table wider than the text shrinks to fit. One longer than a page continues in further floats.
//
// Greek letters, scripts and common signs become mathematics, and 1.7e-05 becomes 1.7×10⁻⁵. A character that pdfLaTeX
// lacks is set by \unicodetext{character}{code}, which shows the code there, and the character in XeLaTeX and LuaLaTeX.
func (t Table) LaTeX() string {
	columns := t.columns()
	var b strings.Builder
	for i, rows := range pages(columns, t.Rows) {
		b.WriteString("\\begin{table}[htbp]\n\\centering\n\\renewcommand{\\arraystretch}{1.15}\n")
		switch {
		case t.Caption != "" && i == 0:
			fmt.Fprintf(&b, "\\caption{%s}\n\\smallskip\n", texText(oneLine(t.Caption)))
		case t.Caption != "":
			b.WriteString("\\tablename~\\thetable, continued.\\par\\smallskip\n")
		}
		if len(columns) > 0 {
			b.WriteString(tabular(columns, t.Header, rows))
		}
		b.WriteString("\\end{table}\n")
	}
	preamble := "% Needs \\usepackage{graphicx}.\n"
	if strings.Contains(b.String(), texFallback) {
		preamble += `\providecommand{` + texFallback + `}[2]{\ifdefined\Uchar#1\else[#2]\allowbreak\fi}` + "\n"
	}
	return preamble + b.String()
}

// pages divides rows into runs that each fit a page. There is always one.
func pages(columns []column, rows [][]string) [][][]string {
	all, used := [][][]string{nil}, 0
	for _, row := range rows {
		lines := 1
		for i := range columns {
			lines = max(lines, (utf8.RuneCountInString(cell(row, i))+widestText-1)/widestText)
		}
		if used > 0 && used+lines > pageLines {
			all, used = append(all, nil), 0
		}
		all[len(all)-1], used = append(all[len(all)-1], row), used+lines
	}
	return all
}

func tabular(columns []column, header []string, rows [][]string) string {
	var b strings.Builder
	b.WriteString(`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{`)
	for _, c := range columns {
		switch {
		case c.numeric:
			b.WriteString("r")
		case c.width > widestText:
			fmt.Fprintf(&b, "p{%dem}", widestText/2)
		default:
			b.WriteString("l")
		}
	}
	b.WriteString("}\n\\hline\n")
	if len(header) > 0 {
		b.WriteString(texRow(columns, header) + "\\hline\n")
	}
	for _, row := range rows {
		b.WriteString(texRow(columns, row))
	}
	return b.String() + "\\hline\n\\end{tabular}}\n"
}

func texRow(columns []column, row []string) string {
	cells := make([]string, len(columns))
	for i := range cells {
		cells[i] = texText(cell(row, i))
	}
	line := strings.Join(cells, " & ")
	if strings.IndexAny(line, "[*") == 0 { // The \\ above would take either for its own.
		line = "{}" + line
	}
	return line + ` \\` + "\n"
}
