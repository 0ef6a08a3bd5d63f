package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/table"
)

var headlines = map[Verdict]string{
	Valid:         "the data obeys the equation on this grid and at this step",
	UnderResolved: "the grid misses energy that the equation needs",
	CoarseStep:    "the equation fits, but the snapshots are too far apart for Crank–Nicolson",
	Mismatch:      "the data does not obey this equation",
}

// Summary gives the verdict and its reasons in plain words. Each sentence has a line.
func (f Findings) Summary() string {
	lines := []string{fmt.Sprintf("The audit's verdict is %s: %s.", f.Verdict, headlines[f.Verdict])}
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if math.IsNaN(f.SolverResidual) {
		say("The Crank–Nicolson residual is %.2g of u_t, and up to %g is valid.", f.Residual, Tolerance)
	} else {
		say("The Crank–Nicolson residual is %.2g of u_t and the solver-consistent one %.2g; up to %g is valid.", f.Residual, f.SolverResidual, Tolerance)
	}
	if f.SolverFailure != nil {
		say("The equation's solver could not be tried, since %v. If the equation is sound but very stiff, the step may be to blame: pdekit solve will tell.", f.SolverFailure)
	}
	if f.Obstacles && f.Verdict != Valid {
		say("The data has obstacles, and both residuals assume that there are none. Their edges alone can cause this verdict, whatever the grid and the coefficients.")
		return strings.Join(lines, "\n")
	}
	if f.Outlier != nil && f.Verdict != Valid {
		say("Most of the residual is in one place: trajectory %d, at its worst after t = %.6g. Check the data there first.", f.Outlier.Trajectory, f.Outlier.Time)
	}
	switch f.Verdict {
	case Valid:
		if f.NeedsSolver() {
			say("Training is in float32, whose rounding the equation's derivatives raise to %.2g of u_t, so train with the solver-consistent residual.", f.Rounding)
		}
		say("A linear model would miss ρ_nr = %.2g of each step.", f.NonRedundancy)
	case CoarseStep:
		if f.stiffNoise() {
			say("Most of it is noise or rounding in waves far quicker than one step, which the equation's derivatives amplify.")
		}
		say("Use the solver-consistent residual.")
	case UnderResolved:
		say("The closure term is about %.2g of u_t. Use data on a finer grid.", f.Closure)
		if f.SolverResidual <= Tolerance {
			say("The solver follows the data all the same, so the data seems to come from a solver that dropped the same waves.")
		}
	case Mismatch:
		lines = append(lines, f.explainMismatch()...)
	}
	return strings.Join(lines, "\n")
}

// stiffNoise reports whether most of the Crank–Nicolson residual lies in waves that hold only noise.
func (f Findings) stiffNoise() bool {
	noisy := 0.0
	for i, shell := range f.spectra.shells {
		if f.spectra.state[i] <= 4*f.Noise*f.Noise {
			noisy += shell.white * f.spectra.residual[i]
		}
	}
	return noisy > f.spectra.level(f.spectra.residual, -1, 1)/2
}

func (f Findings) explainMismatch() (lines []string) {
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	var values []string
	for _, c := range f.Coefficients {
		values = append(values, fmt.Sprintf("%s = %.4g (given %.4g)", c.Name, c.Fitted, c.Given))
	}
	if values != nil {
		say("Least squares finds %s, which takes the misfit from %.2g to %.2g.", strings.Join(values, ", "), f.Misfit, f.FittedMisfit)
	}
	say("The noise level is at most about %.2g, which is %.2g of u_t.", f.Noise, f.NoiseShare)
	switch {
	case f.NoiseShare > f.leastResidual()/2:
		say("Noise of that size explains most of the residual, so the equation may be right and any fitted value is rough: smooth the data, or take snapshots further apart.")
	case (slices.ContainsFunc(f.Coefficients, Coefficient.Off) || f.Misfit > Tolerance) && f.FittedMisfit <= max(Tolerance, f.NoiseShare):
		say("Audit again with the fitted values, and check the period and the time step, which scale them.")
	case values == nil:
		say("Give the equation's coefficients names to have them fitted, and check its terms, the period and the time step.")
	default:
		say("No values of the coefficients explain the data: look for a missing term, for noise that is smooth in space, or for the error of the scheme that made it, such as finite differences on this grid.")
	}
	return lines
}

// Table lists what was measured.
func (f Findings) Table() table.Table {
	t := table.Table{
		Caption: fmt.Sprintf("%v, on %d of %d pairs of snapshots.", f.Equation, f.Pairs, f.AllPairs),
		Header:  []string{"", "value", ""},
	}
	for _, share := range f.shares() {
		t.Rows = append(t.Rows, []string{share.Name, fmt.Sprintf("%.2g", share.Value), "of u_t"})
	}
	t.Rows = append(t.Rows, []string{"ρ_nr", fmt.Sprintf("%.2g", f.NonRedundancy), "of each step is beyond a linear model"})
	for _, c := range f.Coefficients {
		t.Rows = append(t.Rows, []string{c.Name, fmt.Sprintf("%.4g", c.Fitted), fmt.Sprintf("fitted; given %.4g", c.Given)})
	}
	return t
}

const (
	crankNicolsonName = "Crank–Nicolson residual"
	solverName        = "solver-consistent residual"
)

// shares returns the shares of u_t that were measured.
func (f Findings) shares() []figure.Dot {
	dot := func(name string, share float64) figure.Dot {
		return figure.Dot{Name: name, Value: share}
	}
	dots := []figure.Dot{dot(crankNicolsonName, f.Residual), dot(solverName, f.SolverResidual), dot("closure term", f.Closure), dot("noise, at most", f.NoiseShare)}
	return slices.DeleteFunc(dots, func(d figure.Dot) bool { return math.IsNaN(d.Value) })
}

// Figure draws why: how u's energy falls toward the grid's edge, and in which waves the residuals lie beside u_t.
func (f Findings) Figure() figure.Figure {
	s := f.spectra
	curve := func(name, colour string, energies []float64) figure.Series {
		series := figure.Series{Name: name, ColourOf: colour}
		for i, energy := range energies {
			if i > 0 && energy > 0 {
				series.X, series.Y = append(series.X, s.shells[i].top), append(series.Y, math.Sqrt(energy))
			}
		}
		return series
	}
	noise := curve("noise, at most", "generic", slices.Repeat([]float64{f.Noise * f.Noise}, len(s.shells)))
	noise.Dashed = true
	curves := []figure.Series{curve("u_t", "truth", s.rate), curve("Crank–Nicolson", "physics", s.residual)}
	if s.solver != nil {
		curves = append(curves, curve("solver-consistent", "solver-consistent", s.solver))
	}
	if s.fitted != nil {
		curves = append(curves, curve("fitted", "heat", s.fitted))
	}
	axes := func(title string) figure.Axes {
		return figure.Axes{Title: title, X: "wavenumber ÷ the grid's highest", Y: "amplitude", LogY: true}
	}
	return figure.Row(
		figure.Lines(axes("Does the grid hold u?"), curve("u", "truth", s.state), noise),
		figure.Lines(axes("Are the residuals far below u_t?"), curves...),
	).Captioned(fmt.Sprintf("Verdict: %s. Amplitudes are scaled so that white noise is flat, at its deviation.", f.Verdict))
}

// Parts returns what a notebook shows.
func (f Findings) Parts() []fmt.Stringer {
	return []fmt.Stringer{table.Text(f.Summary()), f.Figure(), f.Table()}
}

func (f Findings) String() string { return fmt.Sprintf("%s\n\n%s", f.Summary(), f.Table()) }
