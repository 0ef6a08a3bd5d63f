package datasets

import (
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// A MAT v5 file is a header and a row of elements, each a type, a byte count and data padded to 8 bytes.
const (
	matHeaderSize = 128
	matTagSize    = 8

	matArray      = 14 // an element made of the elements flags, dimensions, name, real part and imaginary part
	matCompressed = 15 // one zlib-compressed element, with no padding

	matFirstNumericClass = 6 // double; single and the integers follow
	matLastNumericClass  = 15
	matLogicalFlag       = 0x200
	matComplexFlag       = 0x800

	matMaxLabel = 4096 // bytes of an array's flags, dimensions or name
)

// matNumberTypes maps element types to numberTypes. An array of any class may be stored in a narrower type.
var matNumberTypes = map[uint32]string{1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}

// matByteOrder returns the byte order that a MAT v5 header declares, or nil if it is not one.
func matByteOrder(header []byte) binary.ByteOrder {
	if len(header) < matHeaderSize {
		return nil
	}
	switch string(header[matHeaderSize-4 : matHeaderSize]) {
	case "\x00\x01IM":
		return binary.LittleEndian
	case "\x01\x00MI":
		return binary.BigEndian
	}
	return nil
}

// matVariables lists the full numeric arrays of a MAT v5 file. It skips text, logicals, cells, structs, objects and sparse arrays.
func matVariables(file *io.SectionReader, order binary.ByteOrder) ([]variable, error) {
	var variables []variable
	for offset := int64(matHeaderSize); offset < file.Size(); {
		var tag [matTagSize]byte
		if _, err := file.ReadAt(tag[:], offset); err != nil {
			return nil, err
		}
		kind, size := order.Uint32(tag[:]), int64(order.Uint32(tag[4:]))
		start := offset + matTagSize
		if start+size > file.Size() {
			return nil, io.ErrUnexpectedEOF
		}
		if kind != matArray && kind != matCompressed {
			return nil, fmt.Errorf("byte %d starts an element of type %d, not a variable", offset, kind)
		}
		v, numeric, err := matVariable(func() (matReader, error) {
			return openMATArray(io.NewSectionReader(file, start, size), order, kind == matCompressed)
		})
		if err != nil {
			return nil, err
		}
		// MATLAB keeps the workspace of objects in a byte array with no name.
		if numeric && v.name != "" {
			variables = append(variables, v)
		}
		offset = start + size
		if kind == matArray {
			offset += -size & 7
		}
	}
	return variables, nil
}

// matVariable reads an array's labels, and leaves its values to the variable's read, which opens the array again.
func matVariable(open func() (matReader, error)) (v variable, numeric bool, err error) {
	r, err := open()
	if err != nil || !r.numeric() || r.flags&matLogicalFlag != 0 && !namesMask(r.name) {
		return variable{}, false, err
	}
	shape := r.shape
	v = variable{name: r.name, shape: shape, reversed: true}
	v.read = func(b box) (re, im []float64, err error) {
		r, err := open()
		if err != nil {
			return nil, nil, err
		}
		re, left, padding, err := r.part(shape, b)
		if err == nil && r.flags&matComplexFlag != 0 {
			if err = r.skip(left + padding); err == nil {
				im, left, _, err = r.part(shape, b)
			}
		}
		if err != nil {
			return nil, nil, err
		}
		return re, im, r.finish(left)
	}
	return v, true, nil
}

// matReader is an array whose labels have been read. The stream is at its real part.
type matReader struct {
	stream
	order binary.ByteOrder
	flags uint32
	shape []int // slowest first
	name  string
}

func (r matReader) numeric() bool {
	class := r.flags & 0xff
	return class >= matFirstNumericClass && class <= matLastNumericClass
}

func openMATArray(body *io.SectionReader, order binary.ByteOrder, compressed bool) (matReader, error) {
	r := matReader{stream: newStream(body), order: order}
	size := int(body.Size())
	if compressed {
		unpacked, err := zlib.NewReader(r.Reader)
		if err != nil {
			return r, err
		}
		r.stream = newStream(unpacked)
		var kind uint32
		if kind, size, _, err = r.element(); err != nil || kind != matArray {
			return r, err
		}
	}
	if size == 0 {
		return r, nil
	}
	flags, err := r.label(4)
	if err != nil {
		return r, err
	}
	if r.flags = order.Uint32(flags); !r.numeric() {
		return r, nil
	}
	dimensions, err := r.label(4)
	if err != nil {
		return r, err
	}
	for ; len(dimensions) >= 4; dimensions = dimensions[4:] {
		r.shape = append(r.shape, int(order.Uint32(dimensions)))
	}
	slices.Reverse(r.shape)
	name, err := r.label(0)
	r.name = string(name)
	return r, err
}

// element reads a tag. The element's size bytes follow, and then its padding.
// A small element packs its size into the type's upper half, and its data into the rest of the tag.
func (r matReader) element() (kind uint32, size, padding int, err error) {
	var word [4]byte
	if _, err := io.ReadFull(r, word[:]); err != nil {
		return 0, 0, 0, err
	}
	kind = r.order.Uint32(word[:])
	if size = int(kind >> 16); size != 0 {
		return kind & 0xffff, size, -size & 3, nil
	}
	_, err = io.ReadFull(r, word[:])
	size = int(r.order.Uint32(word[:]))
	return kind, size, -size & 7, err
}

// label reads a short element of at least the given number of bytes.
func (r matReader) label(least int) ([]byte, error) {
	_, size, padding, err := r.element()
	if err != nil {
		return nil, err
	}
	if size < least || size > matMaxLabel {
		return nil, fmt.Errorf("an array's header has a part of %d bytes", size)
	}
	label := make([]byte, size+padding)
	_, err = io.ReadFull(r, label)
	return label[:size], err
}

// part reads a box of the real or the imaginary part, and says how many of its bytes are left before its padding.
// Some writers leave out an array's last padding.
func (r matReader) part(shape []int, b box) (values []float64, left, padding int, err error) {
	kind, size, padding, err := r.element()
	if err != nil {
		return nil, 0, 0, err
	}
	number, known := numberTypes[matNumberTypes[kind]]
	if !known || size != sizeOf(shape)*number.size {
		return nil, 0, 0, fmt.Errorf("%d bytes of type %d stand for %d values", size, kind, sizeOf(shape))
	}
	values, left, err = r.numbers(number, r.order, shape, b)
	return values, left, padding, err
}
