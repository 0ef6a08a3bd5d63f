package diagnose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/progress"
)

// Verdict says whether an equation's residual is a valid constraint on some data.
type Verdict string

// The verdicts, in the order in which they are tested.
const (
	// Valid: the data satisfies the Crank–Nicolson residual.
	Valid Verdict = "valid"
	// UnderResolved: the equation couples the waves on the grid to ones that the grid misses.
	UnderResolved Verdict = "under-resolved"
	// CoarseStep: the equation's solver follows the data, and Crank–Nicolson does not.
	CoarseStep Verdict = "coarse-step"
	// Mismatch: the data does not obey the equation. It has other coefficients, other terms or too much noise.
	Mismatch Verdict = "mismatch"
)

const (
	// Tolerance is the largest share of u_t that a valid residual may leave.
	Tolerance = 0.02
	// closureTolerance is the share at which an estimated closure term counts.
	closureTolerance = Tolerance / 2
	// A coefficient is wrong, however small its term, if the fit moves it by more than coefficientTolerance,
	// and so divides by fitGain a misfit of at least leastMisfit.
	coefficientTolerance, fitGain, leastMisfit = 0.05, 3, 1e-4
)

// Findings is the result of an [Audit]. A share is a root mean square divided by that of (u₁ − u₀)/Δt.
type Findings struct {
	Equation equation.Equation
	Verdict  Verdict
	// Residual is the share of the Crank–Nicolson residual.
	Residual float64
	// Rounding is the share that rounding the snapshots to float32, as training does, adds to that residual.
	Rounding float64
	// SolverResidual is the share of the solver-consistent residual. It is NaN if the solver failed or was not needed.
	SolverResidual float64
	// SolverFailure is why the solver could not step from the snapshots.
	SolverFailure error
	// Closure estimates the share of F_N(Pu) − PF(u), where F_N is F on the data's grid: the term that [Closure] gives,
	// and the aliasing of F_N. It is 0 for a linear equation with constant coefficients.
	Closure float64
	// NonRedundancy is ρ_nr: see [Redundancy.Share].
	NonRedundancy float64
	// Noise is the deviation, in u's unit, of independent noise at each point. On clean data it is only an upper bound.
	Noise float64
	// NoiseShare is the share of (u₁ − u₀)/Δt that is such noise.
	NoiseShare float64
	// Coefficients holds the equation's named coefficients, sorted by name.
	Coefficients []Coefficient
	// Misfit and FittedMisfit are the shares that the given and the fitted coefficients leave of the waves above the noise.
	Misfit, FittedMisfit float64
	// Outlier is where the residual is, if it is nearly all in one trajectory or one pair. Otherwise it is nil.
	Outlier *Place
	// Pairs counts the pairs of neighbouring snapshots that were sampled, of AllPairs.
	Pairs, AllPairs int
	// Obstacles says that the data has some. Neither residual knows of them.
	Obstacles bool

	spectra spectra
}

// Place is the pair of snapshots that starts at a time in a trajectory, which counts from 0 among those audited.
type Place struct {
	Trajectory int
	Time       float64
}

// Coefficient is a named coefficient's value in the equation, and the one that fits the data in least squares.
// For one that differs by trajectory a common factor is fitted, and both values are means.
type Coefficient struct {
	Name          string
	Given, Fitted float64
}

// Off reports whether the fitted value is more than 5% from the given one.
func (c Coefficient) Off() bool {
	return math.Abs(c.Fitted-c.Given) > coefficientTolerance*math.Abs(c.Given)
}

// NeedsSolver reports whether to train with the solver-consistent residual in place of Crank–Nicolson's:
// it is valid where the other is not, or neither is valid and it leaves under half as much.
func (f Findings) NeedsSolver() bool {
	trained := math.Hypot(f.Residual, f.Rounding)
	return !f.Obstacles && trained > Tolerance && f.SolverResidual <= max(Tolerance, trained/2)
}

// Audit says, without training, whether eq's residual is a valid constraint on evenly spaced trajectories.
// They supply any coefficient that eq leaves unbound. Large data is sampled, the same way on every call.
func Audit(ctx context.Context, eq equation.Equation, t field.Trajectories) (Findings, error) {
	ctx = progress.With(ctx, nil)
	if err := cmp.Or(eq.Err(), t.Validate()); err != nil {
		return Findings{}, err
	}
	if err := Bind(eq, t, 0).Complete(); err != nil {
		return Findings{}, err
	}
	dt, err := t.Step()
	if err != nil {
		return Findings{}, err
	}
	all := pairsOf(eq, t, dt, max(surveyValues, 2*leastPairs*t.Grid.Points()))
	if all.rate() == 0 {
		return Findings{}, errors.New("the snapshots never change, so there is no step to audit: check which variable and axes were read")
	}
	f := Findings{Equation: eq, SolverResidual: math.NaN(), Pairs: all.Len(), AllPairs: t.Len() * (len(t.Times) - 1), Obstacles: t.HasObstacles()}
	residuals, err := all.residuals()
	if err != nil {
		return Findings{}, err
	}
	f.Residual, f.NonRedundancy = all.share(residuals), NonRedundancy(all.Trajectories, 0).Share()
	f.spectra, f.Outlier = newSpectra(all, residuals), all.outlier(residuals)
	f.Noise = f.spectra.noise(all)
	f.NoiseShare = min(math.Sqrt2*f.Noise/dt/all.rate(), 1)

	few := all.sample(probeValues)
	signal, edge := f.spectra.bands(f.Noise)
	clean := few.denoised(signal)
	closure, nonlinear := all.sample(closureValues).denoised(signal).closure(edge)
	f.Closure, f.Rounding = closure/all.rate(), few.rounding()

	fit := fitCoefficients(ctx, clean, signal, pairs.residuals, nil)
	if math.Hypot(f.Residual, f.Rounding) > Tolerance || fit.decisive() {
		fit = f.consultSolver(ctx, all, clean, signal, fit)
	}
	f.Coefficients, f.Misfit, f.FittedMisfit = fit.coefficients, fit.before, fit.after
	if fit.left != nil {
		last := slices.IndexFunc(f.spectra.shells, func(s shell) bool { return s.grid == signal })
		f.spectra.fitted = f.spectra.energies(fit.left)[:last+1]
	}
	// A closure term that is small beside both the miss and the nonlinear terms is that of a wrong equation.
	closes := f.Closure > closureTolerance && (closure > closureTolerance*nonlinear || f.Closure > f.leastResidual()/4)
	// If the solver follows the data, the grid is to blame only for what it explains.
	closes = closes && !(f.SolverResidual <= Tolerance && f.Closure < f.Residual/2)
	switch {
	case f.Residual <= Tolerance && !fit.decisive():
		f.Verdict = Valid
	case f.Residual > Tolerance && closes:
		f.Verdict = UnderResolved
	case fit.decisive():
		f.Verdict = Mismatch
	case f.SolverResidual <= Tolerance:
		f.Verdict = CoarseStep
	case f.SolverFailure == nil && few.followsOnFinerGrid(ctx):
		f.Verdict, f.Closure = UnderResolved, max(f.Closure, f.SolverResidual)
	default:
		f.Verdict = Mismatch
	}
	return f, ctx.Err()
}

// leastResidual is the share of the better of the two residuals.
func (f Findings) leastResidual() float64 {
	if f.SolverResidual < f.Residual {
		return f.SolverResidual
	}
	return f.Residual
}

// consultSolver measures the solver-consistent residual. It returns the fit, made again with the solver
// if Crank–Nicolson's own error could have bent it.
func (f *Findings) consultSolver(ctx context.Context, all, clean pairs, signal field.Grid, fit fitted) fitted {
	sample := all.sample(probeValues)
	misses, steps, err := sample.convergedMisses(ctx)
	if f.SolverFailure = err; err == nil {
		// Few steps leave time for more pairs, unless one of those needs more steps.
		wider := all.sample(max(fitWork/steps, probeValues))
		if more, err := wider.misses(ctx, steps); err == nil {
			sample, misses = wider, more
		}
		f.SolverResidual, f.spectra.solver = sample.share(misses), f.spectra.energies(misses)
	}
	if len(fit.coefficients) == 0 {
		return fit
	}
	best := clean.shifted(fit.shifts)
	misses, fittedSteps, err := best.convergedMisses(ctx)
	if err == nil && best.stepError(misses, signal) < fit.after/10 {
		return fit
	}
	if steps = max(steps, fittedSteps); steps == 0 {
		return fit
	}
	again := fitCoefficients(ctx, clean.sample(fitWork/steps), signal, func(p pairs) ([]field.Field, error) { return p.misses(ctx, steps) }, fit.shifts)
	if math.IsInf(again.after, 1) {
		return fit
	}
	return again
}

// decisive reports whether the fit shows a coefficient to be wrong.
func (f fitted) decisive() bool {
	return f.before > max(fitGain*f.after, leastMisfit) && slices.ContainsFunc(f.coefficients, Coefficient.Off)
}
