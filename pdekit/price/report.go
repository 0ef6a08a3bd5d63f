package price

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/table"
)

// Format writes a score, a difference or a rate to four places, and NaN as a dash.
func Format(v float64) string {
	if math.IsNaN(v) {
		return "–"
	}
	return strings.Replace(fmt.Sprintf("%.4f", v), "-0.0000", "0.0000", 1)
}

func span(i stats.Interval) string {
	if math.IsNaN(i.Low) {
		return "–"
	}
	return fmt.Sprintf("[%.4f, %.4f]", i.Low, i.High)
}

func lines(texts []string) table.Text { return table.Text(strings.Join(texts, "\n")) }

// Join returns the parts of a report as text.
func Join(parts []fmt.Stringer) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, "\n\n")
}

// Parts returns the table of scores, those of the signs and inversions if there are any, and the verdicts.
func (r Result) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{r.Table()}
	if r.Study.screens() {
		parts = append(parts, r.SignTable())
	}
	if ledger := r.Ledger(); len(ledger.Inverted()) > 0 {
		parts = append(parts, ledger.Table())
	}
	return append(parts, lines(append([]string{r.Summary()}, r.Notes...)))
}

// String returns the parts as text.
func (r Result) String() string { return Join(r.Parts()) }

// Summary gives the verdict on the first priced arm under each protocol, and the gate's decisions.
func (r Result) Summary() string {
	var text []string
	for _, c := range r.Cells {
		line := fmt.Sprintf("%s: %s", c.Protocol, c.Cost(r.Study.Arms.first().Name))
		if len(c.Screen.Gaps) == 1 {
			line += " With one folding, the floor is only the ledger's, and may be too low."
		}
		if c.Openings != nil {
			open := slices.DeleteFunc(slices.Clone(c.Openings), func(o Opening) bool { return !o.Open })
			line += fmt.Sprintf(" The gate opened in %d of %d folds.", len(open), len(c.Openings))
		}
		text = append(text, line)
	}
	return strings.Join(text, "\n")
}

// Table lists each arm's score and cost under each protocol.
func (r Result) Table() table.Table {
	t := table.Table{
		Caption: r.Label + " Violations are the share of an arm's movements that go against the declared signs.",
		Header:  []string{"protocol", "arm", r.Metric, "price", "95% interval", "gap", "dominance", "violations", ""},
	}
	for _, c := range r.Cells {
		for _, s := range c.Scores {
			cost := c.Cost(s.Name)
			t.Rows = append(t.Rows, []string{
				c.Protocol, s.Name, Format(s.Value), Format(cost.Price.Value), span(cost.Price), Format(cost.Gap.Value),
				Format(cost.Dominance.Value), Format(s.Declared.Total().Rate()), cost.remarks(),
			})
		}
	}
	return t
}

func (c Cost) remarks() string {
	if math.IsNaN(c.Price.Value) {
		return ""
	}
	var remarks []string
	if !c.Interpretable() {
		remarks = append(remarks, "not interpretable")
	}
	if !c.Dominates() {
		remarks = append(remarks, "fails the sign test")
	}
	if c.Unmatched {
		remarks = append(remarks, "unmatched reference")
	}
	return strings.Join(remarks, "; ")
}

// Details lists what [Result.Table] leaves out: the scores by fold and by class, and all three rates of violation.
func (r Result) Details() table.Table {
	t := table.Table{
		Caption: "The mean and deviation of the folds' scores, the price as a share of the gap, and the violations of the arm's own, the declared and the screened signs.",
		Header:  []string{"protocol", "arm", "fold mean", "fold sd", "price/gap", "own", "declared", "screened"},
	}
	for _, class := range r.Study.Target.Classes {
		t.Header = append(t.Header, "F1 "+class)
	}
	for _, c := range r.Cells {
		for _, s := range c.Scores {
			mean, deviation := stat.MeanStdDev(s.ByFold, nil)
			cost := c.Cost(s.Name)
			row := []string{c.Protocol, s.Name, Format(mean), Format(deviation)}
			for _, v := range append([]float64{cost.Price.Value / cost.Gap.Value, s.Own().Total().Rate(), s.Declared.Total().Rate(), s.Screened.Total().Rate()}, s.ByClass...) {
				row = append(row, Format(v))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// SignTable counts, over the training folds of all protocols, what each driver's screened sign was.
func (r Result) SignTable() table.Table {
	t := table.Table{
		Caption: "Screened signs: the training folds that agree with the declared sign, whose 95% interval excludes zero, and that say rising.",
		Header:  []string{"driver", "declared", "agree", "identified", "rising", "mean effect"},
	}
	for j, d := range r.Study.Drivers {
		var effects []Effect
		mean := 0.0
		for _, c := range r.Cells {
			for _, fold := range c.Effects {
				effects, mean = append(effects, fold[j]), mean+fold[j].Value
			}
		}
		share := func(counts func(Effect) bool) string {
			return fmt.Sprintf("%d/%d", len(effects)-len(slices.DeleteFunc(slices.Clone(effects), counts)), len(effects))
		}
		t.Rows = append(t.Rows, []string{
			d.Name, map[boost.Sign]string{boost.Rising: "+", boost.Falling: "−"}[d.Sign], share(func(e Effect) bool { return e.Sign() == d.Sign }),
			share(Effect.Identified), share(func(e Effect) bool { return e.Sign() == boost.Rising }), fmt.Sprintf("%+.3g", mean/float64(len(effects))),
		})
	}
	return t
}

// Table lists the inversions.
func (l Ledger) Table() table.Table {
	inverted := l.Inverted()
	t := table.Table{
		Caption: fmt.Sprintf("The ledger: %d of %d certified comparisons are inverted, by at most %.4f.", len(inverted), len(l), l.Floor()),
		Header:  []string{"protocol", "should hold", "relation", "inner", "outer", "inversion", "95% interval"},
	}
	for _, e := range inverted {
		t.Rows = append(t.Rows, []string{e.Protocol, e.Inner.Name + " ≤ " + e.Outer.Name, e.Relation(), Format(e.InnerScore), Format(e.OuterScore), Format(e.Inversion()), span(e.Excess)})
	}
	return t
}

// Table lists each arm's features and constraints, and the arms that its price is measured against.
func (arms Arms) Table() table.Table {
	t := table.Table{Header: []string{"arm", "drivers", "free features", "auxiliary channel", "reference", "ablation"}}
	for _, a := range arms {
		row := []string{a.Name, a.Drivers.String(), Absent.String(), a.Auxiliary.String()}
		if a.Shielded {
			row[2] = Unconstrained.String()
		}
		if reference, ablation := arms.Reference(a), arms.Ablation(a); a.Priced() && reference >= 0 && ablation >= 0 {
			row = append(row, arms[reference].Name, arms[ablation].Name)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
