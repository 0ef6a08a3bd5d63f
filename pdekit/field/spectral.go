package field

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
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
	return fourier.NewFFT(f.Grid.N).Coefficients(nil, f.Values)
}

// FromSpectrum inverts [Field.Spectrum]. There must be g.Bins() bins.
// A real field has no imaginary part in the mean and Nyquist bins, so any that is there is ignored.
func FromSpectrum(g Grid, bins []complex128) Field {
	values := fourier.NewFFT(g.N).Sequence(nil, bins)
	floats.Scale(1/float64(g.N), values)
	return Field{Grid: g, Values: values}
}

// Derivative returns the spectral derivative in x of the given order, which is zero or more.
func (f Field) Derivative(order int) Field {
	bins := f.Spectrum()
	for bin, s := range f.Grid.DerivativeSymbol(order) {
		bins[bin] *= s
	}
	return FromSpectrum(f.Grid, bins)
}
