package field

// Spectrum returns the [Grid.Bins] of Σ f·exp(−ik·x), with x counted from the first point. As in NumPy's rfft and
// rfft2, nothing is divided by the number of points.
func (f Field) Spectrum() []complex128 {
	bins := make([]complex128, f.Grid.Bins())
	f.Grid.withTransforms(func(t *transforms) {
		t.analyse(f.Values)
		for bin := range bins {
			bins[bin] = t.spectrum.At(bin)
		}
	})
	return bins
}

// FromSpectrum inverts [Field.Spectrum]. Missing bins count as zero, and there may be at most g.Bins().
// What no real field has, such as an imaginary part in the mean or Nyquist bin, is ignored.
func FromSpectrum(g Grid, bins []complex128) (f Field) {
	g.withTransforms(func(t *transforms) {
		clear(t.spectrum.Re)
		clear(t.spectrum.Im)
		for bin, z := range bins {
			t.spectrum.Set(bin, z)
		}
		f = t.synthesise(Order{})
	})
	return f
}

// Derivative returns the spectral derivative in x of the given order, which is zero or more.
func (f Field) Derivative(order int) Field { return f.Partial(Order{X: order}) }

// Partial returns any spectral derivative, such as Order{X: 1, Y: 1} or Order{Laplacians: 1}.
func (f Field) Partial(order Order) (derivative Field) {
	f.Grid.withTransforms(func(t *transforms) {
		t.analyse(f.Values)
		derivative = t.synthesise(order)
	})
	return derivative
}
