package field

// LowPass returns f, on its own grid, with only the waves that the coarse grid holds whole: those below its N/2.
// Only the coarse grid's number of points is read.
func (f Field) LowPass(coarse Grid) Field {
	bins := f.Spectrum()
	return FromSpectrum(f.Grid, bins[:min(len(bins), (coarse.N+1)/2)])
}

// Resample returns f's Fourier series on as many points as another grid has, less the waves above that grid's N/2.
// The domain stays f's own.
func (f Field) Resample(to Grid) Field {
	grid := f.Grid
	grid.N = to.N
	bins := f.Spectrum()
	bins = bins[:min(len(bins), grid.Bins())]
	for bin := range bins {
		scale := float64(grid.N) / float64(f.Grid.N)
		// A Nyquist bin stands for both of the waves ±k, and any other bin for one.
		if 2*bin == f.Grid.N {
			scale /= 2
		}
		if 2*bin == grid.N {
			scale *= 2
		}
		bins[bin] *= complex(scale, 0)
	}
	return FromSpectrum(grid, bins)
}

// Truncate returns [Field.LowPass] of f on the coarse grid's points.
func (f Field) Truncate(coarse Grid) Field { return f.Resample(coarse).LowPass(coarse) }

// Map returns the scalar trajectories whose snapshots are change(snapshot). All that change returns must be on one grid.
func (t Trajectories) Map(change func(Field) Field) Trajectories {
	out := Trajectories{Grid: t.Grid, Times: t.Times, Channels: 1, Coefs: t.Coefs}
	for i := range t.Len() {
		for time := range t.Times {
			f := change(t.At(i, time))
			if out.Values == nil {
				out.Grid, out.Values = f.Grid, make([]float64, 0, t.Len()*len(t.Times)*len(f.Values))
			}
			out.Values = append(out.Values, f.Values...)
		}
	}
	return out
}
