package bench

import (
	"context"
	"math"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
)

// Events is a table by column, with a binary target.
type Events struct {
	X [][]float64
	Y []bool
}

// Wildfire reads the wildfire table's four drivers and two coordinates. The event is a fire of the highest class.
func Wildfire(path string) (Events, error) {
	table, err := datasets.OpenTable(path)
	if err != nil {
		return Events{}, err
	}
	var e Events
	for _, name := range []string{"type_id", "temperature_c", "relative_humidity", "wind_speed_ms", "precipitation_mm", "lat", "lon"} {
		column, err := table.Numbers(name)
		if err != nil {
			return Events{}, err
		}
		e.X = append(e.X, column.Values)
	}
	for _, id := range e.X[0] {
		e.Y = append(e.Y, id >= 2 && id <= 4)
	}
	e.X = e.X[1:]
	return e, nil
}

// Synthetic returns the table that the peers' script makes too. Its cells are uniform on ±1, by SplitMix64 of their place.
// Every column has a slope and an interaction, which partly goes against the signs.
func Synthetic(rows, columns int) Events {
	cell := func(column, row int) float64 {
		z := uint64(column*rows+row+1) * 0x9e3779b97f4a7c15
		z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		return float64((z^z>>31)>>11)*0x1p-52 - 1
	}
	e, score := Events{make([][]float64, columns), make([]bool, rows)}, make([]float64, rows)
	for f := range e.X {
		e.X[f] = make([]float64, rows)
		for row := range rows {
			e.X[f][row] = cell(f, row)
			score[row] += e.X[f][row] * (float64(1-f%2*2) + 2*e.X[f/2][row]) / math.Sqrt(float64(1+f))
		}
	}
	for row := range e.Y {
		e.Y[row] = score[row] > 3*cell(columns, row)
	}
	return e
}

// fit constrains the first four features to rise, fall, rise and fall.
func (e Events) fit(ctx context.Context, s boost.Settings) (*boost.Booster, error) {
	s.Signs = make([]boost.Sign, len(e.X))
	copy(s.Signs, []boost.Sign{boost.Rising, boost.Falling, boost.Rising, boost.Falling})
	return boost.Binary(ctx, e.X, e.Y, s)
}

// Boost returns the work whose unit is one monotone booster, binning included.
func Boost(e Events, s boost.Settings) Work {
	return func(ctx context.Context, did func(int)) error {
		for did(0); ; did(1) {
			if _, err := e.fit(ctx, s); err != nil {
				return err
			}
		}
	}
}

// HeldOutLoss returns the mean log loss on rows 0, 5, 10 and so on, of a booster fitted to the others.
func HeldOutLoss(ctx context.Context, e Events, s boost.Settings) (float64, error) {
	var train, test Events
	train.Y, test.Y = holdOut(e.Y)
	for _, column := range e.X {
		kept, held := holdOut(column)
		train.X, test.X = append(train.X, kept), append(test.X, held)
	}
	b, err := train.fit(ctx, s)
	if err != nil {
		return 0, err
	}
	total := 0.0
	for row, p := range b.Predict(test.X) {
		if !test.Y[row] {
			p = 1 - p
		}
		total -= math.Log(max(p, 1e-15))
	}
	return total / float64(len(test.Y)), nil
}

func holdOut[T any](all []T) (kept, held []T) {
	for first := 0; first < len(all); first += 5 {
		kept, held = append(kept, all[first+1:min(first+5, len(all))]...), append(held, all[first])
	}
	return kept, held
}
