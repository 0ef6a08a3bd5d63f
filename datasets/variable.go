package datasets

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// variable is a numeric array in a file. Its values are read only on demand, so unrelated ones cost nothing.
type variable struct {
	name string
	// shape has the slowest axis first. If reversed is set, users know the axes in the other order, as in MATLAB.
	shape    []int
	reversed bool
	// read returns the values in a box, in the file's order, and their imaginary parts if there are any.
	read func(box) (re, im []float64, err error)
	// notes are passed on if the variable is used.
	notes []string

	// The rest is what the file's layout says of the variable, if anything.
	axes          []axis // nil, or one for each of shape
	isField       bool   // the layout keeps its fields here
	periodic      bool
	distinctEnds  bool    // the last point is known not to repeat the first
	refusal       error   // why it cannot be the field
	perTrajectory bool    // it is a coordinate with a row for each trajectory
	rounding      float64 // how far printing may have moved a coordinate
}

// axis is what a file says of one axis of a variable. Either part may be missing.
type axis struct {
	name       string
	coordinate *variable
}

func namedAxes(names ...string) []axis {
	axes := make([]axis, len(names))
	for i, name := range names {
		axes[i].name = name
	}
	return axes
}

// asKnown turns a list with an entry for each of v's axes from the file's order to the users', or back.
func asKnown[T int | string | axis](v variable, list []T) []T {
	list = slices.Clone(list)
	if v.reversed {
		slices.Reverse(list)
	}
	return list
}

// String returns the name and the shape, as in "u" (256×201).
func (v variable) String() string {
	if len(v.shape) == 0 {
		return fmt.Sprintf("%q (1)", v.name)
	}
	var lengths []string
	for _, n := range asKnown(v, v.shape) {
		lengths = append(lengths, strconv.Itoa(n))
	}
	return fmt.Sprintf("%q (%s)", v.name, strings.Join(lengths, "×"))
}

func (v variable) size() int { return sizeOf(v.shape) }

// longAxes lists the axes of more than one entry, in the users' order. MATLAB has no vectors, so the others carry no meaning.
func (v variable) longAxes() []int {
	var axes []int
	for axis, n := range v.shape {
		if n > 1 {
			axes = append(axes, axis)
		}
	}
	return asKnown(v, axes)
}

func (v variable) axis(i int) axis {
	if v.axes == nil {
		return axis{}
	}
	return v.axes[i]
}

// negligibleImaginary is the largest imaginary part, relative to the largest real one, that counts as an FFT's rounding.
const negligibleImaginary = 1e-6

// values returns the real values of a box in the file's order, and the variable's notes.
func (v variable) values(b box) (values []float64, notes []string, err error) {
	if sizeOf(b.shape()) > MaxValues || v.size() == maxClaim {
		return nil, nil, fmt.Errorf("reading %v would pass the limit of %d values: choose fewer with --trajectories or --snapshots", v, MaxValues)
	}
	re, im, err := v.read(b)
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("reading %v: %w", v, damaged(err))
	case im == nil:
		return re, v.notes, nil
	case !(largest(im) <= negligibleImaginary*largest(re)) && !math.IsNaN(largest(re)):
		return nil, nil, fmt.Errorf("%v is complex, with imaginary parts up to %.2g: only real fields are supported, so save its real part or its modulus", v, largest(im))
	}
	return re, append(slices.Clip(v.notes), fmt.Sprintf("%q is stored as complex; its imaginary parts, at most %.2g, are dropped", v.name, largest(im))), nil
}

func (v variable) all() ([]float64, error) {
	values, _, err := v.values(whole(v.shape))
	return values, err
}

func largest(values []float64) float64 {
	var top float64
	for _, v := range values {
		if size := math.Abs(v); !(size <= top) {
			top = max(top, size)
		}
	}
	return top
}

// computed returns a variable whose value at each offset is given by a function.
func computed(name string, value func(offset int) float64, shape ...int) variable {
	return variable{name: name, shape: shape, read: func(b box) (re, _ []float64, _ error) {
		re = make([]float64, 0, sizeOf(b.shape()))
		for offset, length := range b.runs(shape) {
			for i := range length {
				re = append(re, value(offset+i))
			}
		}
		return re, nil, nil
	}}
}

func inMemory(name string, values []float64, shape ...int) variable {
	return computed(name, func(offset int) float64 { return values[offset] }, shape...)
}

// stacked returns count variables of one shape as one, with a new slowest axis. part reads a box of the i-th.
func stacked(name string, count int, shape []int, part func(i int, b box) (re, im []float64, err error)) variable {
	return variable{name: name, shape: slices.Concat([]int{count}, shape), read: func(b box) (re, im []float64, _ error) {
		total := sizeOf(b.shape())
		for i := range b[0].count {
			moreRe, moreIm, err := part(b[0].at(i), b[1:])
			if err != nil {
				return nil, nil, err
			}
			re, im = append(grow(re, len(moreRe), total), moreRe...), append(grow(im, len(moreIm), total), moreIm...)
		}
		return re, im, nil
	}}
}

// grow makes room for more values, on the way to a total that is so far only claimed. The room is the total divided
// down in eighths, so that memory follows what has arrived, the last growth lands on the total and little is copied.
func grow(values []float64, more, total int) []float64 {
	needed := len(values) + more
	if needed <= cap(values) {
		return values
	}
	for total/8 >= needed {
		total /= 8
	}
	return append(make([]float64, 0, total), values...)
}

var errTruncated = errors.New("the file is truncated")

// unusable is a failure to read a file that is not damaged. Its text gives the remedy.
type unusable struct{ error }

// damaged explains a failure to decode a file.
func damaged(err error) error {
	if _, explained := errors.AsType[unusable](err); explained {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return fmt.Errorf("the file is damaged (%w): copy or save it again", err)
}
