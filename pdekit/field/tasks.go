package field

import (
	"errors"
	"fmt"
	"slices"
)

// JoinTasks returns the sets as one, in which the trajectories of set i are task i. The sets must share their grid and
// times, and each be of one task. Coefficients are dropped, since those of different equations mean different things.
func JoinTasks(sets ...Trajectories) (Trajectories, error) {
	if len(sets) == 0 {
		return Trajectories{}, errors.New("there are no sets of trajectories to join: give at least one")
	}
	first := sets[0]
	all := Trajectories{Grid: first.Grid, Times: first.Times, Channels: first.Channels}
	for task, t := range sets {
		if err := t.Validate(); err != nil {
			return Trajectories{}, fmt.Errorf("set %d: %w", task, err)
		}
		if t.Grid != first.Grid || !slices.Equal(t.Times, first.Times) || t.Channels != first.Channels || (t.Masks == nil) != (first.Masks == nil) {
			return Trajectories{}, fmt.Errorf("set %d is not like set 0: give all the same grid, times and channels, and masks to all or none", task)
		}
		if slices.ContainsFunc(t.Tasks, func(own int) bool { return own != t.Tasks[0] }) {
			return Trajectories{}, fmt.Errorf("set %d has several tasks, which would become one: give each as a set of its own", task)
		}
		all.Values, all.Masks = append(all.Values, t.Values...), append(all.Masks, t.Masks...)
		all.Tasks = append(all.Tasks, slices.Repeat([]int{task}, t.Len())...)
	}
	return all, nil
}

// Task returns a trajectory's task, which is 0 if there are no Tasks.
func (t Trajectories) Task(trajectory int) int {
	if trajectory >= len(t.Tasks) {
		return 0
	}
	return t.Tasks[trajectory]
}

// Mask returns a trajectory's mask, or nil if there are no Masks. It shares its values with t.
func (t Trajectories) Mask(trajectory int) []float64 {
	n := t.Grid.Points()
	if (trajectory+1)*n > len(t.Masks) {
		return nil
	}
	return slices.Clip(t.Masks[trajectory*n:][:n])
}

// HasObstacles reports whether any mask has an obstacle in it.
func (t Trajectories) HasObstacles() bool {
	return slices.ContainsFunc(t.Masks, func(v float64) bool { return v != 0 })
}

func (t Trajectories) validateMasksAndTasks() error {
	if t.Tasks != nil && len(t.Tasks) != t.Len() {
		return fmt.Errorf("there are %d tasks for %d trajectories: give one for each, or none", len(t.Tasks), t.Len())
	}
	n := t.Grid.Points()
	if t.Masks != nil && len(t.Masks) != t.Len()*n {
		return fmt.Errorf("the masks have %d values for %d trajectories of %d points: give each trajectory one mask on its grid", len(t.Masks), t.Len(), n)
	}
	if i := slices.IndexFunc(t.Masks, func(v float64) bool { return !(v >= 0 && v <= 1) }); i >= 0 {
		return fmt.Errorf("the mask of trajectory %d is %g at %s: it must be 1 inside an obstacle and 0 outside", i/n, t.Masks[i], t.Grid.point(i%n))
	}
	return nil
}
