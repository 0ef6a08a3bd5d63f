package datasets

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// holdOut returns t with its last trajectories cut off as so many parts, each of 15%. If t has tasks and each has a
// trajectory for every part, each task is cut by itself. Otherwise a note says that they were not.
func holdOut(t field.Trajectories, parts int) (cut []field.Trajectories, notes []string) {
	byTask := map[int][]int{}
	for i := range t.Len() {
		byTask[t.Task(i)] = append(byTask[t.Task(i)], i)
	}
	if len(byTask) > 1 && slices.ContainsFunc(slices.Collect(maps.Values(byTask)), func(own []int) bool { return len(own) <= parts }) {
		notes = []string{fmt.Sprintf("a task has under %d trajectories, so they are divided in order, and a held-out task may be missing from training", parts+1)}
	}
	if len(byTask) == 1 || notes != nil {
		for part := range parts + 1 {
			cut = append(cut, t.Select(bounds(t.Len(), parts, part)))
		}
		return cut, notes
	}
	for part := range parts + 1 {
		var chosen []int
		for _, own := range byTask {
			from, to := bounds(len(own), parts, part)
			chosen = append(chosen, own[from:to]...)
		}
		slices.Sort(chosen)
		cut = append(cut, gather(t, chosen))
	}
	return cut, nil
}

// bounds returns where a part of n trajectories starts and ends, when so many are held out after part 0.
func bounds(n, parts, part int) (from, to int) {
	if to = n - (parts-part)*heldOut(n); part > 0 {
		from = to - heldOut(n)
	}
	return from, to
}

// gather returns a copy of some trajectories.
func gather(t field.Trajectories, chosen []int) field.Trajectories {
	out := field.Trajectories{Grid: t.Grid, Times: t.Times, Channels: t.Channels, Coefs: map[string][]float64{}}
	for _, i := range chosen {
		one := t.Select(i, i+1)
		out.Values, out.Masks, out.Tasks = append(out.Values, one.Values...), append(out.Masks, one.Masks...), append(out.Tasks, one.Tasks...)
		for name, value := range one.Coefs {
			out.Coefs[name] = append(out.Coefs[name], value...)
		}
	}
	return out
}
