package study_test

import (
	"math"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Each equation goes from its text to a comparison, on a line and on a plane with unequal sizes and periods.
func TestAnyEquationGoesFromTextToAComparison(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	line := field.Grid{N: 25, Period: 20, Origin: -3}
	plane := field.Grid{N: 21, Period: 20, Origin: -3, Y: field.Axis{N: 16, Period: 15, Origin: 1}}
	for name, c := range map[string]struct {
		text, inY string
		mean      float64
	}{
		"Kuramoto–Sivashinsky": {"-u_x^2/2 - lap(u) - lap(lap(u))", " - u_y^2/2", 0},
		"Fisher–KPP":           {"nu*lap(u) + u*(1 - u)", "", 0.5},
		"Swift–Hohenberg":      {"0.3*u - (u + 2*lap(u) + lap(lap(u))) - u^3", "", 0},
		"Cahn–Hilliard":        {"lap(u^3 - u - lap(u))", "", 0.1},
		"a flux":               {"lap(u) - (u^2/2)_x", " - (u^2/2)_y", 0},
		"functions":            {"lap(u) + sin(u) - sqrt(u)*log(u)", "", 2},
		"varying and forced":   {"((1 + cos(pi*x/10)/2)*u_x)_x + sin(pi*x/10)/10", " + nu*u_yy + cos(2*pi*y/15)*u_xy/5", 0},
	} {
		for grid, text := range map[field.Grid]string{line: c.text, plane: c.text + c.inY} {
			t.Run(name+" on "+grid.Size(), func(t *testing.T) {
				eq, r := equation.MustParse("u_t = "+text), datasets.Headline
				r.Grid, r.Train, r.Validation, r.Test, r.Snapshots, r.Dt, r.Modes, r.Mean, r.Amplitude = grid, 6, 2, 2, 4, 0.05, 2, c.mean, 0.3
				if eq.Unbound() != nil {
					r.Ranges = map[string]datasets.Range{"nu": {Low: 0.5, High: 0.6}}
				}
				data := must(datasets.Generate(t.Context(), eq, r))
				// On so few points a cubic term may leave the grid, but the data is never at odds with its own equation.
				if audit := must(diagnose.Audit(t.Context(), eq, data.Train)); audit.Verdict == diagnose.Mismatch || !(audit.Residual < 0.05) {
					t.Error(audit.Summary())
				}
				// One label in ten, so that the residuals have to do the teaching.
				p := study.Protocol{Seeds: 1, Training: fit.Settings{Updates: 300, Batch: 4, Rate: 0.01, Density: 0.1}}
				result := must(p.Compare(t.Context(), data, surrogate.FNO{Width: 4, Modes: 5, Depth: 1, Positioned: eq.Positioned()}, study.Residual(eq, 1), study.SolverResidual(eq, 1).Named("solver")))
				nothing, solver := result.References[0].OneStep, result.References[2].OneStep
				for _, arm := range result.Arms {
					if !(arm.Errors()[0] < 0.4*nothing) || math.IsInf(arm.Rollout(), 0) || !(solver < 1e-5*nothing) {
						t.Errorf("%s has an error of %g, the solver %g and doing nothing %g", arm.Name, arm.Errors()[0], solver, nothing)
					}
				}
			})
		}
	}
}
