package datasets

import (
	"iter"
	"math"
	"slices"
)

// lines is an array [outer, n, inner] seen as lines of n points along its middle axis.
type lines struct {
	values   []float64
	n, inner int
}

// all yields each line and its number. A line lasts until the next.
func (l lines) all() iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		gathered := make([]float64, l.n)
		for i := range len(l.values) / l.n {
			line := l.values[i/l.inner*l.n*l.inner+i%l.inner:]
			if l.inner > 1 {
				for j := range gathered {
					gathered[j] = line[j*l.inner]
				}
				line = gathered
			}
			if !yield(i, line[:l.n]) {
				return
			}
		}
	}
}

// withoutLast drops the last point of every line, in place.
func (l lines) withoutLast() lines {
	kept := l.values[:0]
	for block := range slices.Chunk(l.values, l.n*l.inner) {
		kept = append(kept, block[:len(block)-l.inner]...)
	}
	return lines{kept, l.n - 1, l.inner}
}

// ends is what a field's values say of its first and last points.
type ends int

const (
	distinctEnds ends = iota
	repeatedEnd
	flatEnds  // nothing happens near them, so the values cannot tell
	noisyEnds // they differ, but as noise would and not as neighbours do
)

// examineEnds finds a repeated end where the first and last values are far closer than their neighbours in every line.
// So are those of a symmetric field on cell centres, but that one is smooth across the seam with both points kept.
func (l lines) examineEnds() ends {
	var gap, neighbours, roughKept, roughDropped float64
	last, unit := l.n-1, largest(l.values)
	for _, u := range l.all() {
		gap = max(gap, math.Abs(u[last]-u[0]))
		neighbours = max(neighbours, math.Abs(u[1]-u[0]), math.Abs(u[last]-u[last-1]))
		roughKept = max(roughKept, seamRoughness(u))
		roughDropped = max(roughDropped, seamRoughness(u[:last]))
	}
	switch {
	case max(gap, neighbours) <= 1e-9*unit:
		return flatEnds
	case gap <= neighbours/100 && roughKept >= roughDropped/8:
		return repeatedEnd
	case l.repeatsUnderNoise(unit):
		return noisyEnds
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
func (l lines) repeatsUnderNoise(unit float64) bool {
	n := l.n
	if n < 8 {
		return false
	}
	var stepLeft, rightLeft, steps, stepRight, rights, lefts, count float64
	for _, u := range l.all() {
		step, left, right := (u[0]-u[n-1])/unit, (u[n-2]-u[n-4])/2/unit, (u[3]-u[1])/2/unit
		stepLeft, rightLeft, stepRight = stepLeft+step*left, rightLeft+right*left, stepRight+step*right
		steps, rights, lefts, count = steps+step*step, rights+right*right, lefts+left*left, count+1
	}
	slope := stepLeft / rightLeft
	standardError := math.Sqrt((steps-2*slope*stepRight+slope*slope*rights)*lefts/count) / rightLeft
	return count >= 8 && rightLeft > 0 && math.Abs(slope)+3*standardError < 0.5
}

// seamBreak is a line whose change across the seam dwarfs its largest change inside.
type seamBreak struct {
	what         string
	line         int
	seam, inside float64
}

// tally gathers one measure of sharpness over many lines. A line is broken if its seam is factor times its inside.
type tally struct {
	factor, floor, inside float64
	worst                 seamBreak
	broken, seen          int
}

func (t *tally) add(b seamBreak) {
	t.inside, t.seen = max(t.inside, b.inside), t.seen+1
	if b.seam > t.factor*b.inside && b.seam > t.floor {
		if t.broken++; b.seam > t.worst.seam {
			t.worst = b
		}
	}
}

// findBreak looks for a jump, and then for a kink, among the lines that count. Either must be the sharpest of all the
// data by far, or of its own line in most lines, so that a shock that passes the seam is neither.
func (l lines) findBreak(counts func(line int) bool) (seamBreak, bool) {
	floor := 1e-6 * largest(l.values)
	jumps, kinks := tally{factor: 4, floor: floor}, tally{factor: 8, floor: floor}
	for i, u := range l.all() {
		if !counts(i) {
			continue
		}
		n, step, bend := len(u), math.Abs(u[1]-u[0]), 0.0
		for j := 2; j < n; j++ {
			// The values are finite here, and max would spend most of the time on NaN.
			if change := math.Abs(u[j] - u[j-1]); change > step {
				step = change
			}
			if change := math.Abs(u[j] - 2*u[j-1] + u[j-2]); change > bend {
				bend = change
			}
		}
		jumps.add(seamBreak{"value changes", i, math.Abs(u[0] - u[n-1]), step})
		kinks.add(seamBreak{"step from point to point changes", i, math.Abs(u[1] - u[0] - (u[n-1] - u[n-2])), bend})
	}
	for _, t := range []tally{jumps, kinks} {
		if t.worst.seam > t.factor*t.inside || 2*t.broken > t.seen {
			return t.worst, true
		}
	}
	return seamBreak{}, false
}
