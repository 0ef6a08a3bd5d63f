package datasets

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

const (
	minPoints = 4
	// agreement is the relative difference within which two periods or time steps are the same one, rounded.
	agreement = 1e-5
	// Unless told otherwise, Open reads a field of up to wholeFile values whole, and firstFew trajectories of a larger one.
	wholeFile, firstFew = 1 << 25, 64
)

func agree(a, b float64) bool { return math.Abs(a-b) <= agreement*math.Abs(a) }

// part is what is read of a file: a span for each role.
type part struct {
	contents
	spans [roles]span
	// reversed marks the roles whose coordinate falls in the file.
	reversed [roles]bool
}

// load reads the variables into trajectories, and checks them against the options.
func (c contents) load(opts Options) (File, error) {
	p, err := c.choosePart(opts)
	if err != nil {
		return File{}, err
	}
	t := field.Trajectories{Channels: 1}
	if t.Values, err = p.fieldValues(); err != nil {
		return File{}, err
	}
	if t.Times, err = p.times(opts.Dt); err != nil {
		return File{}, err
	}
	if p.reversed[timeAxis] {
		lines{t.Values, len(t.Times), p.length(xAxis) * p.length(yAxis)}.reverse()
	}
	if t.Masks, err = p.masks(t.Values); err != nil {
		return File{}, err
	}
	if err := p.checkFinite(t); err != nil {
		return File{}, err
	}
	if t.Grid, t.Values, err = p.grid(t.Values, opts); err != nil {
		return File{}, err
	}
	t.Masks, t.Tasks = p.onGrid(t.Masks, t.Grid), p.tasks()
	file := File{Trajectories: t}
	if file.Coefs, file.Parameters, err = p.coefficients(); err != nil {
		return File{}, err
	}
	p.noteRivals(file.Parameters, "--dt", opts.Dt, "dt")
	p.noteRivals(file.Parameters, "--period", opts.Period, "l", "lx", "period")
	file.Notes = p.notes
	return file, file.Validate()
}

// noteRivals names both values where a flag contradicts a number in the file. The flag stands, since a file's dt may be
// its solver's step, and its L half of the domain.
func (p *part) noteRivals(parameters map[string][]float64, flag string, given float64, names ...string) {
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if value := parameters[name][0]; given != 0 && among(names, name) && !agree(given, value) {
			p.note("%s is %g and is used, but the file's %q is %g: check that they are not meant to be the same", flag, given, name, value)
		}
	}
}

func (p *part) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (c contents) choosePart(opts Options) (p part, err error) {
	p.contents = c
	for _, r := range []role{xAxis, yAxis} {
		if c.has(r) && c.length(r) < minPoints {
			return p, fmt.Errorf("%v has %d points in %v: a grid needs at least %d", c.u, c.length(r), r, minPoints)
		}
		p.spans[r] = span{count: c.length(r), step: 1}
	}
	if p.spans[timeAxis], err = opts.Snapshots.within(c.length(timeAxis), "snapshots"); err != nil {
		return p, err
	}
	count, each, chosen := c.length(trajectoryAxis), sizeOf(box(p.spans[timeAxis:]).shape()), opts.Trajectories
	if fit := min(firstFew, MaxValues/each); chosen == (Slice{}) && sizeOf([]int{count, each}) > wholeFile && fit > 0 && fit < count {
		chosen.To = fit
		p.note("%v is large, so only the first %d of its %d trajectories are read: choose others or more with --trajectories", c.u, fit, count)
	} else if chosen.To > count {
		p.note("--trajectories is %v, but the file has only %d", chosen, count)
	}
	p.spans[trajectoryAxis], err = chosen.within(count, "trajectories")
	return p, err
}

// fieldValues reads the part, as [trajectory, time, x, y].
func (p *part) fieldValues() ([]float64, error) {
	b := whole(p.u.shape)
	for r := range roles {
		if p.has(r) {
			b[p.axis[r]] = p.spans[r]
		}
	}
	values, notes, err := p.u.values(b)
	if err != nil {
		return nil, err
	}
	p.notes = append(p.notes, notes...)
	if slices.IsSorted(slices.DeleteFunc(slices.Clone(p.axis[:]), func(axis int) bool { return axis < 0 })) {
		return values, nil
	}
	var strides [roles]int
	for r := range roles {
		if p.has(r) {
			strides[r] = sizeOf(b[p.axis[r]+1:].shape())
		}
	}
	return arranged(values, box(p.spans[:]).shape(), strides[:]), nil
}

// where names a snapshot of the part by its numbers in the file.
func (p *part) where(snapshot int) string {
	times := p.spans[timeAxis]
	return fmt.Sprintf("snapshot %d of trajectory %d", p.inFile(timeAxis, snapshot%times.count), p.spans[trajectoryAxis].at(snapshot/times.count))
}

func (p *part) checkFinite(t field.Trajectories) error {
	i := slices.IndexFunc(t.Values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	if i < 0 {
		return nil
	}
	points, ys := p.length(xAxis)*p.length(yAxis), p.length(yAxis)
	value, point := fmt.Sprint(t.Values[i]), fmt.Sprint(i%points)
	if math.IsNaN(t.Values[i]) {
		value = "missing or NaN"
	}
	if p.has(yAxis) {
		point = fmt.Sprintf("(%d, %d)", i%points/ys, i%ys)
	}
	return fmt.Errorf("%v is %s at %s (t = %g), point %s, counting from 0: repair it, or leave it out with --trajectories or --snapshots",
		p.u, value, p.where(i/points), t.Times[i/points%len(t.Times)], point)
}

// coordinates reads a role's coordinate at the chosen entries. The trajectories must share it.
// One that falls is reversed, and the caller reverses the field with it.
func (p *part) coordinates(r role) ([]float64, error) {
	v := p.coordinate[r]
	b := whole(v.shape)
	if v.perTrajectory {
		b[0] = p.spans[trajectoryAxis]
	}
	values, _, err := v.values(b)
	if err != nil {
		return nil, err
	}
	p.notes = append(p.notes, v.notes...)
	n := v.entries()
	for i := n; i < len(values); i++ {
		if own, first := values[i], values[i%n]; math.Abs(own-first) > 0x1p-22*math.Abs(first) {
			return nil, fmt.Errorf("entry %d of %q is %g in trajectory %d, but %g in trajectory %d: choose trajectories that share their coordinates with --trajectories",
				i%n, v.name, own, b[0].at(i/n), first, b[0].from)
		}
	}
	if n > p.length(r) {
		p.note("%v has one entry more than there are snapshots, so its last is dropped", v)
	}
	chosen := make([]float64, p.spans[r].count)
	for i := range chosen {
		chosen[i] = values[p.spans[r].at(i)]
	}
	if p.reversed[r] = n == p.length(r) && falls(values[:n]); p.reversed[r] {
		slices.Reverse(chosen)
		p.note("%q falls, so it and u are reversed in %v", v.name, r)
	}
	return chosen, nil
}

func (p *part) times(dt float64) ([]float64, error) {
	chosen := p.spans[timeAxis]
	if p.coordinate[timeAxis] == nil {
		times := make([]float64, chosen.count)
		for i := range times {
			times[i] = float64(chosen.at(i)) * dt
		}
		return times, nil
	}
	times, err := p.coordinates(timeAxis)
	if err != nil {
		return nil, err
	}
	if err := field.ValidateTimes(times); err != nil {
		return nil, fmt.Errorf("in %v, %w", p.coordinate[timeAxis], err)
	}
	if dt == 0 || len(times) == 1 {
		return times, nil
	}
	step, err := field.Trajectories{Times: times}.Step()
	if err != nil {
		return nil, fmt.Errorf("--dt is %g, but the file has its own times, so leave out --dt: %w", dt, err)
	}
	if step /= float64(chosen.step); !agree(step, dt) && math.Abs(step-dt)*float64(len(times)-1) > 2*p.coordinate[timeAxis].rounding {
		return nil, fmt.Errorf("--dt is %g, but the file's times are %.10g apart: leave out --dt, or correct the file's %q", dt, step, p.coordinate[timeAxis].name)
	}
	return times, nil
}
