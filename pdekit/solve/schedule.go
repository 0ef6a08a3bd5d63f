package solve

import "math"

// leg takes the solution from one output time to the next in equal steps. The count is a float64 so that an absurd
// one can be refused before it overflows.
type leg struct{ length, steps float64 }

func (l leg) step() float64 { return l.length / l.steps }

type schedule []leg

// newSchedule returns the legs between the times, cut as steps says. Lengths that differ only by the rounding of the
// times are made equal, so that they share their weights. That rounding does not build up.
func newSchedule(times []float64, steps func(length float64) float64) schedule {
	var legs schedule
	anchor, length, repeats := times[0], 0.0, 0.0
	for _, t := range times[1:] {
		reached := anchor + repeats*length
		if slack := min(0x1p-50*max(math.Abs(t), math.Abs(anchor)), 1e-9*length); math.Abs(t-reached-length) > slack {
			anchor, length, repeats = reached, t-reached, 0
		}
		repeats++
		legs = append(legs, leg{length, max(1, steps(length))})
	}
	return legs
}

// atMost returns the schedule with the fewest steps that are no longer than h, give or take rounding.
func atMost(times []float64, h float64) schedule {
	return newSchedule(times, func(length float64) float64 { return math.Ceil(length / h * (1 - 1e-9)) })
}

// coarsest returns a schedule with about one step a leg, shared out by length.
func coarsest(times []float64) schedule {
	mean := (times[len(times)-1] - times[0]) / float64(len(times)-1)
	return newSchedule(times, func(length float64) float64 { return math.Round(length / mean) })
}

// halved halves every step. A leg that kept its steps would hide its error from a comparison of the two.
func (s schedule) halved() schedule {
	finer := make(schedule, len(s))
	for i, l := range s {
		finer[i] = leg{l.length, 2 * l.steps}
	}
	return finer
}

func (s schedule) steps() (total float64) {
	for _, l := range s {
		total += l.steps
	}
	return total
}

func (s schedule) longestStep() (h float64) {
	for _, l := range s {
		h = max(h, l.step())
	}
	return h
}
