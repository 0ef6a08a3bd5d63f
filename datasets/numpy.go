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

// npzVariables lists the numeric arrays of a .npz file. It skips text, booleans, records and pickled objects.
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
		v, numeric, err := npyVariable(name, entry.Open)
		if err != nil {
			return nil, err
		}
		if axes, ours := strings.CutPrefix(entry.Comment, axesComment); ours {
			v.axes = axes
		}
		if numeric {
			variables = append(variables, v)
		}
	}
	return variables, nil
}

// npyVariable reads an array's header, and leaves its values to the variable's read, which opens the array again.
// npyio decodes only the header, because its Read allocates whatever the shape claims and takes a short file for zeros.
func npyVariable(name string, open func() (io.ReadCloser, error)) (v variable, numeric bool, err error) {
	withHeader := func(use func(npy.Header, io.Reader) error) error {
		stream, err := open()
		if err != nil {
			return err
		}
		r := bufio.NewReader(stream)
		header, err := npyHeader(r)
		if err == nil {
			err = use(header, r)
		}
		return errors.Join(err, stream.Close())
	}
	var layout npyLayout
	err = withHeader(func(header npy.Header, _ io.Reader) error {
		v = variable{name: name, shape: header.Descr.Shape, columnMajor: header.Descr.Fortran}
		layout, numeric = npyLayoutOf(header.Descr.Type)
		return nil
	})
	count := v.size()
	v.read = func() (re, im []float64, err error) {
		err = withHeader(func(_ npy.Header, r io.Reader) (err error) {
			if re, im, err = layout.read(r, count); err != nil {
				return err
			}
			return verify(r)
		})
		return re, im, err
	}
	return v, numeric, err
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

func (l npyLayout) read(r io.Reader, count int) (re, im []float64, err error) {
	if !l.complex {
		re, err = l.number.read(r, l.order, count)
		return re, nil, err
	}
	pairs, err := l.number.read(r, l.order, 2*count)
	if err != nil {
		return nil, nil, err
	}
	im = make([]float64, count)
	for i := range count {
		pairs[i], im[i] = pairs[2*i], pairs[2*i+1]
	}
	return pairs[:count], im, nil
}
