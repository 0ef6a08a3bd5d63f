//go:build goexperiment.simd

package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

// foreign hands one operation to the stock backend, as a graph of its own.
func (c *compiler) foreign(op *trace.Op) {
	builder := c.stock.Builder(op.Name)
	main, in := builder.Main(), make([]compute.Value, len(op.Inputs))
	var err error
	for i, v := range op.Inputs {
		if v != nil && err == nil {
			in[i], err = main.Parameter(fmt.Sprint("in", i), v.Shape, nil)
		}
	}
	var out []compute.Value
	if err == nil {
		out, err = op.Replay(main, in)
	}
	if err == nil {
		err = main.Return(present(out), nil)
	}
	c.err = errors.Join(c.err, err)
	c.delegate(op.Name, builder, present(op.Inputs), present(op.Outputs))
}

// present drops the optional values that were left out.
func present[T comparable](values []T) []T {
	var none T
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool { return v == none })
}

// delegate emits a step that runs a graph of the stock backend, copying its inputs and outputs.
func (c *compiler) delegate(name string, builder compute.Builder, inputs, outputs []*trace.Value) {
	program, err := builder.Compile()
	s := &step{name: "stock " + name}
	var in []view
	for i, v := range inputs {
		in = append(in, c.contiguous(c.view(v, true)))
		s.reads = append(s.reads, in[i].array)
	}
	for _, v := range outputs {
		c.views[v] = fresh(v)
		s.writes = append(s.writes, c.views[v].array)
	}
	stock, donate := c.stock, slices.Repeat([]bool{true}, len(inputs))
	s.run = func() error {
		if err != nil {
			return err
		}
		buffers := make([]compute.Buffer, len(inputs))
		for i, v := range inputs {
			var err error
			if buffers[i], err = stock.BufferFromFlatData(0, flat(in[i].data[in[i].offset:], v.Shape), v.Shape); err != nil {
				return err
			}
		}
		results, err := program.Execute(buffers, donate, 0)
		for i, result := range results {
			err = errors.Join(err, result.ToFlatData(flat(s.writes[i].data, outputs[i].Shape)), result.Finalize())
		}
		return err
	}
	c.err = errors.Join(c.err, err)
	c.emit(s)
}
