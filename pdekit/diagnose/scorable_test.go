package diagnose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
)

func TestATrajectoryWithNoRelativeErrorIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		level, value float64
		refused      bool
	}{
		"zero":                          {0, 0, true},
		"zero, near the mean":           {1e-3, 0, true},
		"at the mean":                   {273, 273, true},
		"a steady state away from it":   {0, 1, false},
		"zero, when the mean is not so": {273, 0, false},
	} {
		train := halving(c.level)
		flat, both := train, train
		flat.Values = slices.Repeat([]float64{c.value}, len(train.Values))
		both.Values = slices.Concat(train.Values, flat.Values)
		_, err := diagnose.Measure(t.Context(), diagnose.Persistence, both, c.level)
		if c.refused != (err != nil) || c.refused && !strings.Contains(err.Error(), "trajectory 1 of 2") {
			t.Errorf("%s, beside another: %v", name, err)
		}
		if err := diagnose.Scorable(flat, train, c.level); c.refused != (err != nil) {
			t.Errorf("%s, alone: %v", name, err)
		}
	}
	faint := halving(0)
	for _, v := range halving(0).Values {
		faint.Values = append(faint.Values, 1e-4*v)
	}
	if err := diagnose.Scorable(faint, field.Trajectories{}, 0); err != nil {
		t.Errorf("a faint wave: %v", err)
	}
}
