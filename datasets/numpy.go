package datasets

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// npyMaxHeader is the most bytes in the text header of a .npy file.
const npyMaxHeader = 1 << 16

// npzVariables lists the numeric arrays of a .npz file. It skips text, records, pickled objects, and booleans but for masks.
func npzVariables(file *io.SectionReader) ([]variable, error) {
	archive, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, io.ErrUnexpectedEOF // the file starts as a zip, but lacks the directory that ends one
	} else if err != nil {
		return nil, err
	}
	var variables []variable
	for _, entry := range archive.File {
		name, isArray := strings.CutSuffix(entry.Name, ".npy")
		if !isArray {
			continue
		}
		v, numeric, err := npyVariable(name, func(partly bool) (io.Reader, error) {
			if !partly || entry.Method != zip.Store {
				return entry.Open() // It holds nothing that needs closing.
			}
			offset, err := entry.DataOffset()
			return io.NewSectionReader(file, offset, int64(min(entry.CompressedSize64, uint64(file.Size())))), err
		})
		if err != nil {
			return nil, err
		}
		if axes, ours := strings.CutPrefix(entry.Comment, axesComment); ours && strings.Count(axes, ",")+1 == len(v.shape) {
			v.axes, v.distinctEnds, v.periodic = asKnown(v, namedAxes(strings.Split(axes, ",")...)), true, true
		}
		if !numeric { // Tasks are listed all the same, so that a note says why they are not used.
			v.read = func(box) (_, _ []float64, _ error) { return nil, nil, unusable{errors.New("it does not hold numbers")} }
		}
		if numeric || namesTask(name) && len(v.shape) == 1 && v.size() > 1 {
			variables = append(variables, v)
		}
	}
	return variables, nil
}

// npyVariable reads an array's header, and leaves its values to the variable's read, which opens the array again.
// npyio decodes only the header, because its Read allocates whatever the shape claims and takes a short file for zeros.
// partly tells open that most of the bytes may be jumped over.
func npyVariable(name string, open func(partly bool) (io.Reader, error)) (v variable, numeric bool, err error) {
	start := func(partly bool) (stream, npy.Header, error) {
		r, err := open(partly)
		if err != nil {
			return stream{}, npy.Header{}, err
		}
		s := newStream(r)
		header, err := npyHeader(s.Reader)
		return s, header, err
	}
	_, header, err := start(false)
	if err != nil {
		return variable{}, false, err
	}
	if namesMask(name) {
		header.Descr.Type = strings.Replace(header.Descr.Type, "b1", "u1", 1)
	}
	layout, numeric := npyLayoutOf(header.Descr.Type)
	v = variable{name: name, reversed: header.Descr.Fortran}
	shape := asKnown(v, header.Descr.Shape)
	v.shape = shape
	v.read = func(b box) (re, im []float64, err error) {
		s, _, err := start((sizeOf(shape)-sizeOf(b.shape()))*layout.number.size > maxUnwanted)
		if err != nil {
			return nil, nil, err
		}
		return layout.read(s, shape, b)
	}
	return v, numeric, nil
}

// npyHeader guards npyio, which allocates the length that a header claims and panics on some malformed ones.
func npyHeader(r *bufio.Reader) (header npy.Header, err error) {
	malformed := errors.New("an array's header is malformed")
	start, err := r.Peek(12)
	if err != nil {
		return header, err
	}
	if major := start[6]; major > 1 && binary.LittleEndian.Uint32(start[8:]) > npyMaxHeader {
		return header, malformed
	}
	defer func() {
		if recover() != nil {
			err = malformed
		}
	}()
	reader, err := npy.NewReader(r)
	if err != nil {
		return header, err
	}
	if slices.ContainsFunc(reader.Header.Descr.Shape, func(n int) bool { return n < 0 }) {
		return header, fmt.Errorf("an array has the shape %v", reader.Header.Descr.Shape)
	}
	return reader.Header, nil
}

type npyLayout struct {
	number  numberType
	order   binary.ByteOrder
	complex bool
}

var npyComplexParts = map[string]string{"c8": "f4", "c16": "f8"}

// npyLayoutOf reads a type such as '<f8'.
func npyLayoutOf(descr string) (layout npyLayout, numeric bool) {
	layout.order = binary.LittleEndian
	if strings.HasPrefix(descr, "'>") {
		layout.order = binary.BigEndian
	}
	name := strings.Trim(descr, "'<>|=")
	if part, ok := npyComplexParts[name]; ok {
		name, layout.complex = part, true
	}
	layout.number, numeric = numberTypes[name]
	return layout, numeric
}

func (l npyLayout) read(s stream, shape []int, b box) (re, im []float64, err error) {
	if l.complex {
		shape, b = slices.Concat(shape, []int{2}), slices.Concat(b, whole([]int{2}))
	}
	re, left, err := s.numbers(l.number, l.order, shape, b)
	if err != nil {
		return nil, nil, err
	}
	if l.complex {
		re, im = unpair(re)
	}
	return re, im, s.finish(left)
}
