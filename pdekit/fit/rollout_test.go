package fit

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
)

func TestARolloutOnSeveralCoresIsRepeatedSteps(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	grid := field.Circle(512)
	m, states := trainedOnHeat(t, small, grid, 2).Predictor(), warm(grid, 19, 2)
	rollout := must(m.Rollout(t.Context(), states, 0, 2))
	for k := range rollout.Times {
		for i, state := range states {
			if !slices.Equal(rollout.At(i, k).Values, state.Values) {
				t.Fatalf("trajectory %d differs after %d steps", i, k)
			}
		}
		states = must(m.Step(t.Context(), states, nil))
	}
	states[18].Mask = make([]float64, grid.N)
	if _, err := m.Rollout(t.Context(), states, 0, 2); err == nil || !strings.Contains(err.Error(), "to all or to none") {
		t.Errorf("one mask among 19 starts gave %v", err)
	}
}
