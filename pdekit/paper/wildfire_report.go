package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Headline returns the first run.
func (r WildfireResult) Headline() WildfireRun { return r.Runs[0] }

// Parts returns the scores, the floors and the summary.
func (r WildfireResult) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{r.TableIV(), r.Floors()}
	if r.comparable() {
		parts = append(parts, r.Beside())
	}
	return append(parts, study.Text(r.Summary()), r.Count)
}

// String returns the parts as text.
func (r WildfireResult) String() string { return price.Join(r.Parts()) }

// TableII lists the configurations.
func (r WildfireResult) TableII() table.Table {
	t := table.Table{Caption: "Table II. " + r.Wildfire.String(), Header: []string{"tag", "purpose", "rows", "classes", "drivers", "block, degrees", "blocks"}}
	for _, run := range r.Runs {
		s := run.Study
		t.Rows = append(t.Rows, []string{
			run.Config.Tag, run.Config.About, fmt.Sprint(len(s.Target.Values)), fmt.Sprint(len(s.Target.Classes)),
			fmt.Sprint(len(s.Drivers)), fmt.Sprint(run.Config.Block), fmt.Sprint(s.Clusters.Count()),
		})
	}
	return t
}

// TableIV has every arm's score in every cell, and the gaps with and without the coordinates.
func (r WildfireResult) TableIV() table.Table {
	t := table.Table{Caption: "Table IV. Out-of-fold macro-F1. " + r.Wildfire.String(), Header: []string{"config", "protocol"}}
	for _, a := range r.Headline().Study.Arms {
		t.Header = append(t.Header, a.Name)
	}
	t.Header = append(t.Header, "gap, shielded", "gap, not")
	for _, run := range r.distinct() {
		for _, c := range run.Cells {
			row := []string{run.Config.Tag, c.Protocol}
			for _, s := range c.Scores {
				row = append(row, price.Format(s.Value))
			}
			t.Rows = append(t.Rows, append(row, price.Format(c.Difference("MC", "GEO_ONLY").Value), price.Format(c.Difference("WX_ONLY", "MAJORITY").Value)))
		}
	}
	return t
}

// stacked joins a table of each run, with the run's tag in front.
func (r WildfireResult) stacked(title string, of func(WildfireRun) table.Table) (t table.Table) {
	for _, run := range r.distinct() {
		part := of(run)
		t.Caption, t.Header = title+" "+part.Caption, append([]string{"config"}, part.Header...)
		for _, row := range part.Rows {
			t.Rows = append(t.Rows, append([]string{run.Config.Tag}, row...))
		}
	}
	t.Caption += " " + r.Wildfire.String()
	return t
}

// TableV has the screened signs.
func (r WildfireResult) TableV() table.Table { return r.stacked("Table V.", WildfireRun.SignTable) }

// TableVI sets the spread of the three arms with the auxiliary channel against the bound that R3 and R4 put on it.
func (r WildfireResult) TableVI() table.Table {
	return r.stacked("Table VI.", func(run WildfireRun) table.Table {
		t := table.Table{Caption: "The spread of the MIB arms should not exceed MIB − MONO_sc.", Header: []string{"protocol", "spread", "bound", "excess", ""}}
		for _, c := range run.Cells {
			spread, bound, flag := auxiliarySpread(c), c.Difference("MIB", "MONO_sc").Value, ""
			if spread > bound {
				flag = "exceeded"
			}
			t.Rows = append(t.Rows, []string{c.Protocol, price.Format(spread), price.Format(bound), price.Format(spread - bound), flag})
		}
		return t
	})
}

func auxiliarySpread(c price.Cell) float64 {
	scores := []float64{c.Score("MIB").Value, c.Score("MIB_fp").Value, c.Score("MIB_fm").Value}
	return slices.Max(scores) - slices.Min(scores)
}

// TableVII lists every inversion of the ledger.
func (r WildfireResult) TableVII() table.Table {
	t := r.stacked("", func(run WildfireRun) table.Table { return run.Ledger().Table() })
	t.Caption = fmt.Sprintf("Table VII. %s %s", r.Ledger().Table().Caption, r.Wildfire)
	return t
}

// Floors has the ledger's floor by protocol and overall.
func (r WildfireResult) Floors() table.Table {
	t := table.Table{
		Caption: fmt.Sprintf("The floor of the ledger. The paper's, overall, is %.4f. A cell's own floor is the larger of its protocol's and the range of its gap over the foldings.", WildfireFloor),
		Header:  []string{"protocol", "comparisons", "inverted", "floor"},
	}
	ledger := r.Ledger()
	add := func(name string, l price.Ledger) {
		t.Rows = append(t.Rows, []string{name, fmt.Sprint(len(l)), fmt.Sprint(len(l.Inverted())), price.Format(l.Floor())})
	}
	for _, c := range r.Headline().Cells {
		add(c.Protocol, ledger.Under(c.Protocol))
	}
	add("overall", ledger)
	return t
}

// comparable reports whether the first run has the paper's table, learner and configuration.
func (r WildfireResult) comparable() bool {
	w := r.Wildfire
	return !w.Synthetic && w.Stride <= 1 && w.trees() == paperTrees && w.Scale != study.Smoke && r.Headline().Config == WildfireConfigs[0]
}

// Beside sets the first run's scores beside those of the paper's headline.
func (r WildfireResult) Beside() table.Table {
	t := table.Table{Caption: "Macro-F1, ours beside the paper's. " + r.Wildfire.String(), Header: []string{"arm"}}
	if !r.comparable() {
		t.Caption += " These are not the paper's settings, so they need not agree."
	}
	run := r.Headline()
	for _, c := range run.Cells {
		t.Header = append(t.Header, c.Protocol, "paper", "difference")
	}
	for _, a := range run.Study.Arms {
		row := []string{a.Name}
		for _, c := range run.Cells {
			ours, theirs := c.Score(a.Name).Value, WildfireScore(c.Protocol, a.Name)
			row = append(row, price.Format(ours), price.Format(theirs), price.Format(ours-theirs))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Distances returns how far each reference cell of the first run lies from the paper's.
func (r WildfireResult) Distances() (distances []float64) {
	for _, c := range r.Headline().Cells {
		for _, s := range c.Scores {
			if slices.Contains(WildfireReferenceArms, s.Name) {
				distances = append(distances, math.Abs(s.Value-WildfireScore(c.Protocol, s.Name)))
			}
		}
	}
	return distances
}

// Summary has the headline's verdicts, and the checks that the configurations allow.
func (r WildfireResult) Summary() string {
	head := r.Headline()
	lines := []string{fmt.Sprintf("Configuration %s:", head.Config.Tag), head.Summary()}
	if distances := r.Distances(); r.comparable() && r.Wildfire.PaperFolds {
		near := slices.DeleteFunc(slices.Clone(distances), func(d float64) bool { return d > WildfireTolerance })
		lines = append(lines, fmt.Sprintf("%d of %d reference cells lie within %g of the paper. The farthest is %.4f away.", len(near), len(distances), WildfireTolerance, slices.Max(distances)))
	}
	answer := map[bool]string{true: "yes", false: "NO"}
	for i, run := range r.Runs {
		if i > 0 && run.Config.Repeat && head.Config == WildfireConfigs[0] {
			lines = append(lines, fmt.Sprintf("Does %s predict every row as ctx does? %s.", run.Config.Tag, answer[run.unlike(head) == 0]))
		}
		if unlike, compared := run.auxiliaryUnlike(); compared && !slices.ContainsFunc(run.Cells, price.Cell.GateOpened) {
			lines = append(lines, fmt.Sprintf("In %s, with no auxiliary channel, do the MIB arms predict every row as MONO_sc does? %s.", run.Config.Tag, answer[unlike == 0]))
		}
		lines = append(lines, run.Notes...)
	}
	return strings.Join(lines, "\n")
}

func samePredictions(a, b price.Score) bool { return slices.Equal(a.Predictions, b.Predictions) }

// unlike counts the scores whose predictions are not those of the same arm and protocol in another run.
func (run WildfireRun) unlike(other WildfireRun) (n int) {
	for _, c := range run.Cells {
		theirs, _ := other.Cell(c.Protocol)
		n += countOf(c.Scores, func(s price.Score) bool { return !samePredictions(s, theirs.Score(s.Name)) })
	}
	return n
}

// auxiliaryUnlike counts the scores with the channel whose predictions are not MONO_sc's, and says whether the run has both kinds.
func (run WildfireRun) auxiliaryUnlike() (n int, compared bool) {
	for _, c := range run.Cells {
		for _, s := range c.Scores {
			if blind := c.Score("MONO_sc"); s.Auxiliary != price.Absent && blind.Predictions != nil {
				if compared = true; !samePredictions(s, blind) {
					n++
				}
			}
		}
	}
	return n, compared
}
