package field

// Trajectories is a set of solutions sampled on one grid at the same times.
type Trajectories struct {
	Grid     Grid
	Times    []float64
	Channels int
	// Values is laid out [trajectory, time, channel, x].
	Values []float64
	// Coefs holds the named coefficients that differ by trajectory, one value for each.
	Coefs map[string][]float64
}

// NewTrajectories returns count scalar trajectories of zeros.
func NewTrajectories(grid Grid, times []float64, count int) Trajectories {
	return Trajectories{Grid: grid, Times: times, Channels: 1, Values: make([]float64, count*len(times)*grid.N)}
}

// Len is the number of trajectories.
func (t Trajectories) Len() int {
	if len(t.Values) == 0 {
		return 0
	}
	return len(t.Values) / (len(t.Times) * t.Channels * t.Grid.N)
}

// At returns the first channel of one snapshot. It shares its values with t.
func (t Trajectories) At(trajectory, time int) Field {
	start := (trajectory*len(t.Times) + time) * t.Channels * t.Grid.N
	return Field{Grid: t.Grid, Values: t.Values[start : start+t.Grid.N : start+t.Grid.N]}
}
