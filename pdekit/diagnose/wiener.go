package diagnose

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/field"
)

// Filter predicts the change of one step as Gain times the spectrum of u − Level.
type Filter struct {
	Gain  []complex128
	Level float64
}

// Wiener returns the filter with the least squared error on the changes δ = u₁ − u₀: Σ δ̂(k)·û₀(k)* / Σ |û₀(k)|².
// No map that is linear and commutes with shifts does better. A mode that the data leaves empty, to float32's
// precision, gets a gain of zero.
func Wiener(t field.Trajectories, level float64) Filter {
	f, power := Filter{make([]complex128, t.Grid.Bins()), level}, make([]float64, t.Grid.Bins())
	befores, afters, _ := t.Pairs()
	for i, before := range befores {
		change := afters[i].Sub(before).Spectrum()
		for k, u := range f.spectrum(before) {
			f.Gain[k] += change[k] * cmplx.Conj(u)
			power[k] += real(u * cmplx.Conj(u))
		}
	}
	empty := 1e-14 * slices.Max(power)
	for k := range f.Gain {
		if f.Gain[k] /= complex(power[k], 0); power[k] <= empty {
			f.Gain[k] = 0
		}
	}
	return f
}

func (f Filter) spectrum(u field.Field) []complex128 {
	bins := u.Spectrum()
	bins[0] -= complex(f.Level*float64(u.Grid.Points()), 0)
	return bins
}

// Change returns the filter's prediction of u₁ − u.
func (f Filter) Change(u field.Field) field.Field {
	bins := f.spectrum(u)
	for k := range bins {
		bins[k] *= f.Gain[k]
	}
	return field.FromSpectrum(u.Grid, bins)
}

// Redundancy holds, bin by bin, the energy of the changes in some trajectories and of what the [Wiener] filter misses.
type Redundancy struct{ Change, Missed []float64 }

// NonRedundancy fits the [Wiener] filter to the trajectories, and measures it on them.
func NonRedundancy(t field.Trajectories, level float64) Redundancy {
	filter, r := Wiener(t, level), Redundancy{make([]float64, t.Grid.Bins()), make([]float64, t.Grid.Bins())}
	befores, afters, _ := t.Pairs()
	for i, before := range befores {
		change := afters[i].Sub(before)
		floats.Add(r.Change, change.Energies())
		floats.Add(r.Missed, change.Sub(filter.Change(before)).Energies())
	}
	return r
}

// Share returns ρ_nr = ‖δ − A·u‖/‖δ‖, the share of the change that the best linear filter A misses.
// It is 0 for a linear equation whose coefficients are the same in every trajectory.
func (r Redundancy) Share() float64 { return math.Sqrt(floats.Sum(r.Missed) / floats.Sum(r.Change)) }

// Weighted is [Redundancy.Share] with each bin's energy multiplied by |symbol|².
// With an equation's linear symbol it stresses the stiff modes.
func (r Redundancy) Weighted(symbol []complex128) float64 {
	var missed, change float64
	for k, s := range symbol {
		weight := real(s * cmplx.Conj(s))
		missed, change = missed+weight*r.Missed[k], change+weight*r.Change[k]
	}
	return math.Sqrt(missed / change)
}
