package datasets

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// variable is a numeric array in a file. Its values are read only on demand, so unrelated ones cost nothing.
type variable struct {
	name        string
	shape       []int
	columnMajor bool
	// axes names the axes, in the form of Options.Axes, if WriteNPZ wrote the variable.
	axes string
	// read returns size() values in file order, and their imaginary parts if there are any.
	read func() (re, im []float64, err error)
}

// String returns the name and the shape, as in "u" (256×201).
func (v variable) String() string {
	lengths := make([]string, len(v.shape))
	for i, n := range v.shape {
		lengths[i] = strconv.Itoa(n)
	}
	if len(lengths) == 0 {
		return fmt.Sprintf("%q (1)", v.name)
	}
	return fmt.Sprintf("%q (%s)", v.name, strings.Join(lengths, "×"))
}

// size is the number of values, or MaxValues+1 if there are more than that.
func (v variable) size() int {
	size := 1
	for _, n := range v.shape {
		size = min(size*min(n, MaxValues+1), MaxValues+1)
	}
	return size
}

// longAxes lists the axes of more than one entry. MATLAB has no vectors, so the others carry no meaning.
func (v variable) longAxes() []int {
	var axes []int
	for axis, n := range v.shape {
		if n > 1 {
			axes = append(axes, axis)
		}
	}
	return axes
}

// stride is the distance, in file order, between neighbours along an axis.
func (v variable) stride(axis int) int {
	if v.columnMajor {
		return variable{shape: v.shape[:axis]}.size()
	}
	return variable{shape: v.shape[axis+1:]}.size()
}

// negligibleImaginary is the largest imaginary part, relative to the largest real one, that counts as an FFT's rounding.
const negligibleImaginary = 1e-6

// values returns the real values in file order, with a note if imaginary parts were dropped.
func (v variable) values() (values []float64, notes []string, err error) {
	if v.size() > MaxValues {
		return nil, nil, fmt.Errorf("%v has more than the limit of %d values: save fewer trajectories, times or points", v, MaxValues)
	}
	re, im, err := v.read()
	if err != nil {
		return nil, nil, fmt.Errorf("reading %v: %w", v, damaged(err))
	}
	if im == nil {
		return re, nil, nil
	}
	if largest(im) > negligibleImaginary*largest(re) {
		return nil, nil, fmt.Errorf("%v is complex, with imaginary parts up to %.2g: only real fields are supported, so save its real part or its modulus", v, largest(im))
	}
	return re, []string{fmt.Sprintf("%q is stored as complex; its imaginary parts, at most %.2g, are dropped", v.name, largest(im))}, nil
}

func largest(values []float64) float64 {
	var top float64
	for _, v := range values {
		top = max(top, math.Abs(v))
	}
	return top
}

// damaged explains a failure to decode a file.
func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is truncated: copy or save it again")
	}
	return fmt.Errorf("the file is damaged (%w): copy or save it again", err)
}

// numberType is how one number is stored.
type numberType struct {
	size   int
	decode func(binary.ByteOrder, []byte) float64
}

// numberTypes goes by NumPy's names: the kind, then the size in bytes.
var numberTypes = map[string]numberType{
	"i1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	"u1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	"i2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	"u2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	"i4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	"u4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	"i8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	"u8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
	"f4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	"f8": {8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
}

// read decodes count numbers. Memory follows the bytes that arrive, so a count that a header merely claims costs nothing.
func (t numberType) read(r io.Reader, order binary.ByteOrder, count int) ([]float64, error) {
	const chunk = 4096
	buffer := make([]byte, min(count, chunk)*t.size)
	var values []float64
	for len(values) < count {
		next := min(count-len(values), chunk)
		part := buffer[:next*t.size]
		if _, err := io.ReadFull(r, part); err != nil {
			return nil, err
		}
		if needed := len(values) + next; needed > cap(values) {
			room := count // divided down in eighths, so that the last growth lands on count and little is copied
			for room/8 >= needed {
				room /= 8
			}
			values = append(make([]float64, 0, room), values...)
		}
		for ; len(part) > 0; part = part[t.size:] {
			values = append(values, t.decode(order, part))
		}
	}
	return values, nil
}

// verify reads to the end of a compressed stream, which is where its checksum is checked. Only padding may be left.
func verify(r io.Reader) error {
	const padding = 8
	left, err := io.Copy(io.Discard, io.LimitReader(r, padding))
	if left == padding {
		return errors.New("an array holds more than its shape says")
	}
	return err
}
