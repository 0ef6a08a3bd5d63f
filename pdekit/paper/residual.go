package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/table"
)

// Residual measures the Crank–Nicolson residual itself: its order in Δt, its floor on the true data (Appendix B),
// and what it adds to the time of an update (Appendix C).
type Residual struct {
	Scale    study.Scale
	Families []datasets.Family
	// Intervals are the values of Δt for the order.
	Intervals []float64
	// Width is that of the FNO that is timed, and Rounds how often. The quickest window of updates counts.
	Width, Rounds int
}

// The quantities that it measures, beside [TrueResidual] at each Δt. A floor is a mean square on the headline's training pairs.
const (
	// Floor32 is the loss that training computes, in float32.
	Floor32 = "floor in float32"
	// Floor64 is the same formula in float64.
	Floor64 = "floor in float64"
	// FloorDealiased has the nonlinear term cut off by the 2/3 rule, as the solver has.
	FloorDealiased = "floor dealiased"
	// DataMilliseconds and PhysicsMilliseconds time one update of one run, without and with the residual.
	DataMilliseconds    = "ms an update with data alone"
	PhysicsMilliseconds = "ms an update with the residual"
)

// The paper's floors, which it calls root mean squares, and the ranges of its overheads on a GPU.
var (
	paperFloors    = map[string]float64{"heat": 1.5e-11, "advdiff": 4.8e-10, "burgers": 9.8e-6, "kdv": 4.7e-6, "allencahn": 1.4e-11}
	paperOverheads = map[string]Stated{
		"heat": saysBetween(11, 12), "allencahn": saysBetween(11, 12), "advdiff": saysBetween(20, 23), "burgers": saysBetween(20, 23), "kdv": saysBetween(20, 23),
	}
)

// ResidualAt returns the experiment at a scale. Only smoke scale cuts anything.
func ResidualAt(s study.Scale) Residual {
	families := slices.Clone(datasets.Families)
	return Residual{s, study.Pick(s, families[2:3], families, families), []float64{0.00125, 0.0025, 0.005, 0.01, 0.02}, study.Pick(s, 4, 32, 32), study.Pick(s, 1, 4, 4)}
}

// String says what the scale is and how the settings differ from the paper's.
func (r Residual) String() string {
	full := ResidualAt(study.Paper)
	return label(r.Scale, cutFamilies(r.Families, full.Families), cutList("Δt", r.Intervals, full.Intervals), cut("width", r.Width, full.Width))
}

// ResidualResult holds the measures.
type ResidualResult struct {
	Residual Residual
	Findings
}

// Run takes the measures. It keeps nothing in the store, since times belong to the moment.
func (r Residual) Run(ctx context.Context) (ResidualResult, error) {
	r.Families = distinct(r.Families)
	intervals, err := rising("intervals", r.Intervals)
	if len(intervals) == 1 {
		err = errors.New("an order needs at least two values of Δt, such as 0.005 and 0.01")
	}
	if len(r.Families) == 0 || r.Width < 1 || r.Rounds < 1 {
		err = errors.New("the experiment needs a family, a width and a round: start from paper.ResidualAt")
	}
	b, backendErr := backend.Default()
	if err = cmp.Or(err, backendErr); err != nil {
		return ResidualResult{}, err
	}
	result := ResidualResult{r, Findings{Settings: r.String()}}
	for _, family := range r.Families {
		data, err := family.Headline(ctx)
		if err != nil {
			return result, err
		}
		prepared, err := fit.NewData(data.Train, objective.AsGiven)
		if err != nil {
			return result, err
		}
		if err := cmp.Or(result.order(ctx, family, intervals), result.floors(ctx, b, family, data.Train, prepared), result.cost(ctx, b, family, prepared)); err != nil {
			return result, err
		}
	}
	return result, nil
}

// order takes one step of each length from smooth fields, on a grid so fine that only Δt matters.
func (r *ResidualResult) order(ctx context.Context, family datasets.Family, intervals []float64) error {
	recipe := family.HeadlineRecipe()
	starts := solve.RandomFields(field.Circle(128), 8, recipe.Modes, recipe.Amplitude, recipe.Seeds[0])
	for _, dt := range intervals {
		pairs, err := solve.Run(ctx, family.Equation(), starts, []float64{0, dt}, solve.Options{Step: dt / 16})
		if err != nil {
			return err
		}
		floor, err := diagnose.ResidualFloor(family.Equation(), pairs.Trajectories)
		if err != nil {
			return err
		}
		r.measure(family, TrueResidual, dt, floor.Residual)
	}
	return nil
}

func (r *ResidualResult) floors(ctx context.Context, b backend.Backend, family datasets.Family, train field.Trajectories, prepared *fit.Data) error {
	single, singleErr := prepared.PenaltyOfTruth(ctx, b, objective.CrankNicolson(family.Equation()))
	double, doubleErr := diagnose.ResidualFloor(family.Equation(), train)
	dealiased, err := dealiasedFloor(family.Equation(), train)
	r.measure(family, Floor32, 0, single)
	r.measure(family, Floor64, 0, double.Residual*double.Residual)
	r.measure(family, FloorDealiased, 0, dealiased)
	return cmp.Or(singleErr, doubleErr, err)
}

// dealiasedFloor keeps the residual's bins below N/3. The solver leaves the others empty, so there the residual is just
// the nonlinear term that it dropped.
func dealiasedFloor(eq equation.Equation, t field.Trajectories) (float64, error) {
	kept := t.Grid
	if _, nonlinear := eq.Remainder(); nonlinear {
		kept.N = 2 * ((t.Grid.N + 2) / 3)
	}
	norms, err := overResiduals(eq, t, func(r, _ field.Field) float64 { return r.LowPass(kept).Norm() })
	return math.Pow(rms(norms), 2), err
}

// overResiduals returns a measure of each pair's residual and second snapshot.
func overResiduals(eq equation.Equation, t field.Trajectories, measure func(r, after field.Field) float64) ([]float64, error) {
	var values []float64
	err := diagnose.EachResidual(eq, t, func(r, _, after field.Field) { values = append(values, measure(r, after)) })
	return values, err
}

// cost trains with and without the residual in turn, so that a change in the machine's load meets both.
func (r *ResidualResult) cost(ctx context.Context, b backend.Backend, family datasets.Family, data *fit.Data) error {
	quickest := []float64{math.Inf(1), math.Inf(1)}
	for range r.Residual.Rounds {
		for i, penalty := range []objective.Loss{nil, objective.CrankNicolson(family.Equation())} {
			jobs, err := fit.Jobs(ctx, b, data, surrogate.FNO{Width: r.Residual.Width}, penalty, fit.Settings{Weight: 0.1, Updates: 4 * fit.Window})
			if err != nil {
				return err
			}
			var last time.Time // The first window, which compiles, then seems to take for ever.
			_, err = fit.Train(ctx, jobs, func(updates int) {
				quickest[i], last = min(quickest[i], 1e3*time.Since(last).Seconds()/float64(updates)), time.Now()
			})
			if err != nil {
				return err
			}
		}
	}
	r.measure(family, DataMilliseconds, 0, quickest[0])
	r.measure(family, PhysicsMilliseconds, 0, quickest[1])
	return nil
}

// Order returns the exponent of a family's true residual against Δt.
func (r ResidualResult) Order(family datasets.Family) float64 {
	return stats.Exponent(r.Curve(family, TrueResidual))
}

// Figure draws the true residual against Δt.
func (r ResidualResult) Figure() figure.Figure {
	series := r.curves(r.Residual.Families, TrueResidual)
	return figure.Lines(figure.Axes{X: byDt.long, Y: "RMS residual of a true pair", LogX: true, LogY: true}, append(series, powerLaw(series[0], 2))...).
		Captioned("One step from eight initial fields, on 128 points. " + r.Settings)
}

// Floors sets the floors beside the paper's.
func (r ResidualResult) Floors() table.Table {
	t := table.Table{
		Caption: "The true data's residual on the headline's training pairs. The paper calls its figures root mean squares. " + r.Settings,
		Header:  []string{"family", "order in Δt", "mean square: float32", "float64", "float64, dealiased", "RMS: float32", "paper's"},
	}
	for _, family := range r.Residual.Families {
		t.Rows = append(t.Rows, []string{family.Title, format("%.2f", r.Order(family)),
			format("%.1e", r.Value(family, Floor32)), format("%.1e", r.Value(family, Floor64)), format("%.1e", r.Value(family, FloorDealiased)),
			format("%.1e", math.Sqrt(r.Value(family, Floor32))), format("%.1e", reported(paperFloors, family.Name))})
	}
	return t
}

// Costs sets the time that the residual adds beside the paper's.
func (r ResidualResult) Costs() table.Table {
	t := table.Table{
		Caption: "Milliseconds for one update of one run, measured now: on a busy machine the difference is mostly noise. The paper's overheads are from a GPU. " + r.Settings,
		Header:  []string{"family", "data alone", "with the residual", "overhead", "paper's"},
	}
	for _, family := range r.Residual.Families {
		data, physics := r.Value(family, DataMilliseconds), r.Value(family, PhysicsMilliseconds)
		theirs, given := paperOverheads[family.Name]
		t.Rows = append(t.Rows, []string{family.Title, format("%.3f", data), format("%.3f", physics), format("%.0f%%", 100*(physics/data-1)), either(given, fmt.Sprintf("%g–%g%%", theirs.Low, theirs.High), "–")})
	}
	return t
}

// Summary names the largest of the three causes of each family's floor, and says which reading of the paper's is nearer.
func (r ResidualResult) Summary() string {
	var lines []string
	nearer, given := 0, 0
	for _, family := range r.Residual.Families {
		single, double, step := r.Value(family, Floor32), r.Value(family, Floor64), r.Value(family, FloorDealiased)
		parts := []float64{single - double, double - step, step}
		cause := []string{"float32's rounding", "the solver's 2/3 rule", "the time step"}[slices.Index(parts, slices.Max(parts))]
		lines = append(lines, fmt.Sprintf("%s: most of the floor is %s.", family, cause))
		if theirs, ok := paperFloors[family.Name]; ok {
			if given++; math.Abs(math.Log(single/theirs)) < math.Abs(math.Log(math.Sqrt(single)/theirs)) {
				nearer++
			}
		}
	}
	return strings.Join(append(lines, fmt.Sprintf("The paper's figure is nearer to our mean square than to its root for %d of %d families.", nearer, given)), "\n")
}

// Parts returns what a notebook shows.
func (r ResidualResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure(), r.Floors(), r.Costs(), study.Text(r.Summary())}
}

func (r ResidualResult) String() string { return asText(r.Parts()) }
