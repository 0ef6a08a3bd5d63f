package datasets

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets/internal/hdf5"
)

// HDF5Library loads libhdf5, which HDF5, netCDF-4 and MAT v7.3 files need, and returns its version and file name.
// The error says what to install.
func HDF5Library() (string, error) { return hdf5.Library() }

// A search of an HDF5 file stops at these limits, which also end a cycle of links.
const maxDepth, maxObjects = 6, 4096

// tree is the groups and datasets of an HDF5 file, by path. The root is ".".
type tree struct {
	file    hdf5.File
	objects map[string]hdf5.Object
}

func withHDF5(name string, size int64, use func([]variable) error) error {
	if _, err := hdf5.Library(); err != nil {
		return fmt.Errorf("this is an HDF5, netCDF-4 or MAT v7.3 file, and %w", err)
	}
	file, err := hdf5.Open(name, size)
	if errors.Is(err, hdf5.ErrBusy) {
		return err
	} else if err != nil {
		return damaged(err)
	}
	variables, err := tree{file, map[string]hdf5.Object{}}.layout()
	if err != nil {
		err = damaged(err)
	} else {
		err = use(variables)
	}
	return errors.Join(err, file.Close())
}

// layout lists the variables, with what the file's layout says of them.
func (t tree) layout() ([]variable, error) {
	root, err := t.file.Object(".")
	if err != nil {
		return nil, err
	}
	samples := sampleGroups(root.Members)
	if len(samples) > 0 { // There may be thousands, and the first stands for all.
		root.Members = slices.DeleteFunc(root.Members, func(name string) bool { return name != samples[0] && isNumeral(name) })
	}
	if err := t.add(root, 0); err != nil {
		return nil, err
	}
	variables := t.variables()
	switch {
	case len(samples) > 0:
		return t.bySample(variables, samples), nil
	case t.objects["dimensions"].Attributes["spatial_dims"].Texts != nil:
		return t.wellLayout(variables), nil
	}
	return pdebenchLayout(variables), nil
}

func (t tree) add(o hdf5.Object, depth int) error {
	if t.objects[o.Path] = o; len(t.objects) > maxObjects {
		return unusable{fmt.Errorf("it has over %d groups and datasets: save the trajectories as one array, or in groups named 0, 1, 2 and so on", maxObjects)}
	}
	for _, name := range o.Members {
		if depth == maxDepth || strings.HasPrefix(name, "#") { // MATLAB keeps the parts of cells and objects under #refs#.
			continue
		}
		member, err := t.file.Object(path.Join(o.Path, name))
		if err == nil {
			err = t.add(member, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// variables returns the numeric datasets, and the groups' attributes that are one number.
func (t tree) variables() []variable {
	var variables []variable
	for _, name := range slices.Sorted(maps.Keys(t.objects)) {
		o := t.objects[name]
		if holdsNumbers(o) || holdsMask(o) {
			v := t.variable(o)
			v.axes = t.declaredAxes(o)
			variables = append(variables, v)
		}
		for _, key := range slices.Sorted(maps.Keys(o.Attributes)) {
			if numbers := o.Attributes[key].Numbers; o.Members != nil && len(numbers) == 1 && !strings.HasPrefix(key, "_") {
				variables = append(variables, inMemory(path.Join(name, key), numbers))
			}
		}
	}
	return variables
}

// holdsNumbers is false of MATLAB's text, logicals and empty arrays, and of netCDF's stand-in for a bare dimension.
func holdsNumbers(o hdf5.Object) bool {
	class := o.Attributes["MATLAB_class"].Text()
	return o.Numeric && (class == "" || class == "double" || class == "single" || strings.Contains(class, "int")) &&
		o.Attributes["MATLAB_empty"].Numbers == nil && !strings.HasPrefix(o.Attributes["NAME"].Text(), "This is a netCDF dimension but not")
}

// holdsMask is true of booleans, as h5py and MATLAB store them, that are named as a mask.
func holdsMask(o hdf5.Object) bool {
	return namesMask(o.Path) && (o.Enum || o.Numeric && o.Attributes["MATLAB_class"].Text() == "logical")
}

func (t tree) variable(o hdf5.Object) variable {
	v := variable{name: o.Path, shape: o.Shape, reversed: o.Attributes["MATLAB_class"].Texts != nil}
	if unit, _, dated := strings.Cut(o.Attributes["units"].Text(), " since "); dated || unit != "" && among(roleNames[timeAxis], path.Base(o.Path)) {
		v.notes = []string{fmt.Sprintf("%q counts %q, so that is the unit of time in the equation's coefficients", o.Path, unit)}
	}
	v.read = func(b box) (re, im []float64, err error) {
		var start, stride, count []int64
		for _, s := range b {
			start, stride, count = append(start, int64(s.from)), append(stride, int64(s.step)), append(count, int64(s.count))
		}
		re, err = t.file.Read(o.Path, start, stride, count)
		if _, sound := errors.AsType[hdf5.Unreadable](err); sound {
			return nil, nil, unusable{err}
		} else if err != nil {
			return nil, nil, err
		}
		if unpack(re, o.Attributes); o.Complex {
			re, im = unpair(re)
		}
		return re, im, nil
	}
	return v
}

// netCDFFill is what netCDF leaves in floats that were never written, if the variable names no _FillValue.
const netCDFFill = 9.9692099683868690e+36

// unpack follows netCDF's conventions: a fill value is missing, and any other means stored × scale_factor + add_offset.
func unpack(values []float64, attributes map[string]hdf5.Attribute) {
	missing := slices.Concat(attributes["_FillValue"].Numbers, attributes["missing_value"].Numbers, []float64{netCDFFill})
	for _, m := range missing { // A float64 attribute may describe float32 values.
		missing = append(missing, float64(float32(m)))
	}
	scale, offset := append(attributes["scale_factor"].Numbers, 1)[0], append(attributes["add_offset"].Numbers, 0)[0]
	for i, v := range values {
		if slices.Contains(missing, v) {
			values[i] = math.NaN()
		} else if scale != 1 || offset != 0 {
			values[i] = v*scale + offset
		}
	}
}

// declaredAxes reads the dimension scales that netCDF-4 and h5py attach, and h5py's labels.
func (t tree) declaredAxes(o hdf5.Object) []axis {
	scales, labels := o.Attributes["DIMENSION_LIST"].Texts, o.Attributes["DIMENSION_LABELS"].Texts
	if o.Attributes["CLASS"].Text() == "DIMENSION_SCALE" && len(o.Shape) == 1 {
		return namedAxes(path.Base(o.Path))
	}
	if scales == nil && labels == nil {
		return nil
	}
	axes := make([]axis, len(o.Shape))
	for i := range axes {
		if i < len(scales) && scales[i] != "" {
			axes[i].name = path.Base(scales[i])
			if scale := t.objects[scales[i]]; holdsNumbers(scale) {
				axes[i].coordinate = new(t.variable(scale))
			}
		}
		if i < len(labels) && labels[i] != "" {
			axes[i].name = labels[i]
		}
	}
	return axes
}
