package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// Curve returns a field as a series for [Lines], closed with its first value at the end of the period.
// Of a field in two dimensions it takes the first line of constant y, and says so in the name.
func Curve(name string, f field.Field) Series {
	if len(f.Values) == 0 || f.Grid.N < 1 {
		return Series{Name: name, Y: f.Values}
	}
	values, where := alongX(f)
	return Series{Name: strings.TrimSpace(name + where), X: closedX(f.Grid), Y: append(slices.Clip(values), values[0])}
}

func closedX(g field.Grid) []float64 { return append(g.X(), g.Origin+g.Period) }

// Snapshots draws one trajectory at the snapshots with these indices, from dark to light.
// With none, it draws five from first to last. In two dimensions each snapshot is a [Picture], all with one colour
// range, and there are three by default.
func Snapshots(title string, t field.Trajectories, trajectory int, snapshots ...int) Figure {
	if err := checkTrajectory(t, trajectory); err != nil {
		return Figure{err: err}
	}
	last := len(t.Times) - 1
	if len(snapshots) == 0 {
		snapshots = slices.Compact([]int{0, (last + 2) / 4, (last + 1) / 2, (3*last + 2) / 4, last})
		if t.Grid.Planar() {
			snapshots = slices.Compact([]int{0, (last + 1) / 2, last})
		}
	}
	for _, snapshot := range snapshots {
		if snapshot < 0 || snapshot > last {
			return failed("there is no snapshot %d: choose from 0 to %d", snapshot, last)
		}
	}
	name := func(snapshot int) string { return fmt.Sprintf("t = %.4g", t.Times[snapshot]) }
	if t.Grid.Planar() {
		pictures := make([]Figure, len(snapshots))
		for i, snapshot := range snapshots {
			pictures[i] = Picture(strings.TrimPrefix(title+", "+name(snapshot), ", "), t.At(trajectory, snapshot))
		}
		return Grid(3, pictures...).SharedRange()
	}
	series := make([]Series, len(snapshots))
	for i, snapshot := range snapshots {
		series[i] = Curve(name(snapshot), t.At(trajectory, snapshot))
		series[i].shade = sequential.at(0.85 * float64(i) / float64(max(1, len(snapshots)-1))) // yellow is too faint for a line
	}
	return Lines(Axes{Title: title, X: "x", Y: "u"}, series...)
}

// checkTrajectory leaves the values alone, since a diverged run is worth drawing.
func checkTrajectory(t field.Trajectories, trajectory int) error {
	if err := t.Grid.Validate(); err != nil {
		return err
	}
	if err := field.ValidateTimes(t.Times); err != nil {
		return err
	}
	if trajectory < 0 || trajectory >= t.Len() {
		return fmt.Errorf("there is no trajectory %d: the data has %d, counted from 0", trajectory, t.Len())
	}
	return nil
}
