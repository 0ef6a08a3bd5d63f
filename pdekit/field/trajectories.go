package field

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Trajectories is a set of solutions sampled on one grid at the same times.
type Trajectories struct {
	Grid     Grid
	Times    []float64
	Channels int
	// Values is laid out [trajectory, time, channel, x], and in two dimensions y follows x.
	Values []float64
	// Coefs holds the named coefficients that differ by trajectory, one value for each.
	Coefs map[string][]float64
	// Masks is laid out [trajectory, x], and is 1 inside an obstacle and 0 outside. It is nil if there are no obstacles.
	Masks []float64
	// Tasks says which trajectories follow the same dynamics, with a number for each. It is nil if all do.
	Tasks []int
}

// NewTrajectories returns count scalar trajectories of zeros.
func NewTrajectories(grid Grid, times []float64, count int) Trajectories {
	return Trajectories{Grid: grid, Times: times, Channels: 1, Values: make([]float64, count*len(times)*grid.Points())}
}

// Len is the number of trajectories.
func (t Trajectories) Len() int {
	if t.stride() <= 0 {
		return 0
	}
	return len(t.Values) / t.stride()
}

// stride is the number of values in one trajectory.
func (t Trajectories) stride() int { return len(t.Times) * t.Channels * t.Grid.Points() }

// At returns the first channel of one snapshot. It shares its values with t.
func (t Trajectories) At(trajectory, time int) Field {
	if time < 0 || time >= len(t.Times) {
		panic(fmt.Sprintf("there is no snapshot %d: a trajectory has snapshots 0 to %d", time, len(t.Times)-1))
	}
	start := (trajectory*len(t.Times) + time) * t.Channels * t.Grid.Points()
	values := t.Values[start:len(t.Values):len(t.Values)][:t.Grid.Points():t.Grid.Points()]
	return Field{Grid: t.Grid, Values: values, Mask: t.Mask(trajectory), Task: t.Task(trajectory)}
}

// Starts returns each trajectory's first snapshot. They share their values with t.
func (t Trajectories) Starts() []Field {
	starts := make([]Field, t.Len())
	for i := range starts {
		starts[i] = t.At(i, 0)
	}
	return starts
}

// Pairs returns every two neighbouring snapshots, trajectory by trajectory, and each coefficient's value for each pair.
// The snapshots share their values with t.
func (t Trajectories) Pairs() (before, after []Field, coefs map[string][]float64) {
	coefs = map[string][]float64{}
	for i := range t.Len() {
		for time := 1; time < len(t.Times); time++ {
			before, after = append(before, t.At(i, time-1)), append(after, t.At(i, time))
		}
		for name, values := range t.Coefs {
			coefs[name] = append(coefs[name], slices.Repeat(values[i:i+1], len(t.Times)-1)...)
		}
	}
	return before, after, coefs
}

// Select returns trajectories from to to-1 with their coefficients, masks and tasks. It shares its values with t.
func (t Trajectories) Select(from, to int) Trajectories {
	t.Values = slices.Clip(t.Values[from*t.stride() : to*t.stride()])
	t.Coefs = maps.Clone(t.Coefs)
	for name, values := range t.Coefs {
		t.Coefs[name] = slices.Clip(values[from:to])
	}
	if t.Masks != nil {
		t.Masks = slices.Clip(t.Masks[from*t.Grid.Points() : to*t.Grid.Points()])
	}
	if t.Tasks != nil {
		t.Tasks = slices.Clip(t.Tasks[from:to])
	}
	return t
}

// Window returns a copy of snapshots from to to-1 of every trajectory.
func (t Trajectories) Window(from, to int) Trajectories {
	snapshot := t.Channels * t.Grid.Points()
	window := t
	window.Times = slices.Clone(t.Times[from:to])
	window.Values = make([]float64, 0, t.Len()*window.stride())
	for i := range t.Len() {
		window.Values = append(window.Values, t.Values[i*t.stride():][from*snapshot:to*snapshot]...)
	}
	return window
}

// Validate reports the first fault in the grid, times, shape, values, coefficients, masks or tasks, and says where it is.
func (t Trajectories) Validate() error {
	if err := t.Grid.Validate(); err != nil {
		return err
	}
	if err := ValidateTimes(t.Times); err != nil {
		return err
	}
	switch {
	case t.Channels < 1:
		return fmt.Errorf("the trajectories have %d channels: set Channels to 1 for a scalar field", t.Channels)
	case len(t.Values) == 0:
		return errors.New("there are no trajectories: at least one is needed")
	case len(t.Values)%t.stride() != 0:
		return fmt.Errorf("%d values are not a whole number of trajectories of %d times, %d channels and %d points: lay them out [trajectory, time, channel, x]",
			len(t.Values), len(t.Times), t.Channels, t.Grid.Points())
	}
	if i := firstNonFinite(t.Values); i >= 0 {
		snapshot := i % t.stride() / (t.Channels * t.Grid.Points())
		return fmt.Errorf("trajectory %d is %g at snapshot %d (t = %g), %s: every value must be finite, so repair or drop it",
			i/t.stride(), t.Values[i], snapshot, t.Times[snapshot], t.Grid.point(i%t.Grid.Points()))
	}
	return cmp.Or(ValidateCoefs(t.Coefs, t.Len()), t.validateMasksAndTasks())
}

// ValidateCoefs reports a coefficient that lacks one finite value for each of count trajectories.
func ValidateCoefs(coefs map[string][]float64, count int) error {
	for _, name := range slices.Sorted(maps.Keys(coefs)) {
		values := coefs[name]
		if len(values) != count {
			return fmt.Errorf("coefficient %s has %d values for %d trajectories: give one for each", name, len(values), count)
		}
		if i := firstNonFinite(values); i >= 0 {
			return fmt.Errorf("coefficient %s is %g for trajectory %d: it must be finite", name, values[i], i)
		}
	}
	return nil
}
