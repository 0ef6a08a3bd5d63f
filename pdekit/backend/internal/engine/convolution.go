//go:build goexperiment.simd

package engine

import (
	"slices"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

// convolution is the arguments of a ConvGeneral without groups.
type convolution struct {
	compute.ConvolveAxesConfig
	strides, dilations []int
	dims               []int
}

// lowerConvolution makes a convolution one product, whose first factor is the input seen through overlapping windows.
func (c *compiler) lowerConvolution(op *trace.Op) bool {
	out := op.Outputs[0]
	if op.Name != "ConvGeneral" || op.Args[5].(int) > 1 || op.Args[6].(int) > 1 {
		return false
	}
	v := convolution{op.Args[0].(compute.ConvolveAxesConfig), op.Args[1].([]int), op.Args[4].([]int), out.Shape.Dimensions}
	margins := make([]compute.PadAxis, len(v.dims))
	for i, axis := range v.InputSpatial {
		if paddings := op.Args[2].([][2]int); len(paddings) > 0 {
			margins[axis].Start, margins[axis].End = paddings[i][0], paddings[i][1]
		}
		margins[axis].Interior = factor(op.Args[3].([]int), i) - 1
	}
	if crops(margins) {
		return false
	}
	in, weights := c.padded(c.view(op.Inputs[0], true), constant(0), margins), c.view(op.Inputs[1], true)
	s := v.sum(in, weights)
	if product(weights.dims) <= product(v.dims) {
		c.sums[out] = s
		return true
	}
	// A weight's gradient is a few long sums. With the input's batch innermost, a line of a window is adjacent values.
	inner := laidOut(in.dims, slices.Concat([]int{v.InputChannels}, v.InputSpatial, []int{v.InputBatch}))
	if c.plan(v.sum(inner, weights), false).cost+copyCost*float64(inner.size) < c.plan(s, false).cost {
		s = v.sum(c.copied(inner, in), weights)
	}
	s.long = true
	c.views[out] = c.compute(s, false)
	return true
}

// sum describes the convolution of in by weights. It sums over the channels and then over a window's axes.
func (v convolution) sum(in, weights view) *sum {
	rank := len(v.dims)
	window := axesWhere(2*rank-1, func(axis int) bool { return axis > rank })
	all := slices.Concat(v.dims, []int{in.dims[v.InputChannels]}, pick(weights.dims, v.KernelSpatial))
	a, b := view{in.array, in.offset, all, make([]int, len(all))}, view{weights.array, weights.offset, all, make([]int, len(all))}
	a.strides[v.OutputBatch], a.strides[rank] = in.strides[v.InputBatch], in.strides[v.InputChannels]
	b.strides[v.OutputChannels], b.strides[rank] = weights.strides[v.KernelOutputChannels], weights.strides[v.KernelInputChannels]
	for i, axis := range v.InputSpatial {
		a.strides[v.OutputSpatial[i]], a.strides[window[i]] = in.strides[axis]*factor(v.strides, i), in.strides[axis]*factor(v.dilations, i)
		b.strides[window[i]] = weights.strides[v.KernelSpatial[i]]
	}
	return &sum{dims: v.dims, terms: []term{{a, b}}}
}

// factor returns a stride or a dilation, which is 1 if none is given.
func factor(factors []int, i int) int {
	if len(factors) == 0 {
		return 1
	}
	return max(1, factors[i])
}

// windows returns the parts, stacked along an axis, as one view, if each is the last moved one step along another axis.
func windows(parts []view, axis int) (view, bool) {
	v := parts[0]
	if len(parts) < 2 {
		return v, false
	}
	step := parts[1].offset - v.offset
	moving := axesWhere(len(v.dims), v.varies)
	for i, part := range parts {
		if part.array != v.array || part.dims[axis] != 1 || part.offset != v.offset+i*step || !slices.Equal(part.strides, v.strides) {
			return v, false
		}
	}
	v.dims, v.strides = slices.Clone(v.dims), slices.Clone(v.strides)
	v.dims[axis], v.strides[axis] = len(parts), step
	return v, slices.Contains(pick(v.strides, moving), step)
}

// overlaps reports whether two of v's axes move alike, as a window's taps and points do.
func (v view) overlaps() bool {
	strides := pick(v.strides, v.slowestFirst())
	return len(slices.Compact(slices.Clone(strides))) < len(strides)
}
