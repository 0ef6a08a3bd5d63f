package boost

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/janpfeifer/must"
	"pgregory.net/rapid"
)

// noisyTable has ties in every other feature and missing values in every third.
func noisyTable(rows, features int) (x [][]float64, y []float64, signs []Sign) {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(features)))
	x, y = make([][]float64, features), make([]float64, rows)
	for f := range x {
		signs = append(signs, Sign(f%3-1))
		for row := range y {
			v := 8 * (random.Float64() - 0.5)
			if y[row] += float64(v*math.Abs(v)) - v; f%2 == 1 {
				v = math.Round(v)
			}
			if f%3 == 0 && random.IntN(10) == 0 {
				v = math.NaN()
			}
			x[f] = append(x[f], v)
		}
	}
	return x, y, signs
}

func events(y []float64) []bool {
	event := make([]bool, len(y))
	for row, v := range y {
		event[row] = v > 1
	}
	return event
}

func fitBoth(t *testing.T, x [][]float64, y []float64, s Settings) (value, probability []float64) {
	return must.M1(Regress(t.Context(), x, y, s)).Predict(x), must.M1(Binary(t.Context(), x, events(y), s)).Predict(x)
}

func TestAnyWorkersGiveTheSameBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	x, y, signs := noisyTable(5*cellsPerWorker/19+1, 19)
	value, probability := fitBoth(t, x, y, Settings{Trees: 4, Signs: signs, Workers: 1})
	for _, workers := range []int{2, 3, 0} {
		if v, p := fitBoth(t, x, y, Settings{Trees: 4, Signs: signs, Workers: workers}); !slices.Equal(v, value) || !slices.Equal(p, probability) {
			t.Errorf("Workers %d differs from 1", workers)
		}
	}
}

func TestEveryKernelSetGivesTheSameBits(t *testing.T) {
	defer func(set *kernels) { active = set }(active)
	for features := 1; features <= 17; features++ {
		x, y, signs := noisyTable([]int{63, 64, 1025, blockRows, 2*blockRows + 7}[features%5], features)
		s := Settings{Trees: 5, Rate: 1, MinLeaf: 1 + features%4, Leaves: []int{31, 32, 33, MaxLeaves}[features%4], Signs: signs}
		active = &portable
		value, probability := fitBoth(t, x, y, s)
		for _, active = range supported {
			if v, p := fitBoth(t, x, y, s); !slices.Equal(v, value) || !slices.Equal(p, probability) {
				t.Errorf("%s differs on %d rows of %d features", active.name, len(y), features)
			}
		}
	}
}

// This table is too small to share within a tree, so the workers take a booster each.
func TestAnyWorkersGiveTheSameOrdinalModel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	x, y, signs := noisyTable(3000, 3)
	classes := make([]int, len(y))
	for row, v := range y {
		classes[row] = min(max(int(v/3)+2, 0), 4)
	}
	class, score := must.M1(FitOrdinal(t.Context(), x, classes, 5, Settings{Trees: 10, Signs: signs, Workers: 1})).Predict(x)
	if c, s := must.M1(FitOrdinal(t.Context(), x, classes, 5, Settings{Trees: 10, Signs: signs})).Predict(x); !slices.Equal(c, class) || !slices.Equal(s, score) {
		t.Error("five workers differ from one")
	}
}

// A change to this figure is a change to fitted models, and must raise Version.
func TestVersionStandsForTheArithmetic(t *testing.T) {
	x, y, signs := noisyTable(3000, 5)
	value, probability := fitBoth(t, x, y, Settings{Trees: 30, Signs: signs})
	if got := fmt.Sprintf("%d: %.10f %.10f", Version, value[0], probability[0]); got != "1: 0.1809400426 0.5579997557" {
		t.Errorf("got %s", got)
	}
}

func TestDerivativesOfTheLogLoss(t *testing.T) {
	score, y, got := make([]float64, 64*lanes), make([]float64, 64*lanes), make([]sums, 64*lanes)
	for i := range score {
		score[i], y[i] = math.Sinh(float64(i-len(score)/2)/200), float64(i%2)
	}
	for _, rows := range []int{1, MaxRows} {
		p := packingFor(rows)
		scale := logLossScale(p)
		for _, set := range supported {
			set.logistic(got, score, y, scale, p)
			for i, d := range got {
				q := 1 / (1 + math.Exp(-score[i]))
				pull, curvature := float64(d.pull)/scale.pull, p.curvature(d)/scale.curvature
				if math.Abs(pull-y[i]+q) > 1e-11+1/scale.pull || math.Abs(curvature-q*(1-q)) > 1e-11+2/scale.curvature || curvature <= 0 || p.rows(d) != 1 {
					t.Fatalf("%s at %g: got %g and %g, for the probability %g", set.name, score[i], pull, curvature, q)
				}
			}
		}
	}
}

// The rows here have the largest derivatives that there are.
func TestTotalsDoNotOverflow(t *testing.T) {
	for _, rows := range []int{1<<13 - 1, 1 << 13, 1<<20 - 1, MaxRows} {
		p, d := packingFor(rows), make([]sums, 2)
		scale := logLossScale(p)
		logistic(d, []float64{0, -1e9}, []float64{1, 1}, scale, p)
		total := sums{d[1].pull * int64(rows), d[0].weight * uint64(rows)}
		if p.rows(total) != rows || total.pull >= 1<<51 || p.curvature(total) >= 1<<51 || math.Abs(p.curvature(total)/scale.curvature/float64(rows)-0.25) > 1e-3 {
			t.Errorf("%d rows total %+v", rows, total)
		}
	}
}

func TestProbabilityNeverFalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500_000 {
		// A point where the grid's rounding changes, and one anywhere.
		for _, score := range []float64{(math.Round(random.NormFloat64()*0x1p42) + 0.5) * 0x1p-40, math.Sinh(3 * random.NormFloat64())} {
			if p := probability(score); probability(math.Nextafter(score, math.Inf(-1))) > p || probability(math.Nextafter(score, math.Inf(1))) < p {
				t.Fatalf("it falls near %v", score)
			}
		}
	}
}

func TestCutsAreMidpointPercentiles(t *testing.T) {
	for _, c := range []struct {
		column, want []float64
	}{
		{[]float64{7, 1, 1, 3, math.NaN(), 0}, []float64{0.5, 2, 5}},
		{[]float64{0, 1, 4, 9, 16, 25, 36}, []float64{2.5, 9, 20.5}},
		{[]float64{0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4}, []float64{0, 1.5}},
	} {
		if got := thresholds(c.column, 4); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.column, got, c.want)
		}
	}
}

// A sample at a fixed stride would see only one of this column's two halves.
func TestALongColumnIsCutEvenly(t *testing.T) {
	column := make([]float64, 2*cutSample)
	for row := range column {
		column[row] = float64(row%2) + float64(row)/float64(len(column))
	}
	at := thresholds(column, 8)
	for i := range 7 {
		if want := float64(i+1) / 4; math.Abs(at[i]-want) > 0.01 {
			t.Errorf("cut %d is %g, want %g", i, at[i], want)
		}
	}
}

func TestBothZerosAreOneValue(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	c, bins := newCuts([]float64{minusZero}), make([]uint8, 4)
	if c.bin(bins, []float64{-5e-324, minusZero, 0, 5e-324}); !slices.Equal(bins, []uint8{1, 1, 1, 2}) {
		t.Errorf("got %v", bins)
	}
}

func TestSortingAndBinningAgreeWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SampledFrom([]int{0, 1, 9, 255, 256, 1000}).Draw(t, "rows")
		values := rapid.SliceOfN(rapid.Float64Range(math.Inf(-1), math.Inf(1)), n, n).Draw(t, "values")
		sorted := slices.Clone(values)
		if radixSort(sorted); !slices.Equal(sorted, slices.Sorted(slices.Values(values))) {
			t.Fatalf("sorted to %v", sorted)
		}
		at := thresholds(values, MaxBins)
		values = append(append(values, at...), math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1))
		c, bins := newCuts(at), make([]uint8, padded(len(values)))
		c.bin(bins, values)
		for i, v := range values {
			below, _ := slices.BinarySearch(at, v)
			if math.IsNaN(v) {
				below = -1
			}
			if int(bins[i]) != below+1 {
				t.Fatalf("%g is in bin %d, above %d cuts", v, bins[i], below)
			}
		}
	})
}
