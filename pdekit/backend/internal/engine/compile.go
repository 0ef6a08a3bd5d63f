//go:build goexperiment.simd

package engine

import (
	"errors"
	"slices"

	"github.com/gomlx/compute"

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
	stock   compute.Backend
	kernels *kernel.Set
	views   map[*trace.Value]view
	sums    map[*trace.Value]*sum
	uses    map[*trace.Value]int
	copies  map[copyKey]*array
	one     view
	steps   []*step
	err     error
}

func (b *backend) compile(p *trace.Program) (compute.Executable, error) {
	c := &compiler{
		stock: b.Backend, kernels: b.kernels, views: map[*trace.Value]view{}, sums: map[*trace.Value]*sum{}, uses: map[*trace.Value]int{},
		copies: map[copyKey]*array{}, one: constant(1),
	}
	e := &executable{backend: b, names: p.Names}
	for _, in := range p.Inputs {
		c.views[in] = fresh(in)
		c.views[in].bound = true
		e.inputs, e.inputShapes = append(e.inputs, c.views[in].array), append(e.inputShapes, in.Shape)
	}
	if p.Nested || b.kernels == nil {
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

// constant returns a scalar.
func constant(value float32) view {
	v := view{array: &array{size: 1, data: allocate(1), constant: true}}
	v.data[0] = value
	return v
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
