package bench

import (
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Model is a network, and the job that its update is timed on.
type Model struct {
	of func(width int) surrogate.Model
	// Planar says that it trains on a square with a mask, and not on Burgers.
	Planar bool
	// penalty is nil if the loss is the data's alone, as in the experiments on transfer and geometry.
	penalty objective.Loss
}

// Models has each network that can be timed, under the name that the peers' script gives it.
var Models = map[string]Model{
	"fno":         {of: func(w int) surrogate.Model { return surrogate.FNO{Width: w} }, penalty: objective.CrankNicolson(burgers)},
	"unet":        {of: func(w int) surrogate.Model { return surrogate.UNetLike(surrogate.FNO{Width: w}) }},
	"film":        {of: func(w int) surrogate.Model { return surrogate.FiLM{Width: w} }},
	"transformer": {of: func(w int) surrogate.Model { return surrogate.Transformer{Width: w} }},
	"fno2d":       {of: func(w int) surrogate.Model { return surrogate.FNO{Width: w, Modes: 12, Depth: 4} }, Planar: true},
	"cnn2d":       {of: func(w int) surrogate.Model { return surrogate.CNN{Width: w} }, Planar: true},
}

const dt = 5e-3

// pairs returns a batch of states and their successors.
func (m Model) pairs(s Size) (field.Trajectories, error) {
	if m.Planar {
		return maskedPairs(s), nil
	}
	pairs := field.NewTrajectories(field.Circle(s.Grid), []float64{0, dt}, s.Batch)
	for i, u := range s.states() {
		rate, err := burgers.Rate(u)
		if err != nil {
			return pairs, err
		}
		for x, v := range u.Values {
			pairs.At(i, 0).Values[x], pairs.At(i, 1).Values[x] = v, v+dt*rate.Values[x]
		}
	}
	return pairs, nil
}

// maskedPairs has an obstacle wherever a state is above ½. A step moves the state by one point, and clears the obstacles.
func maskedPairs(s Size) field.Trajectories {
	grid := field.Torus(s.Grid, s.Grid)
	pairs := field.NewTrajectories(grid, []float64{0, dt}, s.Batch)
	pairs.Masks = make([]float64, s.Batch*grid.Points())
	for i, u := range solve.RandomFields(grid, s.Batch, 4, 1, 0) {
		for x, v := range u.Values {
			if v > 0.5 {
				pairs.Mask(i)[x] = 1
			} else {
				pairs.At(i, 0).Values[x], pairs.At(i, 1).Values[x] = v, u.Values[(x+s.Grid)%grid.Points()]
			}
		}
	}
	return pairs
}
