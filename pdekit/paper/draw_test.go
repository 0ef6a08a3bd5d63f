package paper

import "testing"

func TestANumberThatRoundsToZeroHasNoMinusSign(t *testing.T) {
	for _, c := range []struct {
		verb  string
		value float64
		want  string
	}{{"%.0f%%", -0.4, "0%"}, {"%.0f%%", -0.6, "-1%"}, {"%.2f", -0.004, "0.00"}, {"%.1e", -1e-30, "-1.0e-30"}} {
		if got := format(c.verb, c.value); got != c.want {
			t.Errorf("%g is written %q, want %q", c.value, got, c.want)
		}
	}
}
