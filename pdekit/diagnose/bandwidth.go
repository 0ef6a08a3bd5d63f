package diagnose

import (
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/field"
)

// MeanEnergies returns the mean of [field.Field.Energies] over every snapshot.
func MeanEnergies(t field.Trajectories) []float64 {
	mean := make([]float64, t.Grid.Bins())
	for i := range t.Len() {
		for time := range t.Times {
			floats.AddScaled(mean, 1/float64(t.Len()*len(t.Times)), t.At(i, time).Energies())
		}
	}
	return mean
}

// Bandwidth returns the fewest modes m such that the wavenumbers 0 to m − 1 hold the given share of the energy of
// trajectories in one dimension. With a share of 0.99 it is m₉₉.
func Bandwidth(t field.Trajectories, share float64) int {
	held := MeanEnergies(t)
	floats.CumSum(held, held)
	return 1 + floats.Count(func(energy float64) bool { return energy < share*held[len(held)-1] }, held)
}
