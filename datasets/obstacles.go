package datasets

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/solve"
)

// ObstacleRecipe says how [GenerateObstacles] makes data. Its Step is that of [solve.Upwind].
type ObstacleRecipe struct {
	Recipe
	Obstacles solve.Rectangles
}

// Drift is the equation of the paper's geometry experiment, with its velocity cx, cy and its viscosity nu.
var Drift = equation.MustParse("u_t = -cx*u_x - cy*u_y + nu*lap(u)").With("cx", 0.5).With("cy", 0.3).With("nu", 2e-3)

// GeometryRecipe returns the recipe of the paper's geometry experiment on the unit square. The paper has 64 points a side.
func GeometryRecipe(points int) ObstacleRecipe {
	r := ObstacleRecipe{Recipe: headline(), Obstacles: solve.Rectangles{Count: 3, Shortest: 6.0 / 64, Longest: 16.0 / 64}}
	r.Grid = field.Grid{N: points, Period: 1, Y: field.Axis{N: points, Period: 1}}
	r.Snapshots, r.Dt, r.Step = 20, 0.048, 4e-3
	return r
}

// GenerateObstacles is [Generate] with [solve.Upwind], and a random layout of obstacles in each trajectory's mask.
// No layout is in two splits: one that an earlier split has is drawn again.
func GenerateObstacles(ctx context.Context, eq equation.Equation, r ObstacleRecipe) (Splits, error) {
	if err := r.Obstacles.Validate(); err != nil {
		return Splits{}, err
	}
	splits, err := r.generate(eq, func(starts []field.Field, times []float64, coefs map[string][]float64) (solve.Solution, error) {
		if starts[0].Mask == nil { // After a warm-up they have their masks.
			if err := r.layOut(starts); err != nil {
				return solve.Solution{}, err
			}
		}
		return solve.Upwind(ctx, eq, starts, times, solve.UpwindOptions{Step: r.Step, Coefs: coefs})
	})
	if err != nil {
		return Splits{}, err
	}
	splits.Name += fmt.Sprintf(" around %d obstacles", r.Obstacles.Count)
	provenance.Record(func() provenance.Step { return splits.Step("data made", r.Seeds[:]...) })
	return splits, nil
}

// layOut gives a mask to each start of the three splits.
func (r ObstacleRecipe) layOut(starts []field.Field) error {
	const tries = 1000
	owners := map[string]int{}
	for split, count := range []int{r.Train, r.Validation, r.Test} {
		random := rand.New(rand.NewPCG(r.Seeds[split], 0))
		for i := range starts[:count] {
			for try := 0; starts[i].Mask == nil; try++ {
				if try == tries {
					return fmt.Errorf("%d obstacles on %s points leave too few layouts for each split to have its own: use more points, or another number of obstacles", r.Obstacles.Count, r.Grid.Size())
				}
				mask := r.Obstacles.Draw(r.Grid, random)
				key := make([]byte, len(mask))
				for at, inside := range mask {
					key[at] = byte(inside)
				}
				if owner, taken := owners[string(key)]; (!taken || owner == split) && slices.Contains(mask, 0) {
					starts[i].Mask, owners[string(key)] = mask, split
				}
			}
		}
		starts = starts[count:]
	}
	return nil
}
