package field

import (
	"math"

	"github.com/pdekit/lab/pdekit/internal/batch"
)

// DerivativeSymbol returns (ik)^order for each bin: what the derivative multiplies a spectrum by.
// On an even grid odd orders are 0 in the Nyquist bin, whose wave has an odd derivative of zero at every point.
func (g Grid) DerivativeSymbol(order int) []complex128 {
	turn := [4]complex128{1, 1i, -1, -1i}[order&3]
	symbol := make([]complex128, g.Bins())
	for bin := range symbol {
		if order%2 == 0 || 2*bin != g.N {
			symbol[bin] = turn * complex(math.Pow(g.Wavenumber(bin), float64(order)), 0)
		}
	}
	return symbol
}

// Spectrum returns bins 0 to N/2 of Σⱼ fⱼ exp(−2πi·bin·j/N). As in NumPy's rfft, nothing is divided by N.
func (f Field) Spectrum() []complex128 {
	spectrum := f.forward(batch.NewTransform(f.Grid.N, 1))
	bins := make([]complex128, f.Grid.Bins())
	for bin := range bins {
		bins[bin] = spectrum.At(bin)
	}
	return bins
}

// FromSpectrum inverts [Field.Spectrum]. Missing bins count as zero, and there may be at most g.Bins().
// A real field has no imaginary part in the mean and Nyquist bins, so any that is there is ignored.
func FromSpectrum(g Grid, bins []complex128) Field {
	t := batch.NewTransform(g.N, 1)
	spectrum := t.NewSpectra()
	for bin, z := range bins {
		spectrum.Set(bin, z)
	}
	return g.inverse(t, spectrum, 0)
}

// Derivative returns the spectral derivative in x of the given order, which is zero or more.
func (f Field) Derivative(order int) Field {
	t := batch.NewTransform(f.Grid.N, 1)
	return f.Grid.inverse(t, f.forward(t), order)
}

func (f Field) forward(t *batch.Transform) batch.Complex {
	values, spectrum := t.NewValues(), t.NewSpectra()
	t.Put(values, 0, f.Values)
	t.Forward(f.Grid.DerivativeSymbol(0))(spectrum, values)
	return spectrum
}

// inverse returns a derivative of the field that has the spectrum.
func (g Grid) inverse(t *batch.Transform, spectrum batch.Complex, order int) Field {
	values, f := t.NewValues(), Field{Grid: g, Values: make([]float64, g.N)}
	t.Inverse(g.DerivativeSymbol(order))(values, spectrum)
	t.Get(f.Values, values, 0)
	return f
}
