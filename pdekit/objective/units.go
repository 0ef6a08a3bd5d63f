package objective

import (
	"errors"
	"math"

	"github.com/pdekit/lab/pdekit/field"
)

// Units relate what a model and its losses see to the data. The model sees (u − Mean)/Deviation.
type Units struct {
	Mean, Deviation float64
	// Interval is the time between snapshots in the data's unit, and Step the same time in the losses' unit.
	Interval, Step float64
}

// AsGiven returns the units that leave data as it is.
func AsGiven(train field.Trajectories) (Units, error) {
	dt, err := train.Step()
	return Units{Deviation: 1, Interval: dt, Step: dt}, err
}

// Natural returns units in which training does not depend on those of the data. The field has mean 0 and deviation 1
// over the training set, and time is measured so that its rate of change has a root mean square of 1.
func Natural(train field.Trajectories) (Units, error) {
	units, err := AsGiven(train)
	if err != nil {
		return Units{}, err
	}
	var sum, spread, change float64
	for _, v := range train.Values {
		sum += v
	}
	count, width := len(train.Values), train.Channels*train.Grid.Points()
	units.Mean = sum / float64(count)
	for i, v := range train.Values {
		spread += (v - units.Mean) * (v - units.Mean)
		if i/width%len(train.Times) > 0 {
			change += (v - train.Values[i-width]) * (v - train.Values[i-width])
		}
	}
	if change == 0 {
		return Units{}, errors.New("the training snapshots never change, so there is no step to learn: check which variable and axes were read")
	}
	units.Deviation = math.Sqrt(spread / float64(count))
	units.Step = math.Sqrt(change/float64(count-train.Len()*width)) / units.Deviation
	return units, nil
}
