package boost

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
)

// Sign is the direction in which a prediction may move when one feature rises and the others stay.
type Sign int8

// The three signs.
const (
	Falling Sign = -1
	Free    Sign = 0
	Rising  Sign = 1
)

// The limits of a fit. A leaf's number and a bin's are each one byte, and one bin is kept for missing values.
// More rows would leave too few bits for each one's second derivative.
const (
	MaxLeaves = 256
	MaxBins   = 255
	MaxRows   = 16_000_000
)

// DefaultMinLeaf is the paper's fewest rows of a leaf. A table needs twice as many for a tree to split.
const DefaultMinLeaf = 40

// Settings are the choices of a fit. A zero field takes the paper's value.
type Settings struct {
	// Trees is the number of trees, 300. A fit ends sooner only if a tree finds no split, as every later one would.
	Trees int
	// Rate multiplies each tree's values, 0.06.
	Rate float64
	// Leaves is the most leaves of a tree, 31, and MinLeaf the fewest rows of a leaf, 40.
	Leaves, MinLeaf int
	// L2 is added to a leaf's sum of second derivatives, 1. For no penalty give a tiny one, such as 1e-9.
	L2 float64
	// Bins is the most bins that a feature's values are cut into, 255.
	Bins int
	// Signs has one sign a feature, or is empty to leave all free.
	Signs []Sign
	// Workers is the most cores that a fit and its predictions use: 0 for all, 1 to start no goroutine. It alters no result.
	Workers int
}

// complete fills in the defaults, and checks the settings against the table x of so many rows.
func (s Settings) complete(x [][]float64, rows int) (Settings, error) {
	s.Trees, s.Rate, s.L2 = cmp.Or(s.Trees, 300), cmp.Or(s.Rate, 0.06), cmp.Or(s.L2, 1)
	s.Leaves, s.MinLeaf, s.Bins = cmp.Or(s.Leaves, 31), cmp.Or(s.MinLeaf, DefaultMinLeaf), cmp.Or(s.Bins, MaxBins)
	s.Workers = min(cmp.Or(s.Workers, math.MaxInt), runtime.GOMAXPROCS(0))
	if len(s.Signs) == 0 {
		s.Signs = make([]Sign, len(x))
	}
	for _, setting := range []struct {
		name  string
		value float64
		ok    bool
		want  string
	}{
		{"Trees", float64(s.Trees), s.Trees > 0, "at least 1"},
		{"Rate", s.Rate, s.Rate > 0 && s.Rate <= 1, "above 0 and at most 1"},
		{"Leaves", float64(s.Leaves), s.Leaves >= 2 && s.Leaves <= MaxLeaves, fmt.Sprint("from 2 to ", MaxLeaves)},
		{"MinLeaf", float64(s.MinLeaf), s.MinLeaf > 0, "at least 1"},
		{"L2", s.L2, s.L2 > 0 && s.L2 <= math.MaxFloat64, "positive and finite"},
		{"Bins", float64(s.Bins), s.Bins >= 2 && s.Bins <= MaxBins, fmt.Sprint("from 2 to ", MaxBins)},
		{"Workers", float64(s.Workers), s.Workers > 0, "at least 1"},
	} {
		if !setting.ok {
			return s, fmt.Errorf("boosting: %s is %g; it must be %s, or 0 for the default", setting.name, setting.value, setting.want)
		}
	}
	switch {
	case rows == 0:
		return s, errors.New("boosting: the target has no rows; give at least one")
	case rows > MaxRows:
		return s, fmt.Errorf("boosting: the target has %d rows, and the limit is %d; fit a sample of them", rows, MaxRows)
	case len(s.Signs) != len(x):
		return s, fmt.Errorf("boosting: there are %d signs for %d features; give one a feature, or none", len(s.Signs), len(x))
	}
	for f, sign := range s.Signs {
		if sign < Falling || sign > Rising {
			return s, fmt.Errorf("boosting: the sign of feature %d is %d; use Rising, Falling or Free", f, sign)
		}
	}
	return s, checkColumns(x, rows)
}

func checkColumns(x [][]float64, rows int) error {
	for f, column := range x {
		if len(column) != rows {
			return fmt.Errorf("boosting: feature %d has %d rows, not %d; give the table by column, as x[feature][row]", f, len(column), rows)
		}
	}
	return nil
}
