package paper

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// PaperText returns what the paper says of a case.
func (k Kind) PaperText(c Case) string {
	number := func(v float64) string {
		if v != 0 && math.Abs(v) < 1e-3 && k != KindSize {
			return strconv.FormatFloat(v, 'e', -1, 64)
		}
		return strconv.FormatFloat(v, 'f', -1, 64) + either(k == KindPercentage, "%", "")
	}
	switch p := c.Paper; {
	case p.Words != "":
		return p.Words
	case math.IsNaN(p.Value):
		return number(p.Low) + " to " + number(p.High)
	case p.Low < p.High:
		return fmt.Sprintf("%s [%s, %s]", number(p.Value), number(p.Low), number(p.High))
	default:
		return number(p.Value)
	}
}

// OurText returns our figure for a case, with its interval if it has one.
func (k Kind) OurText(c Case) string { return k.ourFigure(c) + either(c.Reduced, " (reduced)", "") }

func (k Kind) ourFigure(c Case) string {
	number := func(v float64) string {
		text := fmt.Sprintf(rules[k].verb, v)
		// A ruling may turn on which side of 1 a figure lies.
		return either(text == "1" && v != 1, fmt.Sprintf("%.4f", v), text)
	}
	switch {
	case !c.Measured():
		return "–"
	case c.Words != "":
		return c.Words
	case math.IsInf(c.Ours.Value, 0):
		return "diverged"
	case math.IsNaN(c.Ours.Low) || c.Ours.Low == c.Ours.High:
		return number(c.Ours.Value)
	default:
		return fmt.Sprintf("%s [%s, %s]", number(c.Ours.Value), number(c.Ours.Low), number(c.Ours.High))
	}
}

// listed is the most cases that a ruling's own row spells out.
const listed = 6

// Paper returns the paper's figures, with a semicolon between cases. Of many it gives the least and the greatest.
func (r Ruling) Paper() string {
	return digest(r.Cases, r.Kind.PaperText, func(c Case) float64 { return c.Paper.Value })
}

// Ours is the same of our figures, and is empty if there are none.
func (r Ruling) Ours() string {
	if !r.Measured() {
		return ""
	}
	filled := countOf(r.Cases, func(c Case) bool { return c.Reduced })
	return digest(r.Cases, r.Kind.OurText, func(c Case) float64 { return c.Ours.Value }) +
		either(filled > 0 && len(r.Cases) > listed, fmt.Sprintf("; %d of them reduced", filled), "")
}

func digest(cases []Case, text func(Case) string, value func(Case) float64) string {
	var texts, named []string
	for _, c := range cases {
		texts, named = append(texts, text(c)), append(named, c.Name+": "+text(c))
	}
	if len(slices.Compact(texts)) == 1 {
		return texts[0]
	}
	known := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return math.IsNaN(value(c)) })
	if len(cases) <= listed || len(known) == 0 {
		return strings.Join(named, "; ")
	}
	slices.SortStableFunc(known, func(a, b Case) int { return cmp.Compare(value(a), value(b)) })
	least, most := known[0], known[len(known)-1]
	return fmt.Sprintf("%d cases, from %s to %s", len(known), text(least), text(most))
}

// Outcome returns the status, with the number of cases that meet the rule if some do not, or what keeps it from being settled.
func (r Ruling) Outcome() string {
	if r.Status == Differs && len(r.Cases) > 1 {
		return fmt.Sprintf("%s (%d of %d agree)", r.Status, r.Agreeing(), len(r.Cases))
	}
	if r.Status == NotRun && r.misses() {
		return string(r.Status) + " (already misses the rule)"
	}
	return string(r.Status) + either(r.Cut == "", "", " (reduced)")
}

// Meets says in a word whether a case meets the rule, or is a dash unless we have its figure at the paper's settings.
func (r Ruling) Meets(c Case) string {
	return either(r.judges(c), either(r.Kind.Holds(c.Paper, c.Ours), "yes", "no"), "–")
}

// Tally counts the statuses in a sentence.
func (l Ledger) Tally() string {
	return fmt.Sprintf("Claims: %d. Reproduced: %d. Differing: %d. Not run: %d.", len(l), l.Count(Reproduced), l.Count(Differs), l.Count(NotRun))
}

// Table has a row for each claim.
func (l Ledger) Table() table.Table {
	t := table.Table{Caption: "Recorded results against the paper's claims, with 95% intervals. " + l.Tally(), Header: []string{"claim", "the paper's", "ours", "status"}}
	for _, r := range l {
		t.Rows = append(t.Rows, []string{r.Statement, r.Paper(), cmp.Or(r.Ours(), "–"), r.Outcome()})
	}
	return t
}

// grouped returns each text of the rulings once, in order and without the empty one, and the names of the claims that have it.
func (l Ledger) grouped(textOf func(Ruling) string, name func(id string) string) (texts []string, names map[string][]string) {
	names = map[string][]string{}
	for _, r := range l {
		if text := textOf(r); text != "" {
			if names[text] = append(names[text], name(r.ID)); len(names[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	return texts, names
}

// remarks returns each note and each cut once, after the claims that it is about.
func (l Ledger) remarks(name func(id string) string) (remarks []string) {
	texts, names := l.grouped(func(r Ruling) string {
		return cmp.Or(r.Note, either(r.Cut == "", "", either(r.Reduced, "Reduced, so the rule is not applied. ", "Not settled. ")+r.Cut))
	}, name)
	for _, text := range texts {
		remarks = append(remarks, strings.Join(names[text], ", ")+": "+text)
	}
	return remarks
}

// Parts returns what a notebook shows.
func (l Ledger) Parts() []fmt.Stringer {
	t := l.Table()
	t.Header = append([]string{"id"}, t.Header...)
	for i, r := range l {
		t.Rows[i] = append([]string{r.ID}, t.Rows[i]...)
	}
	parts := []fmt.Stringer{t}
	for _, remark := range l.remarks(func(id string) string { return id }) {
		parts = append(parts, study.Text(remark))
	}
	return parts
}

// String gives each claim a paragraph, for a terminal.
func (l Ledger) String() string {
	var b strings.Builder
	for _, topic := range l.byTopic() {
		fmt.Fprintf(&b, "== %s\n\n", topic[0].Topic)
		for _, r := range topic {
			fmt.Fprintf(&b, "%s: %s\n  %s (%s)\n  paper  %s\n  ours   %s\n\n", r.ID, r.Outcome(), r.Statement, r.Source, r.Paper(), cmp.Or(r.Ours(), "–"))
		}
		for _, remark := range topic.remarks(func(id string) string { return id }) {
			b.WriteString(remark + "\n\n")
		}
	}
	return b.String() + l.Tally()
}

func (l Ledger) byTopic() (groups []Ledger) {
	for i, r := range l {
		if i == 0 || l[i-1].Topic != r.Topic {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}
