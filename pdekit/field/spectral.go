package field

import "github.com/pdekit/lab/pdekit/internal/batch"

// Spectrum returns the [Grid.Bins] of Σ f·exp(−ik·x), with x counted from the first point. As in NumPy's rfft and
// rfft2, nothing is divided by the number of points.
func (f Field) Spectrum() []complex128 {
	spectrum := f.forward(batch.New(f.Grid.Dims(), 1))
	bins := make([]complex128, f.Grid.Bins())
	for bin := range bins {
		bins[bin] = spectrum.At(bin)
	}
	return bins
}

// FromSpectrum inverts [Field.Spectrum]. Missing bins count as zero, and there may be at most g.Bins().
// What no real field has, such as an imaginary part in the mean or Nyquist bin, is ignored.
func FromSpectrum(g Grid, bins []complex128) Field {
	t := batch.New(g.Dims(), 1)
	spectrum := t.NewSpectra()
	for bin, z := range bins {
		spectrum.Set(bin, z)
	}
	return g.inverse(t, spectrum, Order{})
}

// Derivative returns the spectral derivative in x of the given order, which is zero or more.
func (f Field) Derivative(order int) Field { return f.Partial(Order{X: order}) }

// Partial returns any spectral derivative, such as Order{X: 1, Y: 1} or Order{Laplacians: 1}.
func (f Field) Partial(order Order) Field {
	t := batch.New(f.Grid.Dims(), 1)
	return f.Grid.inverse(t, f.forward(t), order)
}

func (f Field) forward(t batch.Transformer) batch.Complex {
	values, spectrum := t.NewValues(), t.NewSpectra()
	t.Put(values, 0, f.Values)
	t.Forward(f.Grid.DerivativeSymbol(0))(spectrum, values)
	return spectrum
}

// inverse returns a derivative of the field that has the spectrum.
func (g Grid) inverse(t batch.Transformer, spectrum batch.Complex, order Order) Field {
	values, f := t.NewValues(), Field{Grid: g, Values: make([]float64, g.Points())}
	t.Inverse(g.PartialSymbol(order))(values, spectrum)
	t.Get(f.Values, values, 0)
	return f
}
