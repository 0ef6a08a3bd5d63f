package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/stats"
)

var (
	generic = []float64{5.9, 6.4, 5.1, 6.8, 5.5}
	physics = []float64{1.7, 1.5, 1.9, 1.8, 1.6}
)

func ExamplePairedRatio() {
	generic := []float64{5.9e-5, 6.4e-5, 5.1e-5, 6.8e-5, 5.5e-5}
	physics := []float64{1.7e-5, 1.5e-5, 1.9e-5, 1.8e-5, 1.6e-5}
	fmt.Println(stats.PairedRatio(generic, physics))
	// Output: 3.49 [2.82, 4.31] <nil>
}

func within(got, want stats.Interval, tolerance float64) bool {
	return math.Abs(got.Value/want.Value-1) <= tolerance &&
		math.Abs(got.Low/want.Low-1) <= tolerance && math.Abs(got.High/want.High-1) <= tolerance
}

// The values are exp(scipy.stats.ttest_rel(log(a), log(b)).confidence_interval()).
func TestPairedRatioMatchesSciPy(t *testing.T) {
	for n, want := range map[int]stats.Interval{
		2: {Value: 3.848096040544584, Low: 1.036248579342928, High: 14.289856152704566},
		3: {Value: 3.412736783539197, Low: 1.916973443652061, High: 6.075604433795905},
		5: {Value: 3.487847588684954, Low: 2.8235559314154037, High: 4.308425650983045},
	} {
		if got, err := stats.PairedRatio(generic[:n], physics[:n]); err != nil || !within(got, want, 1e-9) {
			t.Errorf("%d pairs: got %v, %v; want %v", n, got, err, want)
		}
	}
}

// The values are scipy.stats.bootstrap(paired=True, method="percentile") with 200,000 resamples.
func TestBootstrapMatchesSciPy(t *testing.T) {
	a, b := make([]float64, 40), make([]float64, 40)
	for i := range a {
		x := float64(i)
		a[i], b[i] = 3+math.Sin(x), 2+0.5*math.Cos(3*x)+0.3*math.Sin(x)
	}
	if got, want := stats.BootstrapRatio(a, b, 1), (stats.Interval{Value: 1.50683, Low: 1.40898, High: 1.61001}); !within(got, want, 0.015) {
		t.Errorf("ratio %v, want %v", got, want)
	}
	if got, want := stats.BootstrapDifference(a, b, 1), (stats.Interval{Value: 1.01876, Low: 0.83065, High: 1.20800}); !within(got, want, 0.04) {
		t.Errorf("difference %v, want %v", got, want)
	}
}

func TestFalseAlarmsWithNoTrueDifference(t *testing.T) {
	const trials = 3000
	for seeds, wantBootstrap := range map[int]float64{3: 0.26, 5: 0.16} {
		random := rand.New(rand.NewPCG(1, uint64(seeds)))
		var paired, bootstrap float64
		for trial := range uint64(trials) {
			a, b := make([]float64, seeds), make([]float64, seeds)
			for i := range a {
				shared := 0.2 * random.NormFloat64()
				a[i], b[i] = math.Exp(shared+0.2*random.NormFloat64()), math.Exp(shared+0.2*random.NormFloat64())
			}
			interval, err := stats.PairedRatio(a, b)
			if err != nil {
				t.Fatal(err)
			}
			if interval.Low > 1 || interval.High < 1 {
				paired += 1.0 / trials
			}
			if interval = stats.BootstrapRatio(a, b, trial); interval.Low > 1 || interval.High < 1 {
				bootstrap += 1.0 / trials
			}
		}
		t.Logf("%d seeds: t %.3f, bootstrap %.3f", seeds, paired, bootstrap)
		if math.Abs(paired-0.05) > 0.012 || math.Abs(bootstrap-wantBootstrap) > 0.03 {
			t.Errorf("%d seeds: false alarms %.3f and %.3f, want 0.05 and %.2f", seeds, paired, bootstrap, wantBootstrap)
		}
	}
}

func TestSwappingTheArmsInvertsTheRatio(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 8).Draw(t, "n")
		errors := rapid.SliceOfN(rapid.Float64Range(1e-9, 10), n, n)
		a, b := errors.Draw(t, "a"), errors.Draw(t, "b")
		forward, err := stats.PairedRatio(a, b)
		if err != nil {
			t.Fatal(err)
		}
		back, err := stats.PairedRatio(b, a)
		if err != nil || !within(back, stats.Interval{Value: 1 / forward.Value, Low: 1 / forward.High, High: 1 / forward.Low}, 1e-9) {
			t.Fatalf("%v against %v, %v", forward, back, err)
		}
	})
}

func TestUnusablePairs(t *testing.T) {
	for _, c := range []struct {
		a, b []float64
		want string
	}{
		{generic[:1], physics[:1], "more seeds"},
		{generic, physics[:2], "cannot pair 5 values with 2"},
		{[]float64{1, 0}, physics[:2], "pair 1"},
		{[]float64{-1, 1}, []float64{-1, 1}, "pair 0"},
		{generic[:2], []float64{1, math.NaN()}, "pair 1"},
		{generic[:2], []float64{math.Inf(1), 1}, "pair 0"},
	} {
		if _, err := stats.PairedRatio(c.a, c.b); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v over %v: got %v, want %q", c.a, c.b, err, c.want)
		}
	}
	for _, b := range [][]float64{nil, physics[:2], {1, 1, math.NaN(), 1, 1}} {
		if got := stats.BootstrapDifference(generic, b, 0); !math.IsNaN(got.Value) || !math.IsNaN(got.Low) {
			t.Errorf("against %v: got %v, want NaN", b, got)
		}
	}
}
