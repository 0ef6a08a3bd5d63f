//go:build system

package main

import (
	"os"
	"path/filepath"
	"testing"
)

// The expected errors are means over three seeds from an independent implementation in JAX, with one configuration an arm.
func TestHeadlineAgreesWithAnIndependentImplementation(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	result := resultOf[ran](t, "run", "headline", "--scale", "paper", "--set", "family=burgers", "--set", "density=1", "--set", "seeds=3", "--set", "untuned=true")
	means := map[string]float64{}
	for _, row := range result.Rows {
		means[row.Arm] += row.Error / 3
	}
	for arm, want := range map[string]float64{"generic": 2.9e-5, "physics": 1.3e-5, "rescaled": 1.1e-5} {
		if t.Logf("%s: %.2e", arm, means[arm]); !(means[arm] > want/2 && means[arm] < 2*want) {
			t.Errorf("%s: the error is %.2e, not within a factor of two of %.1e", arm, means[arm], want)
		}
	}
}

func TestCompareOnPublicData(t *testing.T) {
	path := filepath.Join(os.Getenv("PDEKIT_DATA"), "chebfun", "burgers_sine.mat")
	if _, err := os.Stat(path); err != nil {
		t.Skip("set PDEKIT_DATA to a folder that holds chebfun/burgers_sine.mat")
	}
	t.Setenv("PDEKIT_STORE", t.TempDir())
	result := resultOf[struct {
		compared
		References map[string]struct{ Error float64 }
	}](t, "compare", path, "--equation", "u_t = -u*u_x + 0.1*u_xx", "--scale", "quick")
	if result.Ratios["rescaled"].Low == nil || result.Arms["physics"].Error >= result.References["doing nothing"].Error || result.References["solver"].Error > 1e-6 {
		t.Errorf("got %+v", result)
	}
}
