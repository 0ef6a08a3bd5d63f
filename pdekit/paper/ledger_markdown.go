package paper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/table"
)

// Markdown returns a section for each topic, with a row for each claim. Many cases get a table of their own, folded.
func (l Ledger) Markdown() string {
	var b strings.Builder
	code := func(id string) string { return "`" + id + "`" }
	for _, topic := range l.byTopic() {
		fmt.Fprintf(&b, "## %s\n\n| Claim | The paper's | Ours | Status |\n|---|---|---|---|\n", topic[0].Topic)
		for _, r := range topic {
			b.WriteString(markdownRow(fmt.Sprintf("`%s` %s<br><sub>%s. Rule: %s.</sub>", r.ID, markdownText(r.Statement), r.Source, r.Kind),
				markdownLines(r.Paper()), markdownLines(cmp.Or(r.Ours(), "–")), r.Outcome()))
		}
		for _, remark := range topic.remarks(code) {
			fmt.Fprintf(&b, "\n%s\n", remark)
		}
		for _, r := range topic {
			if len(r.Cases) > listed {
				b.WriteString(r.foldedCases())
			}
		}
		origins, from := topic.grouped(func(r Ruling) string { return r.Origin }, code)
		for _, origin := range origins {
			fmt.Fprintf(&b, "\n<sub>%s %s.</sub>\n", either(len(origins) == 1, "From", strings.Join(from[origin], ", ")+": from"), origin)
		}
		b.WriteString("\n")
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (r Ruling) foldedCases() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n<details><summary>The %d cases of <code>%s</code></summary>\n\n| Case | The paper's | Ours | Meets the rule |\n|---|---|---|---|\n", len(r.Cases), r.ID)
	for _, c := range r.Cases {
		b.WriteString(markdownRow(markdownText(c.Name), r.Kind.PaperText(c), r.Kind.OurText(c), r.Meets(c)))
	}
	return b.String() + "\n</details>\n"
}

// markdownTable has the caption as a paragraph above the table.
func markdownTable(t table.Table) string {
	text := markdownText(t.Caption) + "\n\n"
	for i, row := range slices.Concat([][]string{t.Header}, t.Rows) {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = markdownText(cell)
		}
		text += markdownRow(cells...) + either(i == 0, strings.Repeat("|---", len(row))+"|\n", "")
	}
	return text
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

var markdownText = strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;").Replace

func markdownLines(text string) string { return strings.ReplaceAll(markdownText(text), "; ", "<br>") }
