package datasets

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

func find(variables []variable, name string) *variable {
	if i := slices.IndexFunc(variables, func(v variable) bool { return v.name == name }); i >= 0 {
		return &variables[i]
	}
	return nil
}

// endsWith reports whether a shape's last axes are as long as the coordinates, of which the first is time.
func endsWith(shape []int, coordinates ...*variable) bool {
	if slices.Contains(coordinates, nil) || len(shape) < len(coordinates) {
		return false
	}
	for i, n := range shape[len(shape)-len(coordinates):] {
		if (timeAxis+role(i)).fitting([]variable{*coordinates[i]}, n) == nil {
			return false
		}
	}
	return true
}

// pdebenchLayout names the axes of PDEBench's arrays, [sample, time, x] or [sample, time, x, y].
// Its generators may put an axis of devices before the samples, and the two are read as one.
func pdebenchLayout(variables []variable) []variable {
	coordinates := []*variable{find(variables, "t-coordinate"), find(variables, "x-coordinate")}
	if y := find(variables, "y-coordinate"); y != nil && y.size() > 1 {
		coordinates = append(coordinates, y)
	}
	if z := find(variables, "z-coordinate"); z != nil && z.size() > 1 {
		return variables
	}
	for i, v := range variables {
		leading := len(v.shape) - len(coordinates)
		if v.axes != nil || v.reversed || leading < 1 || leading > 2 || !endsWith(v.shape, coordinates...) {
			continue
		}
		if leading == 2 {
			v = mergeLeadingAxes(v)
		}
		v.axes, v.isField = namedAxes("trajectory", "time", "x", "y")[:len(v.shape)], true
		if find(variables, "Nu") != nil && find(variables, "rho") == nil {
			v.notes = []string{"in PDEBench's Burgers files the viscosity is Nu/pi, not Nu"}
		}
		variables[i] = v
	}
	return variables
}

func mergeLeadingAxes(v variable) variable {
	return stacked(v.name, sizeOf(v.shape[:2]), v.shape[2:], func(i int, b box) (re, im []float64, err error) {
		return v.read(slices.Concat(box{{i / v.shape[1], 1, 1}, {i % v.shape[1], 1, 1}}, b))
	})
}

func isNumeral(name string) bool { return strings.Trim(name, "0123456789") == "" }

// sampleGroups returns the names that are numbers, in the numbers' order.
func sampleGroups(names []string) []string {
	samples := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isNumeral(name) })
	slices.SortFunc(samples, func(a, b string) int {
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	return samples
}

// bySample reads groups 0000, 0001, ... as trajectories. In PDEBench each has data [time, x, (y,) channel] and grid/t,
// grid/x and perhaps grid/y. Other files may name these otherwise, or keep one set of coordinates outside the groups.
func (t tree) bySample(found []variable, samples []string) []variable {
	var variables []variable
	for _, first := range found {
		group, name, _ := strings.Cut(first.name, "/")
		if group != samples[0] {
			variables = append(variables, first)
			continue
		}
		v := stacked(name, len(samples), first.shape, func(i int, b box) (re, im []float64, err error) {
			own, err := t.inSample(samples[i], name, first)
			if err != nil {
				return nil, nil, err
			}
			return own.read(b)
		})
		if name == "" { // Numbered datasets may be trajectories or snapshots.
			v.name = samples[0] + " to " + samples[len(samples)-1]
			variables = append(variables, v)
			continue
		}
		v.axes = append(namedAxes("trajectory"), make([]axis, len(first.shape))...)
		for i, declared := range first.axes {
			v.axes[i+1].name = declared.name
		}
		v.perTrajectory, v.notes = len(first.longAxes()) == 1, first.notes
		variables = append(variables, v)
	}
	coordinates, names := []*variable{find(variables, "grid/t"), find(variables, "grid/x")}, []string{"trajectory", "time", "x"}
	if y := find(variables, "grid/y"); y != nil {
		coordinates, names = append(coordinates, y), append(names, "y")
	}
	if data := find(variables, "data"); data != nil && len(data.shape) == len(names)+1 && endsWith(data.shape[:len(names)], coordinates...) {
		data.axes, data.isField = namedAxes(append(names, "channel")...), true
	}
	return variables
}

// inSample returns a sample's own copy of a dataset or attribute of the first sample.
func (t tree) inSample(sample, name string, first variable) (variable, error) {
	own := path.Join(sample, name)
	if o, err := t.file.Object(own); err == nil && (o.Numeric || holdsMask(o)) && slices.Equal(o.Shape, first.shape) {
		return t.variable(o), nil
	}
	if group, err := t.file.Object(path.Dir(own)); err == nil && len(first.shape) == 0 && len(group.Attributes[path.Base(own)].Numbers) == 1 {
		return inMemory(own, group.Attributes[path.Base(own)].Numbers), nil
	}
	return variable{}, unusable{fmt.Errorf("%q is missing, damaged or not shaped like %v: leave it out with --trajectories", own, first)}
}
