package diagnose

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/field"
)

// negligible is the share of the typical size below which a snapshot, or the variation in one, counts as nothing.
const negligible = 1e-6

// Scorable refuses a trajectory of truth that is one value after its start, if that is nearer to level than a tenth of the
// typical distance. Its relative error would divide by next to nothing, and swamp those of all the others.
// The typical distance is the root mean square in truth or in train, whichever is larger.
func Scorable(truth, train field.Trajectories, level float64) error {
	if len(truth.Times) < 2 {
		return nil
	}
	typical := max(distanceFrom(level, truth.Values), distanceFrom(level, train.Values))
	for i := range truth.Len() {
		value, flat := truth.At(i, 1).Values[0], true
		for t := 1; flat && t < len(truth.Times); t++ {
			u := truth.At(i, t).Values
			flat = max(floats.Max(u)-value, value-floats.Min(u)) <= negligible*typical
		}
		if flat && math.Abs(value-level) <= 0.1*typical {
			return fmt.Errorf("trajectory %d of %d, counting from 0, is %.3g everywhere, and an error is relative to the distance from %.3g, so it has none that means anything: leave it out of the data",
				i, truth.Len(), value, level)
		}
	}
	return nil
}

// distanceFrom returns the root mean square of values − level, and 0 for no values.
func distanceFrom(level float64, values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += (v - level) * (v - level)
	}
	return math.Sqrt(sum / float64(max(len(values), 1)))
}
