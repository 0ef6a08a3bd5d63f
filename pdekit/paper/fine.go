package paper

import (
	"context"
	"fmt"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/study"
)

// Fine says how to make a family's headline data on a fine grid, late enough that small scales have formed.
type Fine struct {
	Points int
	// From is how long the fields are solved for before the first snapshot.
	From float64
	// Trajectories is the number for training. Validation and test have half as many each.
	Trajectories int
}

// FineAt returns 512 points from t = 1, or less for smoke scale.
func FineAt(s study.Scale) Fine {
	return Fine{Points: study.Pick(s, 256, 512, 512), From: 1, Trajectories: study.Pick(s, 4, 64, 64)}
}

func (f Fine) cuts() []string {
	full := FineAt(study.Paper)
	return []string{cut("fine points", f.Points, full.Points), cut("start", f.From, full.From), cut("trajectories", f.Trajectories, full.Trajectories)}
}

// check refuses coarse grids that the fine one cannot stand for. Products of a coarse field must not alias on it.
func (f Fine) check(grids []int) error {
	for _, n := range grids {
		if n < 4 || 2*n > f.Points {
			return fmt.Errorf("a coarse grid has 4 to %d points, half of the fine grid's, and not %d: choose a size in that range", f.Points/2, n)
		}
	}
	return nil
}

// Generate solves the family from its headline initial fields, with the headline's snapshots after the start.
func (f Fine) Generate(ctx context.Context, family datasets.Family) (datasets.Splits, error) {
	recipe := family.HeadlineRecipe()
	recipe.Grid, recipe.Warmup, recipe.Step = field.Circle(f.Points), f.From, stableStep(family, f.Points)
	recipe.Train, recipe.Validation, recipe.Test = f.Trajectories, (f.Trajectories+1)/2, (f.Trajectories+1)/2
	data, err := datasets.Generate(ctx, family.Equation(), recipe)
	data.Name = family.Name
	return data, err
}

// stableStep is the family's solver step on so many points. The explicit part's stable step shrinks with the grid's spacing.
func stableStep(family datasets.Family, points int) float64 {
	return min(family.HeadlineRecipe().Step, 0.512/float64(points))
}

// Truncate returns the data with only the waves that a grid of so many points holds, on that grid.
func Truncate(data datasets.Splits, points int) datasets.Splits {
	truncate := func(u field.Field) field.Field { return u.Truncate(field.Circle(points)) }
	data.Train, data.Validation, data.Test = data.Train.Map(truncate), data.Validation.Map(truncate), data.Test.Map(truncate)
	return data
}

// TailShare returns the share of the trajectories' energy that a grid of so many points misses.
func TailShare(t field.Trajectories, points int) float64 {
	var tail, all float64
	for bin, energy := range diagnose.MeanEnergies(t) {
		if all += energy; 2*bin >= points {
			tail += energy
		}
	}
	return tail / all
}

// rms returns the root mean square of some values.
func rms(values []float64) float64 { return field.Field{Values: values}.Norm() }
