package paper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Validity sets the solver-consistent residual against Crank–Nicolson and the rescaled control, on sparse and on noisy
// labels, as the time between snapshots grows and as the grid coarsens.
type Validity struct {
	Setup
	// Density is that of the sparse labels, and Noise the deviation of the error in the noisy ones, which are dense.
	Density, Noise float64
	// Intervals are the values of Δt, on a grid of 64 points.
	Intervals []float64
	// Fine makes the data that is truncated to the Grids.
	Fine  Fine
	Grids []int
}

// SolverArm is the name of the arm with the solver-consistent residual. The physics arm has Crank–Nicolson's.
const SolverArm = "solver-consistent"

// The series of its conditions.
const (
	LongStepSeries   = "long step"
	CoarseGridSeries = "coarse grid"
)

// ValidityArms names its arms.
var ValidityArms = []string{study.PhysicsArm, SolverArm, study.RescaledArm}

// ValidityAt returns the experiment at a scale.
func ValidityAt(s study.Scale) Validity {
	intervals, grids := []float64{0.005, 0.05, 0.2, 0.5}, []int{16, 32, 64, 128}
	v := Validity{
		Setup: setupAt(s, datasets.Burgers), Density: 0.06, Noise: 0.01, Fine: FineAt(s),
		Intervals: study.Pick(s, intervals[1:3], intervals, intervals), Grids: study.Pick(s, grids[:2], []int{16, 32, 128}, grids),
	}
	if s == study.Paper {
		v.Families = []datasets.Family{datasets.Burgers, datasets.KdV}
	}
	return v
}

// String says what the scale is and how the settings differ from those of paper scale.
func (v Validity) String() string {
	full := ValidityAt(study.Paper)
	return v.label(full.Setup, append(v.Fine.cuts(), cutList("Δt", v.Intervals, full.Intervals), cutList("grids", v.Grids, full.Grids),
		cut("density", v.Density, full.Density), cut("noise", v.Noise, full.Noise))...)
}

// LongStep returns as many pairs as the fine data has, each one step of dt from an initial field of its own.
// The inputs are then the same for every dt, and only the step changes.
func (v Validity) LongStep(ctx context.Context, family datasets.Family, dt float64) (datasets.Splits, error) {
	recipe := family.HeadlineRecipe()
	pairs := v.Fine.Trajectories * (recipe.Snapshots - 1)
	recipe.Train, recipe.Validation, recipe.Test, recipe.Snapshots, recipe.Dt = pairs, pairs/8, pairs/8, 2, dt
	return datasets.Generate(ctx, family.Equation(), recipe)
}

// ValidityResult holds the conditions.
type ValidityResult struct {
	Validity Validity
	Findings
}

// Run trains whatever the store lacks.
func (v Validity) Run(ctx context.Context) (ValidityResult, error) {
	v.Families = distinct(v.Families)
	intervals, intervalsErr := rising("intervals", v.Intervals)
	_, labelsErr := rising("density and noise", []float64{v.Density, v.Noise})
	grids, err := rising("grids", v.Grids)
	if err = cmp.Or(err, intervalsErr, labelsErr, v.check(ValidityArms...), v.Fine.check(grids)); err != nil {
		return ValidityResult{}, err
	}
	var trials trials
	for _, family := range v.Families {
		add := func(series string, data datasets.Splits) {
			eq := family.Equation()
			sparse := v.question(data, v.Density, study.Residual(eq), study.SolverResidual(eq).Named(SolverArm), study.Rescaled())
			noisy := sparse
			noisy.Training.Density, noisy.Training.LabelNoise = 1, v.Noise
			trials.add(Condition{Family: family, Series: series}, sparse)
			trials.add(Condition{Family: family, Series: series}, noisy)
		}
		for _, dt := range intervals {
			data, err := v.LongStep(ctx, family, dt)
			if err != nil {
				return ValidityResult{}, err
			}
			add(LongStepSeries, data)
		}
		fine, err := v.Fine.Generate(ctx, family)
		if err != nil {
			return ValidityResult{}, err
		}
		for _, points := range grids {
			add(CoarseGridSeries, Truncate(fine, points))
		}
	}
	findings, err := trials.answer(ctx, v.String())
	return ValidityResult{v, findings}, err
}

func (c Condition) labels() string {
	return either(c.Noise > 0, fmt.Sprint("noise ", c.Noise), fmt.Sprint("ρ = ", c.Density))
}

// sweeps returns the conditions of a series, as one list for each family and kind of label.
func (r ValidityResult) sweeps(series string) [][]Condition {
	var sweeps [][]Condition
	for _, family := range r.families() {
		for _, noisy := range []bool{false, true} {
			sweeps = append(sweeps, r.Where(func(c Condition) bool {
				return c.Family.Name == family.Name && c.Series == series && c.Noise > 0 == noisy
			}))
		}
	}
	return sweeps
}

// Figure draws the three arms' errors along one of the two series.
func (r ValidityResult) Figure(series string) figure.Figure {
	along := map[string]axis{LongStepSeries: byDt, CoarseGridSeries: byPoints}[series]
	var panels []figure.Figure
	for _, sweep := range r.sweeps(series) {
		if len(sweep) > 0 {
			panels = append(panels, along.errorsPanel(sweep[0].Family.Title+", "+sweep[0].labels(), sweep))
		}
	}
	return figure.Grid(2, panels...).SharedRange().Captioned("The physics arm has the Crank–Nicolson residual. " + barsCaption + r.Settings)
}

// overSolver is an arm's error over the solver-consistent arm's.
func (c Condition) overSolver(arm string) stats.Interval {
	return study.Ratio(c.Arm(arm).Errors(), c.Arm(SolverArm).Errors())
}

// Table lists the errors, and the other arms' over the solver-consistent one's.
func (r ValidityResult) Table() table.Table {
	t := table.Table{
		Caption: "One-step test errors, and their ratios with 95% paired t intervals. " + r.Settings,
		Header:  slices.Concat([]string{"family", "labels", "Δt", "N"}, ValidityArms, []string{"physics ÷ solver", "rescaled ÷ solver"}),
	}
	for _, c := range slices.Concat(slices.Concat(r.sweeps(LongStepSeries), r.sweeps(CoarseGridSeries))...) {
		t.Rows = append(t.Rows, slices.Concat([]string{c.Family.Title, c.labels(), format("%.4g", c.Dt), fmt.Sprint(c.Points)}, c.errorCells(ValidityArms...),
			[]string{formatRatio(c.overSolver(study.PhysicsArm)), formatRatio(c.overSolver(study.RescaledArm))}))
	}
	return t
}

// Summary says how the solver-consistent residual does at the longest step and on the coarsest grid.
func (r ValidityResult) Summary() string {
	var lines []string
	say := func(c Condition, where string) {
		against := func(arm string) string { return side(c.overSolver(arm), "beats", "loses to", "is not told apart from") }
		lines = append(lines, fmt.Sprintf("%s, %s, %s: the solver-consistent residual %s Crank–Nicolson, and %s the control that has no equation.",
			c.Family, c.labels(), where, against(study.PhysicsArm), against(study.RescaledArm)))
	}
	if len(r.Conditions[0].Arms) < len(ValidityArms) || r.Validity.Seeds < 2 {
		return "There is no verdict, because one needs all three arms and two seeds."
	}
	for _, sweep := range r.sweeps(LongStepSeries) {
		say(sweep[len(sweep)-1], format("at Δt = %.4g", sweep[len(sweep)-1].Dt))
	}
	for _, sweep := range r.sweeps(CoarseGridSeries) {
		say(sweep[0], fmt.Sprintf("on %d points", sweep[0].Points))
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r ValidityResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure(LongStepSeries), r.Figure(CoarseGridSeries), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r ValidityResult) String() string { return asText(r.Parts()) }
