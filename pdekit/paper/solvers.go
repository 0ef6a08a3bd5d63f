package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Solvers checks the solver of Appendix A on each family: its order in time, and what the equation conserves.
type Solvers struct {
	Scale    study.Scale
	Families []datasets.Family
	Points   int
	// Until is the last time of the gallery and of the conserved quantities.
	Until float64
	// Steps are those at which the error at t = 1/2 is measured, on 64 points, against a step 8 times shorter than any.
	Steps []float64
}

// The quantities that it measures.
const (
	// SolverError is the relative L2 error at each step.
	SolverError = "solver error"
	// Mass is ⟨u⟩ at each time, and Energy is ⟨u²⟩/2.
	Mass   = "mass"
	Energy = "energy"
	// Functional is KdV's Hamiltonian ⟨δ·u_x²/2 − u³/6⟩, or Allen–Cahn's free energy ⟨ε·u_x²/2 − u²/2 + u⁴/4⟩.
	Functional = "functional"
)

// SolversAt returns the experiment at a scale. Only smoke scale cuts anything.
func SolversAt(s study.Scale) Solvers {
	return Solvers{s, slices.Clone(datasets.Families), study.Pick(s, 256, 512, 512), study.Pick(s, 0.5, 4, 4), []float64{1. / 16, 1. / 32, 1. / 64, 1. / 128, 1. / 256}}
}

// String says what the scale is and how the settings differ from those of paper scale.
func (s Solvers) String() string {
	full := SolversAt(study.Paper)
	return label(s.Scale, cutFamilies(s.Families, full.Families), cutList("steps", s.Steps, full.Steps), cut("points", s.Points, full.Points), cut("last time", s.Until, full.Until))
}

// SolversResult holds the measures, and one trajectory of each family.
type SolversResult struct {
	Solvers      Solvers
	Trajectories []field.Trajectories
	Findings
}

// Run solves each family from the first of the headline's training fields.
func (s Solvers) Run(ctx context.Context) (SolversResult, error) {
	s.Families = distinct(s.Families)
	steps, err := rising("steps", s.Steps)
	if err != nil || len(steps) < 2 || len(s.Families) == 0 {
		return SolversResult{}, cmp.Or(err, errors.New("an order needs a family and two steps: start from paper.SolversAt"))
	}
	r := SolversResult{Solvers: s, Settings: s.String()}
	for _, family := range s.Families {
		recipe := family.HeadlineRecipe()
		run := func(points int, step float64, times ...float64) (solve.Solution, error) {
			start := solve.RandomFields(field.Circle(points), 1, recipe.Modes, recipe.Amplitude, recipe.Seeds[0])
			return solve.Run(ctx, family.Equation(), start, times, solve.Options{Step: step})
		}
		exact, exactErr := run(64, steps[0]/8, 0, 0.5)
		long, err := run(s.Points, 0, floats.Span(make([]float64, 101), 0, s.Until)...)
		if err = cmp.Or(exactErr, err); err != nil {
			return r, err
		}
		for i := 0; i < len(steps) && !Linear(family); i++ {
			rough, err := run(64, steps[i], 0, 0.5)
			if err != nil {
				return r, err
			}
			r.measure(family, SolverError, steps[i], field.Distance(rough.At(0, 1), exact.At(0, 1)))
		}
		r.Trajectories = append(r.Trajectories, long.Trajectories)
		r.invariants(family, long.Trajectories)
	}
	return r, nil
}

func (r *SolversResult) invariants(family datasets.Family, t field.Trajectories) {
	for i, time := range t.Times {
		u := t.At(0, i)
		square, slope := u.Mul(u), math.Pow(u.Derivative(1).Norm(), 2)
		r.measure(family, Mass, time, u.Mean())
		r.measure(family, Energy, time, square.Mean()/2)
		switch family.Name {
		case datasets.KdV.Name:
			r.measure(family, Functional, time, family.Coefficient("delta")*slope/2-square.Mul(u).Mean()/6)
		case datasets.AllenCahn.Name:
			r.measure(family, Functional, time, family.Coefficient("eps")*slope/2-square.Mean()/2+square.Mul(square).Mean()/4)
		}
	}
}

// Order returns the exponent of a nonlinear family's error against the step, where the error is above rounding's 1e-13.
func (r SolversResult) Order(family datasets.Family) float64 {
	steps, errors := r.Curve(family, SolverError)
	rounding := floats.Count(func(e float64) bool { return e < 1e-13 }, errors)
	return stats.Exponent(steps[rounding:], errors[rounding:])
}

// Gallery draws each family's trajectory.
func (r SolversResult) Gallery() figure.Figure {
	var pictures []figure.Figure
	for i, family := range r.Solvers.Families {
		pictures = append(pictures, figure.SpaceTime(family.Title, r.Trajectories[i], 0))
	}
	return figure.Grid(min(len(pictures), 3), pictures...).Captioned("One initial shape under each equation, with the headline's coefficients and amplitudes. " + r.Settings)
}

// Figure draws the error against the step, and the energy against time.
func (r SolversResult) Figure() figure.Figure {
	panels := []figure.Figure{figure.Lines(figure.Axes{Title: "Energy", X: "t", Y: "mean of u²/2"}, r.curves(r.Solvers.Families, Energy)...)}
	if errors := r.curves(r.Solvers.Families, SolverError); errors != nil {
		axes := figure.Axes{Title: "Order", X: "step h", Y: "relative L2 error at t = 1/2", LogX: true, LogY: true}
		panels = slices.Insert(panels, 0, figure.Lines(axes, append(errors, powerLaw(errors[0], 4))...))
	}
	return figure.Row(panels...).Captioned("A linear equation is solved in one exact step, so it has no order. " + r.Settings)
}

// Behaviour says what a quantity did over the run, and returns its largest distance from its first value.
func (r SolversResult) Behaviour(family datasets.Family, quantity string) (string, float64) {
	_, values := r.Curve(family, quantity)
	if values == nil {
		return "", nan
	}
	drift := max(slices.Max(values)-values[0], values[0]-slices.Min(values))
	switch {
	case drift < 1e-8:
		return "conserved", drift
	case slices.IsSortedFunc(values, func(a, b float64) int { return cmp.Compare(b, a) }):
		return "only falls", drift
	}
	return "changes", drift
}

// Table lists the orders, and what happened to each quantity.
func (r SolversResult) Table() table.Table {
	t := table.Table{
		Caption: "In brackets is the largest change from the start. Under 1e-8 counts as conserved. " + r.Settings,
		Header:  []string{"family", "order", "mass", "energy", "Hamiltonian or free energy"},
	}
	for _, family := range r.Solvers.Families {
		row := []string{family.Title, either(Linear(family), "exact", format("%.2f", r.Order(family)))}
		for _, quantity := range []string{Mass, Energy, Functional} {
			word, drift := r.Behaviour(family, quantity)
			row = append(row, either(word == "", "", fmt.Sprintf("%s (%.0e)", word, drift)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Summary says which families show fourth order.
func (r SolversResult) Summary() string {
	var lines []string
	for _, family := range r.Solvers.Families {
		if !Linear(family) {
			lines = append(lines, fmt.Sprintf("%s: the measured order %s within 0.2 of four.", family, either(math.Abs(r.Order(family)-4) <= 0.2, "is", "is not")))
		}
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r SolversResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Gallery(), r.Figure(), r.Table(), study.Text(r.Summary())}
}

func (r SolversResult) String() string { return asText(r.Parts()) }
