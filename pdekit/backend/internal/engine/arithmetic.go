//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

func (c *compiler) lowerArithmetic(op *trace.Op) bool {
	out, dims := op.Outputs[0], op.Outputs[0].Shape.Dimensions
	in := func(i int) view { return c.view(op.Inputs[i], true) }
	ints := func(i int) []int { return op.Args[i].([]int) }
	gelu := len(op.Args) == 1 && op.Args[0] == compute.ActivationConfig{Type: compute.ActivationGeluApproximate}
	if op.Name == "Add" && (c.sums[op.Inputs[0]] != nil || c.sums[op.Inputs[1]] != nil) {
		if a, b := c.addend(op.Inputs[0], dims), c.addend(op.Inputs[1], dims); a != nil && b != nil {
			if c.sums[out] = c.plus(a, b); c.sums[out] != nil {
				return true
			}
		}
	}
	k := c.kernels
	switch apply := map[string]kernel.Pointwise{"Add": k.Add, "Sub": k.Sub, "Mul": k.Mul, "Div": k.Div, "Max": k.Max, "Neg": k.Neg, "Sqrt": k.Sqrt, "Exp": k.Exp}[op.Name]; {
	case apply != nil:
		c.views[out] = c.pointwise(apply, in(0), in(len(op.Inputs)-1), dims)
	case op.Name == "FusedActivation" && gelu:
		c.views[out] = c.pointwise(k.GELU, in(0), in(0), dims)
	case op.Name == "FusedActivationVJP" && gelu:
		c.views[out] = c.pointwise(k.GELUGradient, in(1), in(2), dims)
	case op.Name == "DotGeneral" && op.Args[4] == compute.DotGeneralConfig{}:
		c.sums[out] = dot(c.view(op.Inputs[0], false), ints(0), ints(1), c.view(op.Inputs[1], false), ints(2), ints(3), dims)
	case op.Name == "ReduceSum":
		c.views[out] = c.reduceSum(in(0), ints(0), dims)
	case op.Name == "ReduceMax" && len(ints(0)) == 1 && product(dims[ints(0)[0]:]) >= line:
		c.views[out] = c.largestRow(in(0), ints(0)[0], dims)
	default:
		return false
	}
	return true
}

// largestRow returns the maximum of v along one axis, taking what follows that axis as a row.
func (c *compiler) largestRow(v view, axis int, dims []int) view {
	in, out, rows, n, larger := c.contiguous(v), rowMajor(dims), v.dims[axis], product(dims[axis:]), c.kernels.Max
	c.emit(&step{name: fmt.Sprint("largest row ", v.dims), reads: []*array{in.array}, writes: []*array{out.array}, run: infallible(func() {
		for at := 0; at < out.size; at += n {
			to, largest := out.stream(at), in.stream(in.offset+at*rows)
			for row := range rows {
				larger(to.At, largest, in.stream(in.offset+at*rows+row*n), n)
				largest = to
			}
		}
	})})
	return out
}

// pending returns the sum that v is, if it has not been computed and has no other reader.
func (c *compiler) pending(v *trace.Value) *sum {
	if c.uses[v] > 1 {
		return nil
	}
	return c.sums[v]
}

// addend returns v as terms that a sum may take in: its own, or a bias that repeats along some axis.
func (c *compiler) addend(v *trace.Value, dims []int) *sum {
	if s := c.pending(v); s != nil && slices.Equal(s.dims, dims) {
		return s
	}
	if bias, ok := c.views[v]; ok && product(pick(bias.dims, axesWhere(len(bias.dims), bias.varies))) < product(dims) {
		return c.timesOne(bias.stretched(dims), dims)
	}
	return nil
}
