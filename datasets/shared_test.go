package datasets_test

import (
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
)

func TestSharedSnapshot(t *testing.T) {
	// Each trajectory has three snapshots of one point.
	paths := func(values ...float64) field.Trajectories {
		return field.Trajectories{Grid: field.Circle(1), Times: []float64{0, 1, 2}, Channels: 1, Values: values}
	}
	a := paths(1, 0, 0, 0.1, 0.2, 0.3)
	if i, j, found := datasets.SharedSnapshot(a, paths(4, 5, 6, 7, 8, 9, 10, float64(float32(0.3)), 11)); !found || i != 1 || j != 2 {
		t.Errorf("for a float32 copy of one snapshot, got %d, %d, %t", i, j, found)
	}
	if _, _, found := datasets.SharedSnapshot(a, paths(3, 2, 0)); found {
		t.Error("two trajectories that end in one steady state count as a repeat")
	}
}
