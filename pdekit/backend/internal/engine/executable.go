//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// executable owns the memory that its steps work in, so executions take turns.
type executable struct {
	mu                        sync.Mutex
	backend                   *backend
	names                     []string
	inputShapes, outputShapes []shapes.Shape
	inputs, outputs           []*array
	steps                     []*step
}

func (e *executable) Inputs() ([]string, []shapes.Shape) { return e.names, e.inputShapes }
func (e *executable) Outputs() []shapes.Shape            { return e.outputShapes }

// Finalize leaves the memory to the garbage collector.
func (e *executable) Finalize() {}

func (e *executable) Execute(inputs []compute.Buffer, donate []bool, _ compute.DeviceNum) ([]compute.Buffer, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(inputs) != len(e.inputs) {
		return nil, fmt.Errorf("the graph takes %d inputs, not %d", len(e.inputs), len(inputs))
	}
	for i, in := range inputs {
		b, ok := in.(*buffer)
		if !ok || b.data == nil || !b.shape.Equal(e.inputShapes[i]) {
			return nil, fmt.Errorf("input %q needs a live buffer of this backend, shaped %s", e.names[i], e.inputShapes[i])
		}
		if e.inputs[i].data = b.data; i < len(donate) && donate[i] {
			b.data = nil
		}
	}
	results := make([]compute.Buffer, len(e.outputs))
	for i, out := range e.outputs {
		if over := slices.Index(e.inputs, out.over); over >= 0 && over < len(donate) && donate[over] {
			out.data = out.over.data
		} else {
			out.data = allocate(out.size)
		}
		results[i] = &buffer{backend: e.backend, shape: e.outputShapes[i], data: out.data}
	}
	defer kernel.FlushSubnormals()()
	for _, s := range e.steps {
		err := s.run()
		kernel.Settle()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return results, nil
}
