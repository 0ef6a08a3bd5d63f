package field_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func rectangle(nx, ny int) field.Grid {
	return field.Grid{N: nx, Period: 3, Origin: -1, Y: field.Axis{N: ny, Period: 7, Origin: 2}}
}

// anyGrid draws a line or a rectangle.
func anyGrid(t *rapid.T) field.Grid {
	grid := rectangle(rapid.IntRange(1, 20).Draw(t, "nx"), rapid.IntRange(0, 20).Draw(t, "ny"))
	if grid.Y.N == 0 {
		grid.Y = field.Axis{}
	}
	return grid
}

func noise(grid field.Grid) field.Field {
	rng := rand.New(rand.NewPCG(uint64(grid.Points()), 1))
	return grid.Sample(func(float64) float64 { return rng.NormFloat64() })
}

func near(t rapid.TB, what string, got, want field.Field, within float64) {
	t.Helper()
	if got.Grid != want.Grid || !(got.Sub(want).Norm() <= within) {
		t.Fatalf("%s on %s points is off by %g", what, want.Grid.Size(), got.Sub(want).Norm())
	}
}

func TestPlaneSpectrumIsTheDefinitionInNumPysOrder(t *testing.T) {
	sizes := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 67}
	for _, nx := range sizes {
		for _, ny := range sizes[:len(sizes)-nx/67] {
			u := noise(rectangle(nx, ny))
			bins := u.Spectrum()
			for bin, got := range bins {
				var want complex128
				for p, v := range u.Values {
					want += cmplx.Rect(v, -2*math.Pi*(float64(bin/(ny/2+1)*(p/ny))/float64(nx)+float64(bin%(ny/2+1)*(p%ny))/float64(ny)))
				}
				if !(cmplx.Abs(got-want) < 1e-10) {
					t.Fatalf("%d×%d: bin %d is %v, want %v", nx, ny, bin, got, want)
				}
			}
			// No real field has this, so the inverse must ignore it.
			for bin := range bins {
				if _, j := u.Grid.Wave(bin); 2*j%ny == 0 {
					bins[bin] += 1i
				}
			}
			near(t, "the inverse", field.FromSpectrum(u.Grid, bins), u, 1e-14)
		}
	}
}

func TestPartialsOfEveryWave(t *testing.T) {
	for _, grid := range []field.Grid{rectangle(8, 5), rectangle(7, 10), rectangle(1, 6), rectangle(9, 1)} {
		for bin := range grid.Bins() {
			if !grid.Below(bin, 2) {
				continue
			}
			i, j := grid.Wave(bin)
			kx, ky := 2*math.Pi*float64(i)/3, 2*math.Pi*float64(j)/7
			if math.Abs(grid.Wavenumber(bin)-math.Hypot(kx, ky)) > 1e-14 {
				t.Errorf("the wave (%d, %d) has the wavenumber %g", i, j, grid.Wavenumber(bin))
			}
			wave := func(turns int) field.Field {
				return grid.SampleXY(func(x, y float64) float64 { return math.Cos(kx*x + ky*y + 0.3 + float64(turns)*math.Pi/2) })
			}
			for _, o := range []field.Order{{}, {X: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 2, Y: 1}, {Y: 3}, {Laplacians: 1}, {X: 1, Laplacians: 2}} {
				size := math.Pow(kx, float64(o.X)) * math.Pow(ky, float64(o.Y)) * math.Pow(kx*kx+ky*ky, float64(o.Laplacians))
				near(t, "a derivative", wave(0).Partial(o), wave(o.Total()).Scale(size), 1e-13*math.Pow(10, float64(o.Total())))
			}
		}
	}
}

func TestNyquistWavesInThePlaneAndYOnALine(t *testing.T) {
	u := field.Torus(8, 6).SampleXY(func(x, y float64) float64 { return math.Cos(4*x) * math.Cos(3*y) })
	for order, factor := range map[field.Order]float64{{X: 1}: 0, {Y: 1}: 0, {X: 1, Y: 1}: 0, {X: 2, Y: 2}: 144, {Laplacians: 1}: -25} {
		near(t, "a derivative", u.Partial(order), u.Scale(factor), 1e-12)
	}
	line := field.Circle(9).Sample(math.Sin)
	near(t, "the Laplacian", line.Partial(field.Order{Laplacians: 1}), line.Scale(-1), 1e-14)
	near(t, "a derivative in y", line.Partial(field.Order{Y: 2}), line.Scale(0), 0)
}

func TestResamplingKeepsTheTopMode(t *testing.T) {
	top := func(x, y float64) float64 { return math.Cos(4*x) * math.Cos(4*y) }
	for _, c := range [][2]field.Grid{
		{field.Circle(8), field.Circle(16)}, {field.Circle(16), field.Circle(8)}, {field.Circle(9), field.Circle(18)},
		{field.Torus(9, 9), field.Torus(18, 18)}, {field.Torus(8, 8), field.Torus(16, 11)}, {field.Torus(9, 16), field.Torus(8, 8)},
	} {
		near(t, "cos 4x·cos 4y", c[0].SampleXY(top).Resample(c[1]), c[1].SampleXY(top), 1e-14)
	}
}

func TestResamplingAndLowPassKeepTheWavesThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := anyGrid(t)
		to := from
		if to.N = rapid.IntRange(1, 20).Draw(t, "new nx"); from.Planar() {
			to.Y.N = rapid.IntRange(1, 20).Draw(t, "new ny")
		}
		i, j := rapid.IntRange(-(from.N-1)/2, (from.N-1)/2).Draw(t, "i"), rapid.IntRange(0, (from.Y.N-1)/2).Draw(t, "j")
		wave := func(x, y float64) float64 { return math.Cos(2*math.Pi*(float64(i)*x/3+float64(j)*y/7) + 0.3) }
		times := func(kept bool) float64 { return map[bool]float64{true: 1}[kept] }
		held, whole := 2*max(i, -i) <= to.N && 2*j <= to.Y.N, 2*max(i, -i) < to.N && 2*j < max(to.Y.N, 1)
		u := from.SampleXY(wave)
		near(t, "Resample", u.Resample(to), to.SampleXY(wave).Scale(times(held)), 1e-13)
		near(t, "LowPass", u.LowPass(to), u.Scale(times(whole)), 1e-13)
		near(t, "Truncate", u.Truncate(to), to.SampleXY(wave).Scale(times(whole)), 1e-13)
	})
}

func TestEnergiesSumToTheMeanSquareAndRefiningLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := noise(anyGrid(t))
		energies := u.Energies()
		if math.Abs(floats.Sum(energies)-u.Mul(u).Mean()) > 1e-13 || math.Abs(energies[0]-u.Mean()*u.Mean()) > 1e-14 {
			t.Fatalf("the energies are %v", energies)
		}
		near(t, "there and back", u.Resample(field.Torus(23, 24)).Resample(u.Grid), u, 1e-14)
	})
}

func TestNormsOfAWave(t *testing.T) {
	u := field.Torus(12, 8).SampleXY(func(x, y float64) float64 { return -1 + 2*math.Cos(2*x-y) })
	got := []float64{u.Mean(), u.Norm(), u.Peak(), u.Sobolev(0), u.Sobolev(2), u.Add(u).Sub(u.Scale(3)).Mean()}
	if want := []float64{-1, math.Sqrt(3), 3, math.Sqrt(3), math.Sqrt(1 + 2*36), 1}; !floats.EqualApprox(got, want, 1e-13) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMapMovesTrajectoriesToAnotherGrid(t *testing.T) {
	data := field.NewTrajectories(field.Torus(4, 6), []float64{0, 1}, 2)
	floats.AddConst(5, data.At(1, 0).Values)
	coarse := data.Map(func(f field.Field) field.Field { return f.Truncate(field.Torus(2, 3)) })
	if coarse.Len() != 2 || coarse.Grid != field.Torus(2, 3) || math.Abs(coarse.At(1, 0).Mean()-5) > 1e-14 || coarse.At(1, 1).Peak() != 0 {
		t.Errorf("got %+v", coarse)
	}
}

func TestFaultsInThePlaneSayWhere(t *testing.T) {
	data := field.NewTrajectories(field.Torus(4, 6), []float64{0}, 1)
	data.Values[15] = math.NaN()
	for want, err := range map[string]error{
		"point (2, 3)":                 data.Validate(),
		"in y, the grid's period is 0": field.Grid{N: 4, Period: 1, Y: field.Axis{N: 4}}.Validate(),
		"in y, the grid has 0 points":  field.Torus(4, 0).Validate(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
