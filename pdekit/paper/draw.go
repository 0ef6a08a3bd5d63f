package paper

import (
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

var nan = math.NaN()

// axis is what an experiment varies, with its name in a table and in a figure.
type axis struct {
	short, long string
	of          func(Condition) float64
}

var (
	byDensity      = axis{"ρ", "share of points observed, ρ", func(c Condition) float64 { return c.Density }}
	byWidth        = axis{"width", "width of the FNO", func(c Condition) float64 { return float64(c.Width) }}
	byPoints       = axis{"N", "grid points, N", func(c Condition) float64 { return float64(c.Points) }}
	byDt           = axis{"Δt", "time between snapshots, Δt", func(c Condition) float64 { return c.Dt }}
	byTrajectories = axis{"trajectories", "training trajectories", func(c Condition) float64 { return float64(c.Trajectories) }}
)

// cells starts a row with the condition's family and its place on the axis.
func (a axis) cells(c Condition, rest ...string) []string {
	return append([]string{c.Family.Title, fmt.Sprintf("%.4g", a.of(c))}, rest...)
}

// series draws an estimate for each condition, with bars if all of them have an interval.
func (a axis) series(name string, conditions []Condition, estimate func(Condition) stats.Interval) figure.Series {
	var x []float64
	var y []stats.Interval
	for _, c := range conditions {
		x, y = append(x, a.of(c)), append(y, estimate(c))
	}
	return withBars(name, x, y)
}

func withBars(name string, x []float64, y []stats.Interval) figure.Series {
	s := figure.Series{Name: name, X: x, Markers: true}
	for _, i := range y {
		s.Y, s.Low, s.High = append(s.Y, i.Value), append(s.Low, i.Low), append(s.High, i.High)
	}
	if slices.ContainsFunc(s.Low, math.IsNaN) {
		s.Low, s.High = nil, nil
	}
	return s
}

// typical is the geometric mean of the seeds' errors, with its t interval.
func typical(errors []float64) stats.Interval {
	return study.Ratio(errors, slices.Repeat([]float64{1}, len(errors)))
}

// errorsPanel draws each arm's one-step error along the axis.
func (a axis) errorsPanel(title string, conditions []Condition, more ...figure.Series) figure.Figure {
	var series []figure.Series
	for _, arm := range conditions[0].Arms {
		series = append(series, a.series(arm.Name, conditions, func(c Condition) stats.Interval { return typical(c.Arm(arm.Name).Errors()) }))
	}
	return figure.Lines(figure.Axes{Title: title, X: a.long, Y: "one-step test error", LogX: true, LogY: true}, append(series, more...)...)
}

const barsCaption = "Bars are 95% t intervals over the seeds. "

// errorsFigure has an errorsPanel for each family.
func (f Findings) errorsFigure(a axis) figure.Figure {
	var panels []figure.Figure
	for _, family := range f.families() {
		panels = append(panels, a.errorsPanel(family.Title, f.Of(family)))
	}
	return figure.Grid(min(len(panels), 3), panels...).Captioned(barsCaption + f.Settings)
}

// advantages has a panel for each baseline, of its error over the physics arm's. What the paper reports against its
// generic arm is dashed.
func (f Findings) advantages(a axis, reported func(datasets.Family) (x, y []float64)) figure.Figure {
	var panels []figure.Figure
	for _, arm := range f.Conditions[0].Baselines() {
		var ours, theirs []figure.Series
		for _, family := range f.families() {
			ours = append(ours, a.series(family.Title, f.Of(family), func(c Condition) stats.Interval { return c.Ratio(arm) }))
			if x, y := reported(family); arm == study.GenericArm && x != nil {
				theirs = append(theirs, figure.Series{ColourOf: family.Title, X: x, Y: y, Dashed: true, Markers: true})
			}
		}
		if theirs != nil {
			theirs = append(theirs, figure.Series{Name: "the paper's", ColourOf: "truth", Dashed: true, Markers: true})
		}
		axes := figure.Axes{Title: "Against the " + arm + " arm", X: a.long, Y: arm + " error ÷ physics error", LogX: true, LogY: true, Parity: true}
		panels = append(panels, figure.Lines(axes, append(ours, theirs...)...))
	}
	return figure.Row(panels...).SharedRange().Captioned("Above the parity line the residual wins. Bars are 95% paired t intervals. " + f.Settings)
}

// withAdvantages puts a figure of ratios before the other parts, if there are arms to divide.
func (f Findings) withAdvantages(draw func() figure.Figure, rest ...fmt.Stringer) []fmt.Stringer {
	if f.Conditions[0].Baselines() == nil {
		return rest
	}
	return append([]fmt.Stringer{draw()}, rest...)
}

// verdicts lists the errors of the three standard arms, their ratios and the verdict.
func (f Findings) verdicts(a axis) table.Table {
	t := table.Table{
		Caption: "One-step test errors. A ratio is the geometric mean over seeds, with its 95% paired t interval. " + f.Settings,
		Header:  []string{"family", a.short, "physics", "generic", "rescaled", "generic ÷ physics", "rescaled ÷ physics", "diverged runs", "verdict"},
	}
	for _, c := range f.Conditions {
		t.Rows = append(t.Rows, slices.Concat(a.cells(c, c.errorCells(study.StandardArms...)...),
			[]string{formatRatio(c.Ratio(study.GenericArm)), formatRatio(c.Ratio(study.RescaledArm)), c.divergedCell(), string(c.Verdict())}))
	}
	return t
}

func (c Condition) errorCells(arms ...string) []string {
	var cells []string
	for _, arm := range arms {
		cells = append(cells, study.FormatError(c.Arm(arm).OneStep()))
	}
	return cells
}

func (c Condition) divergedCell() string {
	diverged := 0
	for _, arm := range c.Arms {
		diverged += arm.Diverged()
	}
	return fmt.Sprint(diverged)
}

// format writes a number, or a dash for NaN. One that rounds to zero has no minus sign.
func format(verb string, v float64) string {
	if math.IsNaN(v) {
		return "–"
	}
	if fmt.Sprintf(verb, math.Abs(v)) == fmt.Sprintf(verb, 0.0) {
		v = 0
	}
	return fmt.Sprintf(verb, v)
}

func formatRatio(ratio stats.Interval) string {
	verb := "%.2f"
	if 0 < ratio.Value && ratio.Value < 0.1 {
		verb = "%#.2g"
	}
	return formatInterval(verb, ratio)
}

// formatInterval writes an estimate, with its interval if it has one.
func formatInterval(verb string, i stats.Interval) string {
	if math.IsNaN(i.Low) {
		return format(verb, i.Value)
	}
	return fmt.Sprintf("%s [%s, %s]", format(verb, i.Value), format(verb, i.Low), format(verb, i.High))
}

// side says where a ratio's interval lies, in the caller's words for above, below and across 1.
func side(ratio stats.Interval, above, below, across string) string {
	switch {
	case study.Wins(ratio):
		return above
	case study.Loses(ratio):
		return below
	}
	return across
}

// reported looks up one of the paper's figures, which is NaN if it gives none.
func reported[K comparable](figures map[K]float64, key K) float64 {
	if v, ok := figures[key]; ok {
		return v
	}
	return nan
}

// curves returns a series of one quantity for each family that has it.
func (f Findings) curves(families []datasets.Family, quantity string) []figure.Series {
	var series []figure.Series
	for _, family := range families {
		if at, values := f.Curve(family, quantity); at != nil {
			series = append(series, figure.Series{Name: family.Title, X: at, Y: values, Markers: len(at) < 12})
		}
	}
	return series
}

// powerLaw is a dashed guide of the given exponent, along the x of a series and below its last point.
func powerLaw(along figure.Series, exponent float64) figure.Series {
	guide, last := figure.Series{Name: fmt.Sprint("slope ", exponent), ColourOf: "truth", X: along.X, Dashed: true}, len(along.X)-1
	for _, x := range along.X {
		guide.Y = append(guide.Y, along.Y[last]/4*math.Pow(x/along.X[last], exponent))
	}
	return guide
}
