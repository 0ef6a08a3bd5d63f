package diagnose

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/field"
)

// shell is the waves that one grid holds and a slightly coarser one does not.
type shell struct {
	// grid holds this shell and those before it.
	grid field.Grid
	// top is the shell's highest wavenumber as a share of the data grid's N/2.
	top float64
	// white is the part of the energy of white noise that falls in the shell.
	white float64
}

// spectra holds mean squares by shell, each divided by the shell's white, so that noise of deviation σ is σ² in all.
type spectra struct {
	shells []shell
	// shellOf is each bin's shell.
	shellOf               []int
	state, rate, residual []float64
	// solver is nil if it was not used, and fitted unless the fit found a wrong coefficient.
	solver, fitted []float64
	dt             float64
}

func newSpectra(p pairs, residuals []field.Field) spectra {
	s, n := spectra{dt: p.dt}, slices.Max(p.Grid.Dims())
	// Shells are one wave wide at first, and then grow, so that a fine grid has few.
	for k := 0; k < n/2; k = max(k+1, k*17/16) {
		s.shells = append(s.shells, shell{grid: refined(p.Grid, (float64(2*k)+0.5)/float64(n)), top: float64(2*k) / float64(n)})
	}
	s.shells = append(s.shells, shell{grid: refined(p.Grid, 2), top: 1})
	// A spike has the same energy in every wave, as white noise has on average.
	spike := field.Field{Grid: p.Grid, Values: make([]float64, p.Grid.Points())}
	spike.Values[0] = math.Sqrt(float64(p.Grid.Points()))
	for bin, white := range spike.Energies() {
		i, j := p.Grid.Wave(bin)
		first := sort.Search(len(s.shells), func(at int) bool {
			g := s.shells[at].grid
			return 2*max(i, -i) < g.N && 2*max(j, -j) < max(g.Y.N, 1)
		})
		s.shellOf = append(s.shellOf, first)
		s.shells[first].white += white
	}
	states := p.Starts()
	for i := range p.Len() {
		states = append(states, p.At(i, 1))
	}
	s.state, s.rate, s.residual = s.energies(states), s.energies(p.rates()), s.energies(residuals)
	return s
}

func (s spectra) energies(fields []field.Field) []float64 {
	energies := make([]float64, len(s.shells))
	for _, f := range fields {
		for bin, e := range f.Energies() {
			energies[s.shellOf[bin]] += e / s.shells[s.shellOf[bin]].white / float64(len(fields))
		}
	}
	return energies
}

// level returns the mean of the energies over the shells whose top is above from and at most to. It is +Inf if there are none.
func (s spectra) level(energies []float64, from, to float64) float64 {
	var sum, weight float64
	for i, shell := range s.shells {
		if shell.top > from && shell.top <= to {
			sum, weight = sum+energies[i]*shell.white, weight+shell.white
		}
	}
	if weight == 0 {
		return math.Inf(1)
	}
	return sum / weight
}

// noise estimates the deviation of noise that is independent from point to point and from snapshot to snapshot.
// Such noise is in every wave of u and of its change, and at most points, so the least of the three bounds it.
// A front also fills the short waves, but only at a few points, and with less as the waves get shorter.
func (s spectra) noise(p pairs) float64 {
	variance := math.Inf(1)
	for from := 0.0; from < 1; from += 0.25 {
		variance = min(variance, s.level(s.state, from, from+0.25), s.level(s.rate, from, from+0.25)*s.dt*s.dt/2)
	}
	rough, floor := roughness(p.sample(probeValues).Trajectories), s.level(s.state, 0.4, 1)
	switch flat := s.level(s.state, 0.4, 0.6) < 1.4*s.level(s.state, 0.8, 1); {
	case !flat:
		return min(math.Sqrt(variance), rough)
	case 4*rough*rough > floor && 100*s.level(s.rate, 0.4, 1) < s.level(s.residual, 0.4, 1):
		// A flat floor at most points that stays put, where the equation would move it, is an offset in each sensor.
		return math.Sqrt(floor)
	}
	// A flat spectrum is noise even if it is at few points, as noise in proportion to u can be.
	return math.Sqrt(variance)
}

// roughness returns the deviation of the normal noise that would give the median size of u's sixth differences.
func roughness(t field.Trajectories) float64 {
	stencil, dims := []float64{1, -6, 15, -20, 15, -6, 1}, t.Grid.Dims()
	var sizes []float64
	for line := range slices.Chunk(t.Values, dims[len(dims)-1]) {
		for i := range line {
			sum := 0.0
			for j, weight := range stencil {
				sum += weight * line[(i+j)%len(line)]
			}
			sizes = append(sizes, math.Abs(sum))
		}
	}
	slices.Sort(sizes)
	const medianOfNormal = 0.6745
	return sizes[len(sizes)/2] / medianOfNormal / floats.Norm(stencil, 2)
}

// bands returns a grid that holds the waves above the noise, and the grid past which the data's waves were cut off.
// That is the data's own, unless the spectrum ends in a cliff, as it does after a solver's dealiasing.
func (s spectra) bands(noise float64) (signal, edge field.Grid) {
	last := len(s.shells) - 1
	floor, top := max(4*noise*noise, 1e-20*slices.Max(s.state[min(1, last):])), last
	// One thin shell of noise may pass the floor by chance, so those just below it are counted in too.
	for top > min(1, last) && min(s.state[top], s.level(s.state, 0.7*s.shells[top].top, s.shells[top].top)) <= floor {
		top--
	}
	signal, edge = s.shells[top].grid, s.shells[max(last-1, 0)].grid
	if top < last && s.shells[top].top > 0.4 && s.state[top] > 100*slices.Max(s.state[top+1:]) {
		edge = signal
	}
	return signal, edge
}
