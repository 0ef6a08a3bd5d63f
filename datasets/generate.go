package datasets

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/solve"
	"gonum.org/v1/gonum/floats"
)

// Recipe says how [Generate] makes data. Copy [Headline] and edit the copy.
type Recipe struct {
	Grid field.Grid
	// Train, Validation and Test are the numbers of trajectories.
	Train, Validation, Test int
	// Snapshots counts the stored times 0, Dt, 2·Dt, ...
	Snapshots int
	Dt        float64
	// Step is the solver's step. Zero finds one that has converged.
	Step float64
	// Initial fields are Mean plus wavenumbers 1 to Modes, whose sum has Amplitude as its largest absolute value.
	Modes           int
	Mean, Amplitude float64
	// Warmup is how long each is solved for before its first stored time, as to reach a chaotic attractor.
	Warmup float64
	// Seeds are those of the training, validation and test splits, and must differ.
	Seeds [3]uint64
	// Ranges has an entry for each coefficient that the equation leaves unbound. Each trajectory draws its own value.
	Ranges map[string]Range
}

// Range is the interval from which a coefficient is drawn uniformly.
type Range struct{ Low, High float64 }

// Headline is the recipe of the paper's headline experiment, with a converged step so that it suits any equation.
var Headline = headline()

func headline() Recipe {
	return Recipe{
		Grid:  field.Circle(64),
		Train: 64, Validation: 32, Test: 32,
		Snapshots: 40, Dt: 5e-3,
		Modes: 4, Amplitude: 1,
		Seeds: [3]uint64{10, 55, 99},
	}
}

// Generate solves eq from random initial fields. The same recipe gives the same bits.
// A split depends on its own seed alone, and asking for more trajectories keeps the first ones.
func Generate(ctx context.Context, eq equation.Equation, r Recipe) (Splits, error) {
	splits, err := r.generate(eq, func(starts []field.Field, times []float64, coefs map[string][]float64) (solve.Solution, error) {
		return solve.Run(ctx, eq, starts, times, solve.Options{Step: r.Step, Coefs: coefs})
	})
	if err == nil {
		provenance.Record(func() provenance.Step { return splits.Step("data made", r.Seeds[:]...) })
	}
	return splits, err
}

// generate draws the starts and coefficients of all three splits, and has run solve from them.
func (r Recipe) generate(eq equation.Equation, run func(starts []field.Field, times []float64, coefs map[string][]float64) (solve.Solution, error)) (Splits, error) {
	if err := r.check(eq); err != nil {
		return Splits{}, err
	}
	var starts []field.Field
	coefs := map[string][]float64{}
	for i, count := range []int{r.Train, r.Validation, r.Test} {
		starts = append(starts, solve.RandomFields(r.Grid, count, r.Modes, r.Amplitude, r.Seeds[i])...)
		for name, span := range r.Ranges {
			random := rand.New(rand.NewPCG(r.Seeds[i], uint64(crc32.ChecksumIEEE([]byte(name)))))
			for range count {
				coefs[name] = append(coefs[name], span.Low+(span.High-span.Low)*random.Float64())
			}
		}
	}
	for _, start := range starts {
		floats.AddConst(r.Mean, start.Values)
	}
	if r.Warmup > 0 {
		warm, err := run(starts, []float64{-r.Warmup, 0}, coefs)
		if err != nil {
			return Splits{}, fmt.Errorf("in the warm-up: %w", err)
		}
		starts = warm.Window(1, 2).Starts()
	}
	all, err := run(starts, evenTimes(r.Snapshots, r.Dt), coefs)
	if err != nil {
		return Splits{}, err
	}
	return Splits{
		Name:       eq.String(),
		Train:      all.Select(0, r.Train),
		Validation: all.Select(r.Train, r.Train+r.Validation),
		Test:       all.Select(r.Train+r.Validation, len(starts)),
	}, nil
}

func evenTimes(count int, dt float64) []float64 {
	times := make([]float64, count)
	for i := range times {
		times[i] = float64(i) * dt
	}
	return times
}

func positive(v float64) bool { return v > 0 && !math.IsInf(v, 1) }

func (r Recipe) check(eq equation.Equation) error {
	if err := eq.Err(); err != nil {
		return err
	}
	size := (float64(r.Train) + float64(r.Validation) + float64(r.Test)) * float64(r.Snapshots) * float64(r.Grid.N) * float64(max(r.Grid.Y.N, 1))
	waves := (slices.Max(r.Grid.Dims()) - 1) / 2
	switch {
	case r.Grid.N < minPoints || !positive(r.Grid.Period):
		return fmt.Errorf("the recipe's Grid has %d points and period %g: start from datasets.Headline, or set Grid to field.Circle(64)", r.Grid.N, r.Grid.Period)
	case r.Grid.Planar() && (r.Grid.Y.N < minPoints || !positive(r.Grid.Y.Period)):
		return fmt.Errorf("the recipe's Grid has %d points and period %g in y: set both, as field.Torus(64, 64) does", r.Grid.Y.N, r.Grid.Y.Period)
	case min(r.Train, r.Validation, r.Test) < 1:
		return fmt.Errorf("the recipe's Train, Validation and Test are %d, %d and %d: each needs at least 1 trajectory", r.Train, r.Validation, r.Test)
	case r.Snapshots < 2 || !positive(r.Dt):
		return fmt.Errorf("the recipe has %d Snapshots and Dt = %g: it needs at least 2 and a positive Dt", r.Snapshots, r.Dt)
	case r.Modes < 1 || r.Modes > waves:
		return fmt.Errorf("the recipe's Modes is %d: a grid of %s points holds 1 to %d", r.Modes, r.Grid.Size(), waves)
	case !positive(r.Amplitude):
		return fmt.Errorf("the recipe's Amplitude is %g: it must be positive", r.Amplitude)
	case r.Warmup != 0 && !positive(r.Warmup):
		return fmt.Errorf("the recipe's Warmup is %g: it must be a length of time, or 0 for none", r.Warmup)
	case r.Seeds[0] == r.Seeds[1] || r.Seeds[0] == r.Seeds[2] || r.Seeds[1] == r.Seeds[2]:
		return fmt.Errorf("the recipe's Seeds are %v: they must differ, or the splits would share trajectories", r.Seeds)
	case size > MaxValues:
		return fmt.Errorf("the recipe makes %.3g values and the limit is %d: use fewer trajectories, snapshots or points", size, MaxValues)
	}
	unbound := eq.Unbound()
	for _, name := range slices.Sorted(maps.Keys(r.Ranges)) {
		if !slices.Contains(unbound, name) {
			return fmt.Errorf("the recipe has a range for %q, which is not an unbound coefficient of %v: remove the range, or leave that name unbound", name, eq)
		}
		if span := r.Ranges[name]; span.Low != span.High && !positive(span.High-span.Low) {
			return fmt.Errorf("the recipe's range for %q is %g to %g: it must be finite, with Low ≤ High", name, span.Low, span.High)
		}
	}
	for _, name := range unbound {
		if _, ok := r.Ranges[name]; !ok {
			return fmt.Errorf("%s has no value: bind it with With(%[1]q, value), or give the recipe a range for it", name)
		}
	}
	return nil
}
