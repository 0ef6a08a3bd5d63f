//go:build goexperiment.simd

package engine

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

type backend struct {
	compute.Backend
	capabilities compute.Capabilities
	kernels      *kernel.Set
}

// New returns a backend that runs what it can on the kernels, and the rest on stock, which is GoMLX's Go backend.
// With no kernels, every graph runs there whole.
func New(stock compute.Backend, kernels *kernel.Set) compute.Backend {
	return &backend{Backend: stock, capabilities: trace.Capabilities(stock.Capabilities()), kernels: kernels}
}

func (b *backend) Capabilities() compute.Capabilities { return b.capabilities }

func (b *backend) Builder(name string) compute.Builder {
	return trace.NewBuilder(b.Backend.Builder(name), b.compile)
}

func (b *backend) HasSharedBuffers() bool { return true }

func (b *backend) NewSharedBuffer(_ compute.DeviceNum, shape shapes.Shape) (compute.Buffer, any, error) {
	buf := &buffer{backend: b, shape: shape, data: allocate(words(shape))}
	return buf, flat(buf.data, shape), nil
}

func (b *backend) BufferFromFlatData(_ compute.DeviceNum, values any, shape shapes.Shape) (compute.Buffer, error) {
	buf := &buffer{backend: b, shape: shape, data: allocate(words(shape))}
	return buf, transfer(flat(buf.data, shape), values)
}

// buffer holds values of any type in memory that the kernels can work on.
type buffer struct {
	backend *backend
	shape   shapes.Shape
	data    []float32
}

var errFinalized = errors.New("the buffer has been finalized or donated")

func (b *buffer) Backend() compute.Backend              { return b.backend }
func (b *buffer) Shape() (shapes.Shape, error)          { return b.shape, nil }
func (b *buffer) DeviceNum() (compute.DeviceNum, error) { return 0, nil }

func (b *buffer) Finalize() error {
	b.data = nil
	return nil
}

func (b *buffer) Data() (any, error) {
	if b.data == nil {
		return nil, errFinalized
	}
	return flat(b.data, b.shape), nil
}

func (b *buffer) ToFlatData(to any) error {
	from, err := b.Data()
	if err != nil {
		return err
	}
	return transfer(to, from)
}

func (b *buffer) CopyToDevice(compute.DeviceNum) (compute.Buffer, error) {
	return nil, errors.New("the Go backend has only one device")
}

func transfer(to, from any) error {
	dst, src := dtypes.UnsafeByteSliceFromAny(to), dtypes.UnsafeByteSliceFromAny(from)
	if len(dst) != len(src) {
		return fmt.Errorf("cannot copy %d bytes of %T into %d bytes of %T", len(src), from, len(dst), to)
	}
	copy(dst, src)
	return nil
}

// words is the number of four-byte units that hold a value of this shape.
func words(shape shapes.Shape) int { return int(shape.ByteSize()+3) / 4 }

// flat returns data as a slice of the shape's own type.
func flat(data []float32, shape shapes.Shape) any {
	n := shape.Size()
	if shape.DType.IsPacked() {
		n = int(shape.ByteSize())
	}
	return dtypes.UnsafeAnySliceFromBytes(unsafe.Pointer(&data[0]), shape.DType, n)
}
