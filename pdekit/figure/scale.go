package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// huge is treated as infinite, so that sums and differences of what is drawn cannot overflow.
const huge = 1e300

// extent is the range of some values, or of their logarithms.
type extent struct {
	log, filled bool
	low, high   float64
}

// holds reports whether an axis of this kind has a place for v.
func (e extent) holds(v float64) bool { return math.Abs(v) < huge && (!e.log || v > 1/huge) }

func (e extent) coordinate(v float64) float64 {
	if e.log {
		return math.Log10(v)
	}
	return v
}

// with widens the extent to those of the values that it can hold.
func (e extent) with(values ...float64) extent {
	for _, v := range values {
		if e.holds(v) {
			c := e.coordinate(v)
			e = e.union(extent{filled: true, low: c, high: c})
		}
	}
	return e
}

func (e extent) union(other extent) extent {
	switch {
	case other.filled && e.filled:
		e.low, e.high = min(e.low, other.low), max(e.high, other.high)
	case other.filled:
		e.filled, e.low, e.high = true, other.low, other.high
	}
	return e
}

// padded returns an axis's range: wider by a fraction at each end, and open even around a single value.
func (e extent) padded(fraction float64) extent {
	pad := fraction * (e.high - e.low)
	switch size := max(math.Abs(e.low), math.Abs(e.high)); {
	case e.log && e.high-e.low < 1e-9:
		pad = 0.35
	case e.log:
	case size < 1/huge:
		pad = 1
	case e.high-e.low < 1e-9*size:
		pad = size / 2
	}
	e.low, e.high = e.low-pad, e.high+pad
	return e
}

// place returns where v lies on the axis, from 0 to 1. What is beyond an end, as zero is on a log axis, lies at that end.
func (e extent) place(v float64) float64 {
	if e.log && v <= 0 {
		return 0
	}
	return min(1, max(0, (e.coordinate(v)-e.low)/(e.high-e.low)))
}

// yTicks returns the ticks of an upright axis in a panel of this height.
func (e extent) yTicks(height vg.Length) plot.ConstantTicks { return e.ticks(int(height / 32)) }

// xTicks returns the ticks of a level axis of about this length. A label that would touch the one before it is left out.
func (e extent) xTicks(length vg.Length) plot.ConstantTicks {
	ticks := e.ticks(int(length / 44))
	free := vg.Length(math.Inf(-1))
	for i, tick := range ticks {
		centre, half := vg.Length(tick.Value)*length, labelStyle.Width(tick.Label)/2+1
		if centre-half < free {
			ticks[i].Label = ""
		} else if !tick.IsMinor() {
			free = centre + half
		}
	}
	return ticks
}

// ticks returns the axis's ticks, placed from 0 to 1, with up to about most labels.
func (e extent) ticks(most int) plot.ConstantTicks {
	most = min(8, max(4, most))
	var ticks []plot.Tick
	if e.log {
		ticks = logTicks(e.low, e.high, most)
	} else {
		ticks = linearTicks(e.low, e.high, most)
	}
	for i := range ticks {
		ticks[i].Value = e.place(ticks[i].Value)
	}
	return ticks
}

// linearTicks labels the multiples of the finest step, 1, 2 or 5 times a power of ten, that gives at most one more than most.
func linearTicks(low, high float64, most int) []plot.Tick {
	const slack = 1e-6
	for power := int(math.Floor(math.Log10((high - low) / float64(most)))); ; power++ {
		for _, digit := range []float64{1, 2, 5} {
			step := digit * math.Pow10(power)
			first, last := math.Ceil(low/step-slack), math.Floor(high/step+slack)
			if last-first > float64(most) {
				continue
			}
			size := int(math.Floor(math.Log10(max(-first, last, 1)*step) + slack))
			var ticks []plot.Tick
			for i := first; i <= last; i++ {
				label := decimal(i*step, power)
				if i == 0 {
					label = decimal(0, 0)
				} else if size < -3 || size > 4 {
					label = decimal(i*step/math.Pow10(size), power-size) + "×" + powerOfTen(size)
				}
				ticks = append(ticks, plot.Tick{Value: i * step, Label: label})
			}
			return ticks
		}
	}
}

// logTicks labels powers of ten. Under two decades, where those are too few, it labels multiples of them,
// and where even those are too few, even steps. The ends low and high are logarithms.
func logTicks(low, high float64, most int) []plot.Tick {
	if high-low >= 2 {
		stride := int(math.Ceil((high - low) / float64(most)))
		ticks, _ := digitTicks(low, high, func(digit float64, power int) (string, bool) {
			if digit == 1 && power%stride == 0 {
				return powerOfTen(power), true
			}
			return "", stride == 1 || digit == 1 && stride <= 5
		})
		return ticks
	}
	for _, digits := range [][]float64{{1, 2, 5}, {1, 2, 3, 5, 7}} {
		ticks, labelled := digitTicks(low, high, func(digit float64, power int) (string, bool) {
			switch {
			case !slices.Contains(digits, digit):
				return "", true
			case low > -3 && high < 4:
				return decimal(digit*math.Pow10(power), power), true
			case digit == 1:
				return powerOfTen(power), true
			}
			return decimal(digit, 0) + "×" + powerOfTen(power), true
		})
		if labelled >= 3 {
			return ticks
		}
	}
	return linearTicks(math.Pow(10, low), math.Pow(10, high), most)
}

// digitTicks offers mark each digit × 10^power between two logarithms.
func digitTicks(low, high float64, mark func(digit float64, power int) (label string, drawn bool)) (ticks []plot.Tick, labelled int) {
	for power := max(-300, int(math.Floor(low))); float64(power) <= min(300, high); power++ {
		for digit := 1.0; digit < 10; digit++ {
			at := float64(power) + math.Log10(digit)
			if label, drawn := mark(digit, power); drawn && at >= low && at <= high {
				ticks = append(ticks, plot.Tick{Value: digit * math.Pow10(power), Label: label})
				if label != "" {
					labelled++
				}
			}
		}
	}
	return ticks, labelled
}

// decimal writes v down to the digit worth 10^power.
func decimal(v float64, power int) string {
	return strings.Replace(strconv.FormatFloat(v, 'f', max(0, -power), 64), "-", "−", 1)
}

func powerOfTen(power int) string {
	return "10" + strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return []rune(superscripts)[r-'0']
	}, strconv.Itoa(power))
}
