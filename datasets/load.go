package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

const (
	minPoints = 4
	// agreement is the relative difference within which two periods or time steps are the same one, rounded.
	agreement = 1e-5
)

func agree(a, b float64) bool { return math.Abs(a-b) <= agreement*math.Abs(a) }

// load reads the variables into trajectories, and checks them against the options.
func (c contents) load(opts Options) (File, error) {
	if points := c.u.shape[c.axes.x]; points < minPoints {
		return File{}, fmt.Errorf("%v has %d points in x: a grid needs at least %d", c.u, points, minPoints)
	}
	values, notes, err := c.u.values()
	if err != nil {
		return File{}, err
	}
	times, err := c.times(opts.Dt)
	if err != nil {
		return File{}, err
	}
	// The grid is a stand-in until the values have shown whether the last point repeats the first.
	t := field.Trajectories{Grid: field.Circle(c.u.shape[c.axes.x]), Times: times, Channels: 1, Values: c.arrange(values)}
	if t.Coefs, err = c.coefficients(); err != nil {
		return File{}, err
	}
	if err := t.Validate(); err != nil {
		return File{}, fmt.Errorf("%v: %w", c.u, err)
	}
	if err := checkStep(t, opts.Dt); err != nil {
		return File{}, err
	}
	grid, gridNotes, err := c.grid(t, opts.Period)
	if err != nil {
		return File{}, err
	}
	if grid.N < t.Grid.N {
		t.Values = dropLastPoints(t.Values, t.Grid.N)
	}
	t.Grid = grid
	return File{Trajectories: t, Notes: slices.Concat(c.notes, notes, gridNotes)}, nil
}

// arrange turns u's values from file order to [trajectory, time, x].
func (c contents) arrange(values []float64) []float64 {
	times, points := c.u.shape[c.axes.time], c.u.shape[c.axes.x]
	timeStride, xStride, trajectoryStride := c.u.stride(c.axes.time), c.u.stride(c.axes.x), 0
	if xStride == 1 && timeStride == points {
		return values
	}
	if c.axes.trajectory >= 0 {
		trajectoryStride = c.u.stride(c.axes.trajectory)
	}
	arranged := make([]float64, len(values))
	for snapshot := range len(values) / points {
		start := snapshot/times*trajectoryStride + snapshot%times*timeStride
		for i := range points {
			arranged[snapshot*points+i] = values[start+i*xStride]
		}
	}
	return arranged
}

func dropLastPoints(values []float64, points int) []float64 {
	kept := values[:0]
	for snapshot := range slices.Chunk(values, points) {
		kept = append(kept, snapshot[:points-1]...)
	}
	return kept
}

func (c contents) times(dt float64) ([]float64, error) {
	if c.t == nil {
		return evenTimes(c.u.shape[c.axes.time], dt), nil
	}
	times, _, err := c.t.values()
	return times, err
}

func checkStep(t field.Trajectories, dt float64) error {
	if dt == 0 {
		return nil
	}
	step, err := t.Step()
	if err != nil {
		return fmt.Errorf("--dt is %g, but the file has its own times, so leave out --dt: %w", dt, err)
	}
	if !agree(step, dt) {
		return fmt.Errorf("--dt is %g, but the file's times are %.10g apart: leave out --dt, or correct the file's t", dt, step)
	}
	return nil
}

func (c contents) coefficients() (map[string][]float64, error) {
	if len(c.coefs) == 0 {
		return nil, nil
	}
	coefs := map[string][]float64{}
	for _, v := range c.coefs {
		values, _, err := v.values()
		if err != nil {
			return nil, err
		}
		coefs[strings.TrimPrefix(v.name, coefPrefix)] = values
	}
	return coefs, nil
}
