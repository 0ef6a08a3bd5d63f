package hdf5

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// ErrBusy says that another program has the file open for writing.
var ErrBusy = errors.New("another program has it open for writing: close it there")

// File is an HDF5 file that is open for reading.
type File struct {
	handle id
	size   int64
}

// Signed reports whether a file has HDF5's signature: at its start, or after a block of 512·2ⁿ bytes such as MATLAB's header.
func Signed(file *io.SectionReader) bool {
	const signature = "\x89HDF\r\n\x1a\n"
	found := make([]byte, 96) // a superblock, without which the library cannot tell that a file is cut short
	for offset := int64(0); offset < file.Size(); offset = max(512, 2*offset) {
		if _, err := file.ReadAt(found, offset); err == nil && string(found[:len(signature)]) == signature {
			return true
		}
	}
	return false
}

// Open opens the file at path, which holds size bytes. One that is cut short gives [io.ErrUnexpectedEOF].
func Open(path string, size int64) (File, error) {
	f := File{size: size}
	err := do(func(k *call) {
		const readOnly = 0
		if f.handle = c.H5Fopen(filepath.Clean(path), readOnly, 0); f.handle < 0 {
			k.check(-1)
		}
	})
	switch {
	case err == nil:
		return f, nil
	case strings.HasPrefix(err.Error(), "truncated file"), strings.HasPrefix(err.Error(), "addr overflow"):
		return File{}, io.ErrUnexpectedEOF
	case strings.HasPrefix(err.Error(), "unable to lock file"), strings.Contains(err.Error(), "already open for write"):
		return File{}, ErrBusy
	}
	return File{}, err
}

// Close releases the file.
func (f File) Close() error { return do(func(k *call) { k.check(c.H5Idec_ref(f.handle)) }) }

// Object is a group or a dataset.
type Object struct {
	Path string
	// Members are a group's names in order, without soft links and links to other files.
	Members []string
	// Numeric says that this is a dataset of real or complex numbers, and Shape gives its lengths, slowest first.
	Numeric, Complex bool
	Shape            []int
	// Enum says that it is a dataset of named integers, as h5py stores booleans. It is read as those integers.
	Enum       bool
	Attributes map[string]Attribute
}

// The library's kinds of handle and classes of type.
const (
	groupKind, datasetKind = 2, 5

	integerClass, floatClass, stringClass, compoundClass, enumClass, listClass = 0, 1, 3, 6, 8, 9

	maxRank = 32
)

// Object describes what lies at a path such as "grid/x". The root is ".".
func (f File) Object(path string) (Object, error) {
	o := Object{Path: path}
	err := do(func(k *call) {
		handle := k.own(c.H5Oopen(f.handle, path, 0))
		switch c.H5Iget_type(handle) {
		case groupKind:
			o.Members = listen(func() { k.check(c.H5Literate(handle, 0, 0, 0, hearLink(), 0)) })
		case datasetKind:
			space := k.own(c.H5Dget_space(handle))
			o.Shape = k.lengths(func(into []int64) int32 { return c.H5Sget_simple_extent_dims(space, into, nil) })
			stored := k.own(c.H5Dget_type(handle))
			names := parts(stored)
			o.Enum = c.H5Tget_class(stored) == enumClass
			o.Numeric, o.Complex = names != nil && c.H5Sget_simple_extent_npoints(space) != 0, len(names) == 2
		}
		o.Attributes = k.attributes(handle)
	})
	if err != nil {
		return Object{}, fmt.Errorf("at %q, %w", path, err)
	}
	return o, nil
}

// lengths calls get, which fills in lengths and returns how many.
func (k *call) lengths(get func(into []int64) int32) []int {
	into := make([]int64, maxRank)
	var lengths []int
	for _, n := range into[:max(0, min(k.check(get(into)), maxRank))] {
		lengths = append(lengths, int(n))
	}
	if slices.ContainsFunc(lengths, func(n int) bool { return n < 0 }) {
		k.fail(fmt.Errorf("an array has the shape %v", lengths))
	}
	return lengths
}

// parts names the float64s in a value of a type: one with no name if it is real, two if it is complex as h5py or
// MATLAB stores that, and none if it is no number.
func parts(stored id) []string {
	switch c.H5Tget_class(stored) {
	case integerClass, floatClass:
		return []string{""}
	case compoundClass:
		for _, names := range [][]string{{"r", "i"}, {"real", "imag"}} {
			if c.H5Tget_nmembers(stored) == 2 && c.H5Tget_member_index(stored, names[0]) >= 0 && c.H5Tget_member_index(stored, names[1]) >= 0 {
				return names
			}
		}
	}
	return nil
}
