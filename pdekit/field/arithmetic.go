package field

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

func (f Field) blank() Field { return Field{Grid: f.Grid, Values: make([]float64, len(f.Values))} }

// Add returns f + g, for fields on one grid.
func (f Field) Add(g Field) Field {
	return Field{Grid: f.Grid, Values: floats.AddTo(f.blank().Values, f.Values, g.Values)}
}

// Sub returns f − g, for fields on one grid.
func (f Field) Sub(g Field) Field {
	return Field{Grid: f.Grid, Values: floats.SubTo(f.blank().Values, f.Values, g.Values)}
}

// Mul returns the product at each point, for fields on one grid.
func (f Field) Mul(g Field) Field {
	return Field{Grid: f.Grid, Values: floats.MulTo(f.blank().Values, f.Values, g.Values)}
}

// Scale returns c·f.
func (f Field) Scale(c float64) Field {
	return Field{Grid: f.Grid, Values: floats.ScaleTo(f.blank().Values, c, f.Values)}
}

// Mean is the mean over the points.
func (f Field) Mean() float64 { return floats.Sum(f.Values) / float64(len(f.Values)) }

// Norm is the root mean square: the L² norm on a domain of measure 1, which does not depend on the number of points.
func (f Field) Norm() float64 { return floats.Norm(f.Values, 2) / math.Sqrt(float64(len(f.Values))) }

// Peak is the largest absolute value.
func (f Field) Peak() float64 { return floats.Norm(f.Values, math.Inf(1)) }

// Energies returns each bin's part of the mean square, so that they sum to the square of [Field.Norm].
func (f Field) Energies() []float64 {
	bins, n := f.Spectrum(), float64(f.Grid.Points())
	energies := make([]float64, len(bins))
	for bin, z := range bins {
		if energies[bin] = (real(z)*real(z) + imag(z)*imag(z)) / (n * n); f.Grid.paired(bin) {
			energies[bin] *= 2
		}
	}
	return energies
}

// Sobolev returns the Hˢ norm, √Σ (1 + k²)ˢ·|û(k)|², which for s = 0 is [Field.Norm].
func (f Field) Sobolev(s float64) float64 {
	sum := 0.0
	for bin, energy := range f.Energies() {
		k := f.Grid.Wavenumber(bin)
		sum += math.Pow(1+k*k, s) * energy
	}
	return math.Sqrt(sum)
}
