package datasets

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func opened(t *testing.T, content []byte, opts Options) (File, error) {
	path := filepath.Join(t.TempDir(), "data.mat")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path, opts)
}

func noisy(deviation float64, seed uint64) func(x, t float64) float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	return func(x, t float64) float64 { return wave(x+float64(seed), t) + deviation*rng.NormFloat64() }
}

func TestANoisyRepeatedEndIsAskedAbout(t *testing.T) {
	content := matOf(spaced(0, 2*math.Pi, 65), spaced(0, 5, 40), noisy(0.01, 0))
	_, err := opened(t, content, Options{})
	wantError(t, err, "--period 6.283185307 if it does, or --period 6.381360078")
	for period, points := range map[float64]int{6.283185: 64, 6.38136: 65} {
		if got, err := opened(t, content, Options{Period: period}); err != nil || got.Grid.N != points {
			t.Errorf("--period %g: got %v, %v", period, got, err)
		}
	}
}

func TestNoiseAloneIsNoRepeatedEnd(t *testing.T) {
	for seed := range uint64(60) {
		for _, deviation := range []float64{0, 0.01, 0.1, 1} {
			got, err := opened(t, matOf(spaced(0, 2*math.Pi, 65)[:64], spaced(0, 0.1*float64(seed+1), 40), noisy(deviation, seed)), Options{})
			if err != nil || got.Grid.N != 64 || got.Notes != nil {
				t.Fatalf("seed %d, noise %g: got %v, %v", seed, deviation, got, err)
			}
		}
	}
}

func TestWallsAreRefusedAndShocksAreNot(t *testing.T) {
	centres := spaced(0.5/40, 1-0.5/40, 40)
	sawtooth := func(x float64) float64 { return x - math.Floor(x) }
	for name, c := range map[string]struct {
		x    []float64
		u    func(x, t float64) float64
		want string
	}{
		"insulated walls":    {centres, func(x, t float64) float64 { return math.Exp(-t) * math.Cos(math.Pi*x) }, "snapshot 1 of trajectory 0, its value changes by 1.76"},
		"cold walls":         {spaced(0, 1, 41), func(x, t float64) float64 { return math.Exp(-t) * math.Sin(math.Pi*x) }, "its step from point to point changes"},
		"an inflow":          {centres, func(x, t float64) float64 { return math.Erfc(x / (0.01 + t)) }, "its value changes"},
		"a passing shock":    {centres, func(x, t float64) float64 { return sawtooth(x - t) }, ""},
		"a start that jumps": {centres, func(x, t float64) float64 { return math.Sin(2*math.Pi*x) + x*math.Exp(-1e3*t) }, ""},
	} {
		content := matOf(c.x, spaced(0, 1, 9), c.u)
		if _, err := readBytes(content, Options{}); c.want != "" {
			wantError(t, err, "not periodic in x", c.want, "--periodic")
		} else if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if _, err := readBytes(content, Options{Periodic: true}); err != nil {
			t.Errorf("%s, with --periodic: %v", name, err)
		}
	}
}
