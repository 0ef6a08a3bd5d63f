package main

import (
	"strings"
	"testing"
)

func TestASettingBeyondItsLimitsIsWrongUsage(t *testing.T) {
	for _, c := range [][3]string{
		{"headline", "seeds=1001", "1 to 1000"},
		{"headline", "epochs=99999999999", "1 to 100000000"},
		{"capacity", "width=8, 100000", "1 to 16384"},
		{"solvers", "points=999999999", "4 to 65536"},
		{"underresolution", "Points=16,2", "4 to 65536"},
		{"wildfire", "foldings=101", "1 to 100"},
		{"wildfire", "trees=99999999999", "1 to 1000000"},
	} {
		got := outcomeOf(t.Context(), "run", c[0], "--scale", "smoke", "--set", c[1])
		if got.code != exitUsage || !strings.Contains(got.stderr, "--set "+c[1]) || !strings.Contains(got.stderr, c[2]) {
			t.Errorf("%s: got %+v", c, got)
		}
	}
}
