package price

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/stats"
)

const (
	// activeShare of the range of an arm's scores is the least effect that counts as a movement.
	activeShare = 1e-3
	// signResamples is the number behind the interval of a mean effect.
	signResamples = 400
)

// Step returns the h by which a driver moves each way when its effect is measured: a twentieth of its interquartile
// range, or of its deviation if that range is 0. It is at least the median distance between neighbouring values,
// since a smaller move of a count or a flag would cross no split.
func (d Driver) Step() float64 {
	values := present(d.Values)
	slices.Sort(values)
	if len(values) == 0 || values[0] == values[len(values)-1] {
		return 0
	}
	spread := stat.Quantile(0.75, stat.Empirical, values, nil) - stat.Quantile(0.25, stat.Empirical, values, nil)
	if spread == 0 {
		spread = stat.StdDev(values, nil)
	}
	values = slices.Compact(values)
	gaps := floats.SubTo(make([]float64, len(values)-1), values[1:], values[:len(values)-1])
	slices.Sort(gaps)
	return max(0.05*spread, gaps[len(gaps)/2])
}

// effects returns each row's s(x + h) − s(x − h), where s is the model's score and one raw driver moves by h.
func (m model) effects(b batch, driver int, h float64) []float64 {
	moved := func(by float64) []float64 {
		b := b
		b.drivers = slices.Clone(b.drivers)
		b.drivers[driver] = slices.Clone(b.drivers[driver])
		floats.AddConst(by, b.drivers[driver])
		_, score := m(b)
		return score
	}
	up := moved(h)
	floats.Sub(up, moved(-h))
	return up
}

// Moves counts the test rows on which an arm's score rose, or fell, with one driver.
type Moves struct{ Up, Down int }

func movesOf(effects []float64, least float64) (m Moves) {
	for _, e := range effects {
		if e > least {
			m.Up++
		} else if e < -least {
			m.Down++
		}
	}
	return m
}

// Tally counts the active pairs of a row and a driver, and those that go against a sign.
type Tally struct{ Wrong, Active int }

// Rate returns the share that are wrong, or NaN if none is active.
func (t Tally) Rate() float64 {
	if t.Active == 0 {
		return math.NaN()
	}
	return float64(t.Wrong) / float64(t.Active)
}

// Violations has a tally for each driver, over all folds. It is nil where there are no signs to judge by.
type Violations []Tally

// Total sums over the drivers.
func (v Violations) Total() (total Tally) {
	for _, t := range v {
		total = Tally{total.Wrong + t.Wrong, total.Active + t.Active}
	}
	return total
}

// with adds one fold's moves, judged by signs.
func (v Violations) with(moves []Moves, signs []boost.Sign) Violations {
	if moves == nil || signs == nil {
		return v
	}
	if v == nil {
		v = make(Violations, len(signs))
	}
	for j, m := range moves {
		v[j].Active += m.Up + m.Down
		if signs[j] == boost.Rising {
			v[j].Wrong += m.Down
		} else {
			v[j].Wrong += m.Up
		}
	}
	return v
}

// Effect is a driver's mean effect on the free model's score, over one fold's training rows.
type Effect struct{ stats.Interval }

// Sign returns the screened sign. An effect of zero counts as rising.
func (e Effect) Sign() boost.Sign {
	if e.Value < 0 {
		return boost.Falling
	}
	return boost.Rising
}

// Identified reports whether the interval excludes zero.
func (e Effect) Identified() bool { return e.Low > 0 || e.High < 0 }

// meanEffects averages each driver's effects on some rows, and resamples the rows' clusters.
func meanEffects(effects [][]float32, clusters []int, seed uint64) []Effect {
	sums := stats.NewClusters(clusters, len(effects)+1)
	for row := range clusters {
		sum := sums.Of(row)
		for j := range effects {
			sum[j] += float64(effects[j][row])
		}
		sum[len(effects)]++
	}
	draws := sums.Bootstrap(signResamples, seed, func(total []float64) []float64 {
		floats.Scale(1/total[len(effects)], total)
		return total
	})
	means := make([]Effect, len(effects))
	for j := range means {
		means[j] = Effect{draws.Interval(j)}
	}
	return means
}
