package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/table"
)

// Text is plain text as a value that a notebook can show.
type Text = table.Text

// FormatError writes an error to three digits.
func FormatError(e float64) string {
	switch {
	case math.IsInf(e, 1):
		return "diverged"
	case math.IsNaN(e):
		return "–"
	}
	return fmt.Sprintf("%.2e", e)
}

// Label says what produced the result.
func (r Result) Label() string {
	noise := ""
	if r.Training.LabelNoise > 0 {
		noise = fmt.Sprintf(", label noise %g", r.Training.LabelNoise)
	}
	return fmt.Sprintf("Scale %s: seeds %d, updates %d, batch %d, points observed %.3g%%%s.",
		cmp.Or(r.Scale, "custom"), r.Seeds, r.Training.Updates, r.Training.Batch, 100*r.Training.Density, noise)
}

// Table lists the arms and the references.
func (r Result) Table() table.Table {
	t := table.Table{
		Caption: "Relative L2 error on the test split. " + r.Label(),
		Header:  []string{"", "one step", "rollout", "µs a step", "configurations", "chosen"},
	}
	cost := func(d time.Duration) string {
		if d == 0 {
			return ""
		}
		return fmt.Sprintf("%.1f", 1e6*d.Seconds())
	}
	for _, arm := range r.Arms {
		var chosen []string
		for _, c := range arm.Configs {
			if n := len(slices.DeleteFunc(slices.Clone(arm.Runs), func(run Run) bool { return run.Config != c || math.IsInf(run.OneStep, 1) || run.Failures != nil })); n > 0 {
				chosen = append(chosen, fmt.Sprintf("%s (×%d)", c, n))
			}
		}
		scores := []string{arm.Name, FormatError(arm.OneStep()), FormatError(arm.Rollout()), cost(arm.Cost())}
		if arm.Failures() != nil {
			scores = []string{arm.Name, string(Failed), string(Failed), ""}
		}
		t.Rows = append(t.Rows, append(scores, fmt.Sprint(len(arm.Configs)), strings.Join(chosen, ", ")))
	}
	for _, ref := range r.References {
		t.Rows = append(t.Rows, []string{ref.Name, FormatError(ref.OneStep), FormatError(ref.Rollout), cost(ref.Cost), "", ""})
	}
	return t
}

// Figure draws each arm's errors, seed by seed, beside the ratios and their intervals.
func (r Result) Figure() figure.Figure {
	var errors []figure.Dot
	for _, arm := range r.Arms {
		errors = append(errors, figure.Dot{Name: arm.Name, ColourOf: arm.Name, Value: arm.OneStep(), Samples: arm.Errors()})
	}
	panels := []figure.Figure{figure.Dots(figure.Axes{Title: "Test error", X: "one-step relative L2 error", LogX: true}, errors...)}
	subjects, others := r.sides()
	for _, subject := range subjects {
		var ratios []figure.Dot
		for _, name := range others {
			ratios = append(ratios, figure.Dot{Name: name, Interval: r.RatioTo(name, subject)})
		}
		if ratios != nil {
			axes := figure.Axes{Title: "Advantage of " + subject, X: fmt.Sprintf("error ÷ the %s arm's error", subject), LogX: true, Parity: true}
			panels = append(panels, figure.Dots(axes, ratios...))
		}
	}
	return figure.Grid(min(len(panels), 2), panels...).Captioned(r.Label() + " Small dots are seeds. Bars are 95% paired t intervals, which cover the randomness of training and not that of the data.")
}

func (r Result) footnotes() Text {
	return Text(strings.Join(slices.Concat(r.Notes, []string{r.Count.String()}), "\n"))
}

// Parts returns what a notebook shows.
func (r Result) Parts() []fmt.Stringer {
	return []fmt.Stringer{Text(r.Summary()), r.Figure(), r.Table(), r.footnotes()}
}

func (r Result) String() string {
	return fmt.Sprintf("%s\n\n%s\n\n%s", r.Summary(), strings.TrimRight(r.Table().String(), "\n"), r.footnotes())
}
