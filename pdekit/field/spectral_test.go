package field_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func Example() {
	u := field.Circle(33).Sample(math.Sin)
	fmt.Println(field.Distance(u.Derivative(1), u.Grid.Sample(math.Cos)) < 1e-14)
	// Output: true
}

func TestDerivativesOfEveryWaveOnEveryGrid(t *testing.T) {
	for n := 1; n <= 71; n++ {
		grid := field.Grid{N: n, Period: 3, Origin: -1}
		for bin := 0; 2*bin < n; bin++ {
			k := grid.Wavenumber(bin)
			u := grid.Sample(func(x float64) float64 { return math.Cos(k*x + 0.3) })
			for order := range 5 {
				m := float64(order)
				want := grid.Sample(func(x float64) float64 { return math.Pow(k, m) * math.Cos(k*x+0.3+m*math.Pi/2) })
				if !floats.EqualApprox(u.Derivative(order).Values, want.Values, 1e-13*math.Pow(grid.Wavenumber(n), m)) {
					t.Fatalf("%d points, bin %d: derivative %d is wrong", n, bin, order)
				}
			}
		}
	}
}

func TestNyquistWaveHasOnlyEvenDerivatives(t *testing.T) {
	u := field.Circle(8).Sample(func(x float64) float64 { return math.Cos(4 * x) })
	for order, factor := range []float64{1, 0, -16, 0, 256} {
		want := floats.ScaleTo(make([]float64, 8), factor, u.Values)
		if got := u.Derivative(order).Values; !floats.EqualApprox(got, want, 1e-13) {
			t.Errorf("derivative %d is %v, want %v", order, got, want)
		}
	}
}

func TestSpectrumMatchesGonumAndInverts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, 140).Draw(t, "values")
		u := field.Field{Grid: field.Circle(len(values)), Values: values}
		bins := u.Spectrum()
		for bin, want := range fourier.NewFFT(len(values)).Coefficients(nil, values) {
			if !(cmplx.Abs(bins[bin]-want) < 1e-10) {
				t.Fatalf("bin %d is %v, want %v", bin, bins[bin], want)
			}
		}
		// No real field has these imaginary parts, so the inverse must ignore them.
		bins[0] += 1i
		if len(values)%2 == 0 {
			bins[len(bins)-1] += 1i
		}
		if back := field.FromSpectrum(u.Grid, bins).Values; !floats.EqualApprox(back, values, 1e-14) {
			t.Fatalf("the inverse is %v", back)
		}
	})
}

func TestDistance(t *testing.T) {
	of := func(values ...float64) field.Field { return field.Field{Grid: field.Circle(2), Values: values} }
	for _, c := range []struct {
		got, want field.Field
		distance  float64
	}{
		{of(3, 5), of(3, 4), 0.2},
		{of(0x3p900, 0x5p900), of(0x3p900, 0x4p900), 0.2},
		{of(0, 0), of(0, 0), 0},
		{of(1, 0), of(0, 0), math.Inf(1)},
	} {
		if d := field.Distance(c.got, c.want); d != c.distance {
			t.Errorf("Distance(%v, %v) = %g, want %g", c.got.Values, c.want.Values, d, c.distance)
		}
	}
}

// Calls share their work space, and one must leave nothing in it for the next.
func TestSpectralOperationsDoNotDependOnEarlierOnes(t *testing.T) {
	for _, grid := range []field.Grid{field.Circle(12), field.Circle(13), field.Circle(67), field.Torus(6, 5)} {
		u := grid.SampleXY(func(x, y float64) float64 { return math.Sin(x + y) })
		u.Scale(math.NaN()).Derivative(1)
		mean := field.FromSpectrum(grid, []complex128{complex(float64(grid.Points()), 0)})
		longer := u
		longer.Grid.Period *= 2
		slope := grid.SampleXY(func(x, y float64) float64 { return math.Cos(x+y) / 2 })
		if !floats.EqualApprox(mean.Values, slices.Repeat([]float64{1}, grid.Points()), 1e-12) || !floats.EqualApprox(longer.Derivative(1).Values, slope.Values, 1e-12) {
			t.Errorf("%s points: got the constant %v and the slope %v", grid.Size(), mean.Values, longer.Derivative(1).Values)
		}
	}
}
