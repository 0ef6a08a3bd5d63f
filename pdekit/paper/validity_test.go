package paper_test

import (
	"math"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/study"
)

// The results page gives this as the reason that the solver-consistent arm loses on these grids.
func TestDealiasingMakesMostOfTheSolversMissOnAGridThatNearlyHoldsTheData(t *testing.T) {
	fine := paper.FineAt(study.Paper)
	fine.Trajectories = 4
	for points, family := range map[int]datasets.Family{128: datasets.Burgers, 64: datasets.KdV} {
		truth := paper.Truncate(must(fine.Generate(t.Context(), family)), points).Train
		eq, dt := family.Equation(), family.HeadlineRecipe().Dt
		var trapezoid float64
		solver := map[bool]float64{}
		for i := range fine.Trajectories {
			before, after := truth.At(i, 0), truth.At(i, 1)
			trapezoid = math.Hypot(trapezoid, dt*must(diagnose.Residual(eq, before, after, dt)).Norm())
			for _, aliased := range []bool{false, true} {
				solved := must(solve.Run(t.Context(), eq, []field.Field{before}, []float64{0, dt}, solve.Options{Aliased: aliased, Step: dt / 10}))
				solver[aliased] = math.Hypot(solver[aliased], solved.At(0, 1).Sub(after).Norm())
			}
		}
		if explained := solver[false] >= 2*max(trapezoid, solver[true]); !explained {
			t.Errorf("%s: Crank–Nicolson misses by %.1e, and the solver by %.1e with the 2/3 rule and %.1e without", family.Title, trapezoid, solver[false], solver[true])
		}
	}
}
