package equation_test

import (
	"math"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
)

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{"0": 0, " -1E-3 ": -1e-3, "+.5": 0.5, "2*pi": 2 * math.Pi, "2^-3": 0.125} {
		if got, err := equation.Number(text); err != nil || got != want {
			t.Errorf("%q gave %g and %v", text, got, err)
		}
	}
	for _, text := range []string{"", "u", "x", "nu", "NaN", "inf", "1/0", "1e999", "0,5", "1 = 2"} {
		if got, err := equation.Number(text); err == nil {
			t.Errorf("%q gave %g", text, got)
		}
	}
}
