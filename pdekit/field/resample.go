package field

import "math/cmplx"

// resized returns the grid with as many points as another, in each direction that both have.
func (g Grid) resized(like Grid) Grid {
	if g.N = like.N; g.Planar() && like.Planar() {
		g.Y.N = like.Y.N
	}
	return g
}

// LowPass returns f, on its own grid, with only the waves that the coarse grid holds whole: those below its N/2 in each
// direction. Only the coarse grid's numbers of points are read, and one in one dimension takes nothing from y.
func (f Field) LowPass(coarse Grid) Field {
	bins := f.Spectrum()
	for bin := range bins {
		if i, j := f.Grid.Wave(bin); 2*max(i, -i) >= coarse.N || coarse.Planar() && 2*j >= coarse.Y.N {
			bins[bin] = 0
		}
	}
	return FromSpectrum(f.Grid, bins)
}

// Resample returns f's Fourier series on as many points as another grid has, less the waves above that grid's N/2 in
// either direction. The domain stays f's own.
func (f Field) Resample(to Grid) Field {
	grid, from := f.Grid.resized(to), f.Spectrum()
	bins, scale := make([]complex128, grid.Bins()), complex(float64(grid.Points())/float64(f.Grid.Points()), 0)
	for bin := range bins {
		i, j := grid.Wave(bin)
		// A Nyquist bin stands for both of the waves ±k, and any other bin for one.
		for _, a := range []int{i, -i}[:sides(i, grid.N)] {
			for _, b := range []int{j, -j}[:sides(j, grid.Y.N)] {
				bins[bin] += scale * f.Grid.amplitude(from, a, b)
			}
		}
	}
	return FromSpectrum(grid, bins)
}

// sides is 2 for the Nyquist wave of n points, and otherwise 1.
func sides(wave, n int) int {
	if wave != 0 && 2*max(wave, -wave) == n {
		return 2
	}
	return 1
}

// amplitude returns the part of a spectrum that belongs to any one wave, stored or not.
func (g Grid) amplitude(bins []complex128, i, j int) complex128 {
	switch {
	case 2*max(i, -i) > g.N || 2*max(j, -j) > g.Y.N:
		return 0
	case j < 0 || i < 0 && !g.Planar():
		return cmplx.Conj(g.amplitude(bins, -i, -j))
	}
	return bins[(i+g.N)%g.N*(g.Y.N/2+1)+j] * complex(1/float64(sides(i, g.N)*sides(j, g.Y.N)), 0)
}

// Truncate returns [Field.LowPass] of f on the coarse grid's points.
func (f Field) Truncate(coarse Grid) Field { return f.Resample(coarse).LowPass(coarse) }

// Map returns the scalar trajectories whose snapshots are change(snapshot). All that change returns must be on one grid.
// Masks are kept as they are, so give new ones if the grid changes.
func (t Trajectories) Map(change func(Field) Field) Trajectories {
	out := Trajectories{Grid: t.Grid, Times: t.Times, Channels: 1, Coefs: t.Coefs, Masks: t.Masks, Tasks: t.Tasks}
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
