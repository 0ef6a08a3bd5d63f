//go:build goexperiment.simd

package engine

import (
	"slices"
	"unsafe"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"

	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

func (c *compiler) lower(op *trace.Op) {
	out := op.Outputs[0]
	if op.Name == "Constant" {
		v := fresh(out)
		v.data, v.constant = allocate(v.size), true
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&v.data[0])), 4*v.size), op.Args[0].([]byte))
		c.views[out] = v
		return
	}
	if holdsOnly(op, dtypes.Float32, dtypes.Int32) && c.lowerMove(op) || holdsOnly(op, dtypes.Float32) && (c.lowerConvolution(op) || c.lowerArithmetic(op)) {
		return
	}
	c.foreign(op)
}

// holdsOnly reports whether an operation's inputs and outputs all have one of the types, and none is empty.
func holdsOnly(op *trace.Op, types ...dtypes.DType) bool {
	return !slices.ContainsFunc(slices.Concat(op.Inputs, op.Outputs), func(v *trace.Value) bool {
		return v != nil && (v.Shape.Size() == 0 || !slices.Contains(types, v.Shape.DType))
	})
}

// lowerMove handles the operations that only rearrange values.
func (c *compiler) lowerMove(op *trace.Op) bool {
	out, dims := op.Outputs[0], op.Outputs[0].Shape.Dimensions
	in := func(i int) view { return c.view(op.Inputs[i], true) }
	ints := func(i int) []int { return op.Args[i].([]int) }
	switch op.Name {
	case "Identity":
		c.views[out] = in(0)
	case "Reshape":
		c.views[out] = c.reshape(in(0), dims)
	case "BroadcastInDim":
		c.views[out] = in(0).broadcast(dims, ints(1))
	case "Slice":
		c.views[out] = slice(in(0), ints(0), ints(2), dims)
	case "Transpose":
		if s := c.pending(op.Inputs[0]); s != nil {
			c.sums[out] = s.transposed(ints(0))
		} else {
			c.views[out] = in(0).transposed(ints(0))
		}
	case "Concatenate":
		parts := make([]view, len(op.Inputs))
		for i := range parts {
			parts[i] = in(i)
		}
		c.views[out] = c.concatenate(parts, op.Args[0].(int), dims)
	case "Pad":
		margins := make([]compute.PadAxis, len(dims))
		if copy(margins, op.Args[0].([]compute.PadAxis)); crops(margins) {
			return false
		}
		c.views[out] = c.padded(in(0), in(1), margins)
	case "Reverse":
		if slices.ContainsFunc(pick(dims, ints(0)), func(n int) bool { return n > longestReversed }) {
			return false
		}
		c.views[out] = c.reversed(in(0), ints(0))
	case "Gather":
		table, last := op.Inputs[0].Shape.Dimensions, op.Inputs[1].Shape.Rank()-1
		if op.Args[0] != last || !slices.Equal(ints(1), axesWhere(len(dims), func(axis int) bool { return axis >= last })) ||
			!slices.Equal(ints(2), []int{0}) || !slices.Equal(ints(3), []int{0}) || !slices.Equal(ints(4)[1:], table[1:]) {
			return false
		}
		c.views[out] = c.gatherRows(in(0), in(1), dims)
	default:
		return false
	}
	return true
}
