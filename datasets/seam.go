package datasets

import (
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// ends is what a field's values say of its first and last points.
type ends int

const (
	distinctEnds ends = iota
	repeatedEnd
	flatEnds  // nothing happens near them, so the values cannot tell
	noisyEnds // they differ, but as noise would and not as neighbours do
	jumpingEnds
)

// examineEnds finds a repeated end where the first and last values are far closer than their neighbours in every snapshot.
// So are those of a symmetric field on cell centres, but that one is smooth across the seam with both points kept.
func examineEnds(t field.Trajectories) ends {
	var gap, neighbours, roughKept, roughDropped float64
	last := t.Grid.N - 1
	for u := range slices.Chunk(t.Values, t.Grid.N) {
		gap = max(gap, math.Abs(u[last]-u[0]))
		neighbours = max(neighbours, math.Abs(u[1]-u[0]), math.Abs(u[last]-u[last-1]))
		roughKept = max(roughKept, seamRoughness(u))
		roughDropped = max(roughDropped, seamRoughness(u[:last]))
	}
	switch {
	case max(gap, neighbours) <= 1e-9*largest(t.Values):
		return flatEnds
	case gap <= neighbours/100 && roughKept >= roughDropped/8:
		return repeatedEnd
	case repeatsUnderNoise(t):
		return noisyEnds
	case jumps(t):
		return jumpingEnds
	}
	return distinctEnds
}

// seamRoughness is the fourth difference of a periodic sequence at its first point.
func seamRoughness(u []float64) float64 {
	n := len(u)
	return math.Abs(u[n-2] - 4*u[n-1] + 6*u[0] - 4*u[1] + u[2])
}

// repeatsUnderNoise regresses the step across the seam on the slope beside it. The coefficient is 1 if the ends are a
// cell apart, and 0 if they are one point. The slope on the other side is the instrument, so that noise does not bias it.
func repeatsUnderNoise(t field.Trajectories) bool {
	n := t.Grid.N
	if n < 8 {
		return false
	}
	var stepLeft, rightLeft, steps, stepRight, rights, lefts, count float64
	unit := largest(t.Values)
	for u := range slices.Chunk(t.Values, n) {
		step, left, right := (u[0]-u[n-1])/unit, (u[n-2]-u[n-4])/2/unit, (u[3]-u[1])/2/unit
		stepLeft, rightLeft, stepRight = stepLeft+step*left, rightLeft+right*left, stepRight+step*right
		steps, rights, lefts, count = steps+step*step, rights+right*right, lefts+left*left, count+1
	}
	slope := stepLeft / rightLeft
	standardError := math.Sqrt((steps-2*slope*stepRight+slope*slope*rights)*lefts/count) / rightLeft
	return count >= 8 && rightLeft > 0 && math.Abs(slope)+3*standardError < 0.5
}

// jumps reports whether the step across the seam is several times any step inside the domain.
func jumps(t field.Trajectories) bool {
	var seam, inside float64
	for u := range slices.Chunk(t.Values, t.Grid.N) {
		seam = max(seam, math.Abs(u[0]-u[len(u)-1]))
		for i := 1; i < len(u); i++ {
			inside = max(inside, math.Abs(u[i]-u[i-1]))
		}
	}
	return seam > 4*inside
}
