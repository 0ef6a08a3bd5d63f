package diagnose

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

const (
	// The number of grid values in the first snapshots of each sample: for the residual and the spectra,
	// for the closure term, and for the solver and the fit.
	surveyValues, closureValues, probeValues = 1 << 18, 1 << 16, 1 << 14
	// However large the grid, the first sample has twice this many pairs, and the others this many, if the data does.
	leastPairs = 2
	// solverWork is the most steps times values in one call of the solver, and leastSteps the steps that it may always take.
	solverWork, leastSteps = 1 << 24, 32
	// fitWork is the same for each of a fit's many calls, which take fewer pairs to keep to it.
	fitWork = 1 << 21
)

// pairs is neighbouring snapshots, each pair as a trajectory of its own from time 0 to dt, with the equation to test on them.
type pairs struct {
	field.Trajectories
	eq equation.Equation
	dt float64
	// from holds where [pairsOf] found each pair.
	from []Place
}

// pairsOf takes one pair from each of equal stretches of t's, until it has about that many values in their first snapshots.
func pairsOf(eq equation.Equation, t field.Trajectories, dt float64, values int) pairs {
	each := len(t.Times) - 1
	total := t.Len() * each
	count := min(total, max(values/t.Grid.Points(), leastPairs))
	p := pairs{field.NewTrajectories(t.Grid, []float64{0, dt}, count), eq, dt, nil}
	p.Coefs = map[string][]float64{}
	for i := range count {
		// A fixed place in each stretch could fall on the same time in every trajectory.
		from, to := i*total/count, (i+1)*total/count
		pair := from + int(math.Mod(float64(i+1)*math.Phi, 1)*float64(to-from))
		p.from = append(p.from, Place{pair / each, t.Times[pair%each]})
		for side := range 2 {
			copy(p.At(i, side).Values, t.At(pair/each, pair%each+side).Values)
		}
		for _, name := range eq.Unbound() {
			p.Coefs[name] = append(p.Coefs[name], t.Coefs[name][pair/each])
		}
	}
	return p
}

func (p pairs) sample(values int) pairs { return pairsOf(p.eq, p.Trajectories, p.dt, values) }

func (p pairs) mapped(change func(field.Field) field.Field) pairs {
	return pairs{p.Map(change), p.eq, p.dt, p.from}
}

// rates returns each (u₁ − u₀)/Δt.
func (p pairs) rates() []field.Field {
	rates := make([]field.Field, p.Len())
	for i := range rates {
		rates[i] = p.At(i, 1).Sub(p.At(i, 0)).Scale(1 / p.dt)
	}
	return rates
}

func (p pairs) rate() float64 { return rootMeanSquare(p.rates()) }

func (p pairs) share(fields []field.Field) float64 { return rootMeanSquare(fields) / p.rate() }

func rootMeanSquare(fields []field.Field) float64 {
	norm := 0.0
	for _, f := range fields {
		norm = math.Hypot(norm, f.Norm())
	}
	return norm / math.Sqrt(float64(max(len(fields), 1)))
}

func lowPassed(fields []field.Field, band field.Grid) []field.Field {
	low := make([]field.Field, len(fields))
	for i, f := range fields {
		low[i] = f.LowPass(band)
	}
	return low
}

// residuals returns each pair's Crank–Nicolson residual.
func (p pairs) residuals() ([]field.Field, error) {
	residuals := make([]field.Field, p.Len())
	for i := range residuals {
		var err error
		if residuals[i], err = Residual(Bind(p.eq, p.Trajectories, i), p.At(i, 0), p.At(i, 1), p.dt); err != nil {
			return nil, err
		}
	}
	return residuals, nil
}

// outlier returns the worst pair of a trajectory that holds nearly all of the residuals' energy, among three or more,
// or else one pair that holds most of it, among ten or more. It is nil if they are spread out.
func (p pairs) outlier(residuals []field.Field) *Place {
	energies, byTrajectory := make([]float64, len(residuals)), map[int]float64{}
	for i, r := range residuals {
		energies[i] = r.Norm() * r.Norm()
		byTrajectory[p.from[i].Trajectory] += energies[i]
	}
	worst, total := floats.MaxIdx(energies), floats.Sum(energies)
	if len(byTrajectory) >= 3 && byTrajectory[p.from[worst].Trajectory] > 0.95*total || len(energies) >= 10 && energies[worst] > 0.75*total {
		return &p.from[worst]
	}
	return nil
}

// denoised returns the pairs with only the band's waves, unless the equation has no value without the rest.
func (p pairs) denoised(band field.Grid) pairs {
	low := p.mapped(func(u field.Field) field.Field { return u.LowPass(band) })
	if _, err := low.residuals(); err != nil {
		return p
	}
	return low
}

// rounding returns the share by which the residual changes when u, less its mean, is rounded to float32.
func (p pairs) rounding() float64 {
	whole := field.Field{Values: p.Values}
	mean, peak := whole.Mean(), whole.Peak()
	single := p.mapped(func(u field.Field) field.Field {
		u = u.Scale(1)
		for i, v := range u.Values {
			u.Values[i] = mean + peak*float64(float32((v-mean)/peak))
		}
		return u
	})
	exact, _ := p.residuals()
	rounded, err := single.residuals()
	if err != nil {
		return 0
	}
	return p.share(differences(rounded, exact))
}

func differences(a, b []field.Field) []field.Field {
	gaps := make([]field.Field, len(a))
	for i := range gaps {
		gaps[i] = a[i].Sub(b[i])
	}
	return gaps
}

// misses returns each (u₁ − the solver's step from u₀)/Δt, with the interval cut into that many steps.
func (p pairs) misses(ctx context.Context, steps int) ([]field.Field, error) {
	solved, err := solve.Attempt(ctx, p.eq, p.Starts(), p.Coefs, p.dt, steps)
	if err != nil {
		return nil, err
	}
	misses := make([]field.Field, p.Len())
	for i := range misses {
		misses[i] = p.At(i, 1).Sub(solved.At(i, 1)).Scale(1 / p.dt)
	}
	return misses, nil
}

// convergedMisses doubles the solver's steps until that changes the misses by under a hundredth of themselves,
// or by under 10⁻⁵ of the rate. It returns the last misses and their number of steps.
func (p pairs) convergedMisses(ctx context.Context) ([]field.Field, int, error) {
	limit := max(solverWork/(p.Len()*p.Grid.Points()), leastSteps)
	var last []field.Field
	failure := "has not converged"
	for steps := 1; steps <= limit; steps *= 2 {
		misses, err := p.misses(ctx, steps)
		_, blewUp := errors.AsType[*solve.BlowUpError](err)
		switch {
		case blewUp && 2*steps > limit:
			failure = "blows up"
		case err != nil && !blewUp:
			return nil, 0, err
		case err == nil && last != nil && p.share(differences(misses, last)) < max(p.share(misses)/100, 1e-5):
			return misses, steps, nil
		}
		last = misses
	}
	return nil, 0, fmt.Errorf("it %s in the %d steps that an audit allows from one snapshot to the next", failure, 1<<(bits.Len(uint(limit))-1))
}

// stepError is the share, within a band, of the Crank–Nicolson residual of the solver's own steps: the error of that rule.
func (p pairs) stepError(misses []field.Field, band field.Grid) float64 {
	solved := p.mapped(func(u field.Field) field.Field { return u })
	for i, miss := range misses {
		copy(solved.At(i, 1).Values, p.At(i, 1).Sub(miss.Scale(p.dt)).Values)
	}
	residuals, err := solved.residuals()
	if err != nil {
		return math.Inf(1)
	}
	return p.share(lowPassed(residuals, band))
}

// refined returns a grid on the same domain with factor times the points in each direction.
func refined(g field.Grid, factor float64) field.Grid {
	g.N, g.Y.N = int(math.Ceil(factor*float64(g.N))), int(math.Ceil(factor*float64(g.Y.N)))
	return g
}

// followsOnFinerGrid reports whether the solver follows the data once dealiasing takes none of the data's waves from it.
func (p pairs) followsOnFinerGrid(ctx context.Context) bool {
	fine := p.mapped(func(u field.Field) field.Field { return u.Resample(refined(p.Grid, 1.5)) })
	misses, _, err := fine.convergedMisses(ctx)
	return err == nil && fine.share(misses) <= Tolerance
}

// closure estimates the root mean square of the closure term, which needs the waves that the data lacks, by its mirror
// image: the part of the nonlinear terms that falls beyond the band's edge. It also returns that of the whole of those terms.
func (p pairs) closure(edge field.Grid) (beyond, whole float64) {
	rest, ok := p.eq.Remainder()
	if !ok {
		return 0, 0
	}
	var tails, terms []field.Field
	for i, u := range p.Starts() {
		// Between the points u may leave the domain of a log or a root. Such a snapshot says nothing.
		if term, err := Bind(rest, p.Trajectories, i).Rate(u.Resample(refined(p.Grid, 2))); err == nil {
			tails, terms = append(tails, Tail(term, edge)), append(terms, term)
		}
	}
	return rootMeanSquare(tails), rootMeanSquare(terms)
}
