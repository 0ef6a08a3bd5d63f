//go:build goexperiment.simd

package engine

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

// step is one pass over some arrays.
type step struct {
	name          string
	reads, writes []*array
	run           func() error
	chain         []*link
}

func infallible(run func()) func() error {
	return func() error {
		run()
		return nil
	}
}

// compiler turns operations into steps. A value is a view, or a sum that waits for its first reader.
type compiler struct {
	stock  compute.Backend
	views  map[*trace.Value]view
	sums   map[*trace.Value]*sum
	uses   map[*trace.Value]int
	copies map[copyKey]*array
	one    view
	steps  []*step
	err    error
}

func (b *backend) compile(p *trace.Program) (compute.Executable, error) {
	c := &compiler{
		stock: b.Backend, views: map[*trace.Value]view{}, sums: map[*trace.Value]*sum{}, uses: map[*trace.Value]int{},
		copies: map[copyKey]*array{}, one: view{array: &array{size: 1, data: allocate(1), constant: true}},
	}
	c.one.data[0] = 1
	e := &executable{backend: b, names: p.Names}
	for _, in := range p.Inputs {
		c.views[in] = fresh(in)
		c.views[in].bound = true
		e.inputs, e.inputShapes = append(e.inputs, c.views[in].array), append(e.inputShapes, in.Shape)
	}
	if p.Nested {
		c.delegate("graph", p.Builder, p.Inputs, p.Outputs)
	} else {
		for _, op := range c.live(p) {
			c.lower(op)
		}
	}
	for _, out := range p.Outputs {
		e.outputs, e.outputShapes = append(e.outputs, c.output(out)), append(e.outputShapes, out.Shape)
	}
	e.steps = c.steps
	planMemory(e.steps)
	return e, c.err
}

// live returns the operations that the outputs need, and counts the readers of each value.
func (c *compiler) live(p *trace.Program) []*trace.Op {
	for _, out := range p.Outputs {
		c.uses[out]++
	}
	var ops []*trace.Op
	for _, op := range slices.Backward(p.Ops) {
		if op.Name != "Parameter" && slices.ContainsFunc(op.Outputs, func(v *trace.Value) bool { return c.uses[v] > 0 }) {
			ops = append(ops, op)
			for _, in := range op.Inputs {
				c.uses[in]++
			}
		}
	}
	slices.Reverse(ops)
	return ops
}

// fresh returns a new array for a value of any type.
func fresh(v *trace.Value) view {
	out := rowMajor(v.Shape.Dimensions)
	out.size = words(v.Shape)
	return out
}

// output returns an array that holds exactly v and nothing else, so that it can be handed to the caller.
func (c *compiler) output(v *trace.Value) *array {
	from := c.contiguous(c.view(v, true))
	out := from.array
	if from.bound || from.constant || from.size != words(v.Shape) {
		out = &array{size: words(v.Shape)}
		c.steps = append(c.steps, &step{name: "output", reads: []*array{from.array}, writes: []*array{out}, run: infallible(func() {
			copy(out.data[:out.size], from.data[from.offset:])
		})})
	}
	out.bound = true
	return out
}

// emit adds a step, or runs it now if it reads only constants.
func (c *compiler) emit(s *step) {
	if !slices.ContainsFunc(s.reads, func(a *array) bool { return !a.constant }) {
		for _, a := range s.writes {
			a.data, a.constant = allocate(a.size), true
		}
		c.err = errors.Join(c.err, s.run())
	} else if len(c.steps) == 0 || !c.steps[len(c.steps)-1].absorb(s) {
		c.steps = append(c.steps, s)
	}
}

// view returns v, computing it first if it is still a sum.
func (c *compiler) view(v *trace.Value, ordered bool) view {
	if s := c.sums[v]; s != nil {
		delete(c.sums, v)
		c.views[v] = c.compute(s, ordered)
	}
	return c.views[v]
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

var pointwiseKernels = map[string]kernel.Pointwise{
	"Add": kernel.Add, "Sub": kernel.Sub, "Mul": kernel.Mul, "Div": kernel.Div, "Max": kernel.Max, "Neg": kernel.Neg, "Sqrt": kernel.Sqrt,
}

func (c *compiler) lower(op *trace.Op) {
	out := op.Outputs[0]
	if op.Name == "Constant" {
		v := fresh(out)
		v.data, v.constant = allocate(v.size), true
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&v.data[0])), 4*v.size), op.Args[0].([]byte))
		c.views[out] = v
		return
	}
	if holdsOnly(op, dtypes.Float32, dtypes.Int32) && c.lowerMove(op) || holdsOnly(op, dtypes.Float32) && c.lowerArithmetic(op) {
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

func (c *compiler) lowerArithmetic(op *trace.Op) bool {
	out, dims := op.Outputs[0], op.Outputs[0].Shape.Dimensions
	in := func(i int) view { return c.view(op.Inputs[i], true) }
	ints := func(i int) []int { return op.Args[i].([]int) }
	gelu := len(op.Args) == 1 && op.Args[0] == compute.ActivationConfig{Type: compute.ActivationGeluApproximate}
	if op.Name == "Add" && (c.sums[op.Inputs[0]] != nil || c.sums[op.Inputs[1]] != nil) {
		if a, b := c.addend(op.Inputs[0], dims), c.addend(op.Inputs[1], dims); a != nil && b != nil {
			if c.sums[out] = a.plus(b); c.sums[out] != nil {
				return true
			}
		}
	}
	switch apply := pointwiseKernels[op.Name]; {
	case apply != nil:
		c.views[out] = c.pointwise(apply, in(0), in(len(op.Inputs)-1), dims)
	case op.Name == "FusedActivation" && gelu:
		c.views[out] = c.pointwise(kernel.GELU, in(0), in(0), dims)
	case op.Name == "FusedActivationVJP" && gelu:
		c.views[out] = c.pointwise(kernel.GELUGradient, in(1), in(2), dims)
	case op.Name == "DotGeneral" && op.Args[4] == compute.DotGeneralConfig{}:
		c.sums[out] = dot(c.view(op.Inputs[0], false), ints(0), ints(1), c.view(op.Inputs[1], false), ints(2), ints(3), dims)
	case op.Name == "ReduceSum":
		c.views[out] = c.reduceSum(in(0), ints(0))
	default:
		return false
	}
	return true
}
