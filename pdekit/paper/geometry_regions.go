package paper

import (
	"math"

	"github.com/pdekit/lab/pdekit/field"
)

// Regions names the parts of a domain: the obstacles, what lies within 1/16 of its side from one in both directions, and the rest.
var Regions = []string{"inside the obstacles", "beside them", "far from them"}

// The places of the regions.
const insideRegion, besideRegion, farRegion = 0, 1, 2

// RegionErrors returns the root mean square error in each of the [Regions], over all snapshots but the first, as a share
// of the truth's root mean square on the whole grid. Both have one shape, in two dimensions. An empty region gets NaN.
func RegionErrors(predicted, truth field.Trajectories) []float64 {
	errors, counts := make([]float64, len(Regions)), make([]float64, len(Regions))
	var energy, total float64
	for i := range truth.Len() {
		regions := regionsOf(truth.Grid, truth.Mask(i))
		for time := 1; time < len(truth.Times); time++ {
			got := predicted.At(i, time).Values
			for at, want := range truth.At(i, time).Values {
				errors[regions[at]] += (got[at] - want) * (got[at] - want)
				counts[regions[at]]++
				energy, total = energy+want*want, total+1
			}
		}
	}
	for k, sum := range errors {
		if math.IsNaN(sum) {
			sum = math.Inf(1)
		}
		errors[k] = math.Sqrt(sum / counts[k] / (energy / total))
	}
	return errors
}

// regionsOf returns the region of each point.
func regionsOf(grid field.Grid, mask []float64) []int {
	nx, ny := grid.N, max(grid.Y.N, 1)
	reachX, reachY := max(1, nx/16), max(1, ny/16)
	regions := make([]int, grid.Points())
	for at := range regions {
		regions[at] = farRegion
	}
	for at, inside := range mask {
		if inside < 0.5 {
			continue
		}
		for i := at/ny - reachX; i <= at/ny+reachX; i++ {
			for j := at%ny - reachY; j <= at%ny+reachY; j++ {
				near := (i+nx)%nx*ny + (j+ny)%ny
				regions[near] = min(regions[near], besideRegion)
			}
		}
		regions[at] = insideRegion
	}
	return regions
}
