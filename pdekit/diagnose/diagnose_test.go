package diagnose_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
)

// halving returns level + sin(x)/2^t at four times.
func halving(level float64) field.Trajectories {
	data := field.NewTrajectories(field.Circle(8), []float64{0, 1, 2, 3}, 1)
	for t := range data.Times {
		copy(data.At(0, t).Values, data.Grid.Sample(func(x float64) float64 { return level + math.Ldexp(math.Sin(x), -t) }).Values)
	}
	return data
}

func measure(t *testing.T, step diagnose.Stepper, data field.Trajectories, level float64) diagnose.Score {
	t.Helper()
	score, err := diagnose.Measure(t.Context(), step, data, level)
	if err != nil {
		t.Fatal(err)
	}
	return score
}

func TestErrorsDoNotDependOnTheLevel(t *testing.T) {
	for _, level := range []float64{0, 273} {
		score := measure(t, diagnose.Persistence, halving(level), level)
		if got := append(score.ByStep, score.OneStep, score.Rollout); !floats.EqualApprox(got, []float64{1, 3, 7, 1, 11.0 / 3}, 1e-10) {
			t.Errorf("level %g: got %v", level, got)
		}
		if e := measure(t, diagnose.LinearFilter(halving(level), level), halving(level), level).Rollout; e > 1e-10 {
			t.Errorf("level %g: the filter is off by %g", level, e)
		}
	}
}

func TestABlowUpIsInfiniteAndAZeroSnapshotIsNot(t *testing.T) {
	broken := func(_ context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
		next := make([]field.Field, len(states))
		for i, s := range states {
			next[i] = s.Grid.Sample(func(float64) float64 { return math.NaN() })
		}
		return next, nil
	}
	if score := measure(t, broken, halving(0), 0); !math.IsInf(score.OneStep, 1) || !math.IsInf(score.Rollout, 1) {
		t.Errorf("got %+v", score)
	}
	data := halving(0)
	clear(data.At(0, 3).Values)
	if score := measure(t, diagnose.Persistence, data, 0); math.IsInf(score.OneStep, 0) {
		t.Errorf("got %+v", score)
	}
}

func TestTheFilterIsExactOnlyForLinearEquations(t *testing.T) {
	for _, family := range datasets.Families {
		data, err := family.Headline(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		filter, nothing := measure(t, diagnose.LinearFilter(data.Train, 0), data.Test, 0).OneStep, measure(t, diagnose.Persistence, data.Test, 0).OneStep
		if linear := family.Name == "heat" || family.Name == "advdiff"; linear != (filter < 1e-12) || filter >= nothing {
			t.Errorf("%s: the filter's error is %g, and doing nothing's is %g", family, filter, nothing)
		}
	}
}

func TestTheSolverUsesEachTrajectorysCoefficients(t *testing.T) {
	data, err := datasets.Burgers.Transfer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	step, err := diagnose.Solver(t.Context(), datasets.Burgers.Form, data.Validation)
	if err != nil {
		t.Fatal(err)
	}
	if score := measure(t, step, data.Test.Select(0, 3), 0); score.OneStep > 1e-8 || score.Rollout > 1e-7 {
		t.Errorf("got %+v", score)
	}
}

func ExampleMeasure() {
	score, _ := diagnose.Measure(context.Background(), diagnose.Persistence, halving(0), 0)
	fmt.Printf("%.0f\n", score.ByStep)
	// Output: [1 3 7]
}
