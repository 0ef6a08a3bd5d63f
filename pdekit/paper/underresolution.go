package paper

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// UnderResolution is the experiment of Figure 5: the three arms on fine data that is truncated to coarser grids.
type UnderResolution struct {
	Setup
	Fine  Fine
	Grids []int
}

// The quantities that it measures on each grid.
const (
	// TrueResidual is the root mean square of the true data's Crank–Nicolson residual.
	TrueResidual = "true residual"
	// ResidualShare is that as a share of the rate of change.
	ResidualShare = "true residual over rate"
	// TailEnergy is the share of the fine data's energy that the grid misses.
	TailEnergy = "tail energy"
)

// UnderResolutionAt returns the experiment at a scale. Heat is its control.
func UnderResolutionAt(s study.Scale) UnderResolution {
	all := []int{16, 32, 64, 128}
	u := UnderResolution{setupAt(s, datasets.Burgers, datasets.KdV, datasets.Heat), FineAt(s), study.Pick(s, all[:2], all, all)}
	if s == study.Paper {
		u.Families = []datasets.Family{datasets.Burgers, datasets.KdV, datasets.Heat}
	}
	return u
}

// String says what the scale is and how the settings differ from the paper's.
func (u UnderResolution) String() string {
	full := UnderResolutionAt(study.Paper)
	return u.label(full.Setup, append(u.Fine.cuts(), cutList("grids", u.Grids, full.Grids))...)
}

// UnderResolutionResult holds the conditions and measures, family by family from the coarsest grid.
type UnderResolutionResult struct {
	UnderResolution UnderResolution
	Findings
}

// Run trains whatever the store lacks.
func (u UnderResolution) Run(ctx context.Context) (UnderResolutionResult, error) {
	u.Families = distinct(u.Families)
	grids, err := rising("grids", u.Grids)
	if err = cmp.Or(err, u.check(study.StandardArms...), u.Fine.check(grids)); err != nil {
		return UnderResolutionResult{}, err
	}
	var trials trials
	var measured Findings
	for _, family := range u.Families {
		fine, err := u.Fine.Generate(ctx, family)
		if err != nil {
			return UnderResolutionResult{}, err
		}
		for _, points := range grids {
			data := Truncate(fine, points)
			floor, err := diagnose.ResidualFloor(family.Equation(), data.Train)
			if err != nil {
				return UnderResolutionResult{}, err
			}
			measured.measure(family, TrueResidual, float64(points), floor.Residual)
			measured.measure(family, ResidualShare, float64(points), floor.Share())
			measured.measure(family, TailEnergy, float64(points), TailShare(fine.Train, points))
			trials.add(Condition{Family: family}, u.Question(family.Equation(), data, 1))
		}
	}
	findings, err := trials.answer(ctx, u.String())
	findings.Measures = measured.Measures
	return UnderResolutionResult{u, findings}, err
}

// Figure5 draws the true data's residual against the grid, and against the energy that the grid misses.
func (r UnderResolutionResult) Figure5() figure.Figure {
	byGrid := r.curves(r.families(), TrueResidual)
	var byTail []figure.Series
	for i, family := range r.families() {
		if s := byGrid[i]; !Linear(family) {
			_, s.X = r.Curve(family, TailEnergy)
			byTail = append(byTail, s)
		}
	}
	const y = "RMS residual of the true data"
	panels := []figure.Figure{figure.Lines(figure.Axes{Title: "As the grid coarsens", X: byPoints.long, Y: y, LogX: true, LogY: true}, byGrid...)}
	if byTail != nil {
		panels = append(panels, figure.Lines(figure.Axes{Title: "Against what it misses", X: "share of the energy in the tail", Y: y, LogX: true, LogY: true}, byTail...))
	}
	return figure.Row(panels...).SharedRange().Captioned("A linear equation moves no energy into the tail, so it is not in the second panel. " + r.Settings)
}

// Advantage draws the advantage of physics against the grid.
func (r UnderResolutionResult) Advantage() figure.Figure {
	return r.advantages(byPoints, func(datasets.Family) (x, y []float64) { return nil, nil })
}

// Errors draws the errors that the ratios are made of.
func (r UnderResolutionResult) Errors() figure.Figure { return r.errorsFigure(byPoints) }

// Table lists what each grid misses beside what the residual does there.
func (r UnderResolutionResult) Table() table.Table {
	t := table.Table{
		Caption: "On its coarsest grid, which it does not name, the paper's generic ÷ physics is 0.16 to 0.17 for Burgers and KdV. " + r.Settings,
		Header:  []string{"family", "N", "tail energy", "residual ÷ rate", "generic ÷ physics", "rescaled ÷ physics", "diverged runs", "verdict"},
	}
	for _, family := range r.families() {
		_, tails := r.Curve(family, TailEnergy)
		_, shares := r.Curve(family, ResidualShare)
		for i, c := range r.Of(family) {
			t.Rows = append(t.Rows, byPoints.cells(c, format("%.1e", tails[i]), format("%.1e", shares[i]),
				formatRatio(c.Ratio(study.GenericArm)), formatRatio(c.Ratio(study.RescaledArm)), c.divergedCell(), string(c.Verdict())))
		}
	}
	return t
}

// Summary says what the residual does on each family's finest and coarsest grid.
func (r UnderResolutionResult) Summary() string {
	var lines []string
	for _, family := range r.families() {
		coarse, fine := r.Of(family)[0], r.Of(family)[len(r.Of(family))-1]
		line := fmt.Sprintf("%s: the residual %s the generic arm on %d points", family, fine.outcome(study.GenericArm), fine.Points)
		if coarse.Points != fine.Points {
			line += fmt.Sprintf(", and %s it on %d", coarse.outcome(study.GenericArm), coarse.Points)
		}
		if study.Wins(fine.Ratio(study.GenericArm)) && study.Loses(coarse.Ratio(study.GenericArm)) {
			line += ". The advantage reverses"
		}
		lines = append(lines, line+".")
	}
	return strings.Join(append(lines, r.UnderResolution.caveat(UnderResolutionAt(study.Paper).Setup)...), "\n")
}

// Parts returns what a notebook shows.
func (r UnderResolutionResult) Parts() []fmt.Stringer {
	return append([]fmt.Stringer{r.Figure5()}, r.withAdvantages(r.Advantage, r.Errors(), r.Table(), study.Text(r.Summary()), r.Count)...)
}

func (r UnderResolutionResult) String() string { return asText(r.Parts()) }
