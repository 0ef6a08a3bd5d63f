package datasets

import (
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// firstRepeat looks for trajectory i of a and j of b, among the pairs that count, of which one starts on the other's path.
// Only starts are looked up, because unrelated trajectories may end in one steady state.
func firstRepeat(a, b field.Trajectories, counts func(i, j int) bool) (i, j int, found bool) {
	if i, j, found = startsOnPath(a, b, counts); found {
		return i, j, true
	}
	j, i, found = startsOnPath(b, a, func(j, i int) bool { return counts(i, j) })
	return i, j, found
}

// startsOnPath looks for a trajectory j of starts whose first step is also a step of trajectory i of paths.
func startsOnPath(paths, starts field.Trajectories, counts func(i, j int) bool) (i, j int, found bool) {
	byStart := map[uint64][]int{}
	for j, start := range starts.Starts() {
		key := fingerprint(start)
		byStart[key] = append(byStart[key], j)
	}
	for i := range paths.Len() {
		for time := range len(paths.Times) - 1 {
			now, next := paths.At(i, time), paths.At(i, time+1)
			for _, j := range byStart[fingerprint(now)] {
				if counts(i, j) && sameStep(now, next, starts.At(j, 1)) {
					return i, j, true
				}
			}
		}
	}
	return 0, 0, false
}

// sameStep reports whether other lies where the step from now to next ends: to float32's precision, or to a ten-thousandth of the step.
func sameStep(now, next, other field.Field) bool {
	return slices.EqualFunc(next.Values, other.Values, func(a, b float64) bool { return singleBits(a) == singleBits(b) }) ||
		field.Distance(other, next) <= 1e-4*field.Distance(now, next)
}

// fingerprint is an FNV-style hash that a float32 copy of the field shares.
func fingerprint(f field.Field) uint64 {
	var hash uint64
	for _, v := range f.Values {
		hash = (hash ^ singleBits(v)) * 0x100000001b3
	}
	return hash
}

// singleBits rounds v to float32's 24 bits, ties to even, but keeps float64's range so that units do not matter.
func singleBits(v float64) uint64 {
	const dropped = 53 - 24
	bits := math.Float64bits(v)
	return (bits + 1<<(dropped-1) - 1 + bits>>dropped&1) >> dropped
}
