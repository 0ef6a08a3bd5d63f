package datasets

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// numberType is how one number is stored.
type numberType struct {
	size   int
	float  bool
	decode func(binary.ByteOrder, []byte) float64
}

// numberTypes goes by NumPy's names: the kind, then the size in bytes.
var numberTypes = map[string]numberType{
	"i1": {1, false, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	"u1": {1, false, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	"i2": {2, false, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	"u2": {2, false, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	"i4": {4, false, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	"u4": {4, false, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	"i8": {8, false, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	"u8": {8, false, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
	"f4": {4, true, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	"f8": {8, true, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
}

// appendAll decodes every number in data. The usual two types go without a call for each.
func (t numberType) appendAll(values []float64, order binary.ByteOrder, data []byte) []float64 {
	usual := t.float && order == binary.LittleEndian
	for ; usual && t.size == 8 && len(data) >= 8; data = data[8:] {
		values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(data)))
	}
	for ; usual && len(data) >= 4; data = data[4:] {
		values = append(values, float64(math.Float32frombits(binary.LittleEndian.Uint32(data))))
	}
	for ; len(data) > 0; data = data[t.size:] {
		values = append(values, t.decode(order, data))
	}
	return values
}

// stream is the bytes of an array, in order.
type stream struct {
	*bufio.Reader
	plain *io.SectionReader // nil if the bytes are being unpacked, so that none can be jumped over
}

func newStream(r io.Reader) stream {
	plain, _ := r.(*io.SectionReader)
	return stream{bufio.NewReader(r), plain}
}

func (s stream) skip(bytes int) error {
	if s.plain == nil || bytes <= s.Buffered() {
		_, err := s.Discard(bytes)
		return err
	}
	position, err := s.plain.Seek(int64(bytes-s.Buffered()), io.SeekCurrent)
	s.Reset(s.plain)
	if err == nil && position > s.plain.Size() {
		return io.ErrUnexpectedEOF
	}
	return err
}

// numbers decodes a box of the array that starts here, and returns how many of the array's bytes follow the box.
// Memory follows the bytes that arrive, so a shape that a header merely claims costs nothing.
func (s stream) numbers(t numberType, order binary.ByteOrder, shape []int, b box) (values []float64, left int, err error) {
	const chunk = 4096
	total, position := sizeOf(b.shape()), 0
	buffer := make([]byte, min(total, chunk)*t.size)
	for offset, length := range b.runs(shape) {
		if err := s.skip((offset - position) * t.size); err != nil {
			return nil, 0, err
		}
		for position = offset + length; length > 0; length -= chunk {
			part := buffer[:min(length, chunk)*t.size]
			if _, err := io.ReadFull(s, part); err != nil {
				return nil, 0, err
			}
			values = t.appendAll(grow(values, min(length, chunk), total), order, part)
		}
	}
	return values, (sizeOf(shape) - position) * t.size, nil
}

// maxUnwanted is the most bytes that are unpacked only to reach a checksum.
const maxUnwanted = 1 << 28

// finish passes the bytes that are left of an array, which shows whether it is cut short and checks a packed one's
// checksum. Only padding may follow them.
func (s stream) finish(left int) error {
	const padding = 8
	if s.plain == nil && left > maxUnwanted {
		return nil
	}
	if err := s.skip(left); err != nil {
		return err
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(s, padding))
	if extra == padding {
		return errors.New("an array holds more than its shape says")
	}
	return err
}

// unpair separates real parts from the imaginary parts that follow each, in place.
func unpair(pairs []float64) (re, im []float64) {
	im = make([]float64, len(pairs)/2)
	for i := range im {
		pairs[i], im[i] = pairs[2*i], pairs[2*i+1]
	}
	return pairs[:len(im)], im
}
