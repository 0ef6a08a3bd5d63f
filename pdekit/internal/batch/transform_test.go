package batch

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

func noise(n int, seed uint64) []float64 {
	rng := rand.New(rand.NewPCG(seed, 1))
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func ones(n int) []complex128 { return slices.Repeat([]complex128{1}, n/2+1) }

// roundTrip puts field in one lane of a batch of NaN, and returns its spectrum and the inverse of that.
func roundTrip(field []float64, width, lane int) (bins []complex128, back []float64) {
	n := len(field)
	t := NewTransform(n, width)
	values, spectra := t.NewValues(), t.NewSpectra()
	floats.AddConst(math.NaN(), values)
	t.Put(values, lane, field)
	t.Forward(ones(n))(spectra, values)
	for bin := range n/2 + 1 {
		bins = append(bins, spectra.At(bin*width+lane))
	}
	clear(values)
	t.Inverse(ones(n))(values, spectra)
	back = make([]float64, n)
	t.Get(back, values, lane)
	return bins, back
}

// definition is the DFT as a plain sum.
func definition(field []float64) []complex128 {
	n := len(field)
	roots, bins := make([]complex128, n), make([]complex128, n/2+1)
	for j := range roots {
		roots[j] = cmplx.Rect(1, -2*math.Pi*float64(j)/float64(n))
	}
	for bin := range bins {
		for j, v := range field {
			bins[bin] += complex(v, 0) * roots[bin*j%n]
		}
	}
	return bins
}

// onEveryInstructionSet runs test with each set of kernels that this processor has.
func onEveryInstructionSet(t *testing.T, test func(*testing.T)) {
	defer func(fastest *kernelSet) { active = fastest }(active)
	for i, set := range supported {
		active = set
		t.Run(fmt.Sprint("set", i), test)
	}
}

func TestEveryLengthMatchesTheDefinitionAndEveryWidthGivesTheSameBits(t *testing.T) {
	lengths := []int{255, 256, 513, 61 * 59, 1009, 1024, 2 * 1009, 2048, 67 * 67}
	for n := 1; n <= 200; n++ {
		lengths = append(lengths, n)
	}
	onEveryInstructionSet(t, func(t *testing.T) {
		for _, n := range lengths {
			field := noise(n, uint64(n))
			bins, back := roundTrip(field, 1, 0)
			for bin, want := range definition(field) {
				if !(cmplx.Abs(bins[bin]-want) < 2e-15*float64(n)) {
					t.Fatalf("%d points: bin %d is %v, want %v", n, bin, bins[bin], want)
				}
			}
			if d := floats.Distance(back, field, 2) / floats.Norm(field, 2); !(d < 2e-15) {
				t.Fatalf("%d points: the round trip is off by %g", n, d)
			}
			for width := 2; width <= MaxWidth+1; width++ {
				if b, f := roundTrip(field, width, n%width); !slices.Equal(b, bins) || !slices.Equal(f, back) {
					t.Fatalf("%d points: width %d changes the result", n, width)
				}
			}
		}
	})
}

func TestForeignSlicesAreRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a slice with no room for a whole vector was accepted")
		}
	}()
	tight := make([]float64, 3)
	Mul(tight, tight, tight)
}

func ExampleTransform() {
	t := NewTransform(4, 1)
	values, spectra := t.NewValues(), t.NewSpectra()
	t.Put(values, 0, []float64{3, 2, 1, 2})
	t.Forward([]complex128{1, 10})(spectra, values)
	fmt.Println(spectra.Re)
	// Output: [8 20 0]
}

// BenchmarkTransform reports the time of a forward and an inverse transform, for each field.
func BenchmarkTransform(b *testing.B) {
	for _, n := range []int{64, 1024} {
		b.Run(fmt.Sprintf("grid=%d/gonum", n), func(b *testing.B) {
			t, field, bins := fourier.NewFFT(n), noise(n, 1), ones(n)
			back := make([]float64, n)
			for b.Loop() {
				t.Sequence(back, t.Coefficients(bins, field))
			}
		})
		for _, width := range []int{1, MaxWidth} {
			b.Run(fmt.Sprintf("grid=%d/width=%d", n, width), func(b *testing.B) {
				t := NewTransform(n, width)
				values, spectra, forward, inverse := t.NewValues(), t.NewSpectra(), t.Forward(ones(n)), t.Inverse(ones(n))
				t.Put(values, 0, noise(n, 1))
				for b.Loop() {
					forward(spectra, values)
					inverse(values, spectra)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*width), "ns/op")
			})
		}
	}
}
