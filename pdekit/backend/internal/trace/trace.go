// Package trace records the operations that GoMLX hands to a backend, as it hands them over.
// The record identifies a computation by content, and is what the engine compiles.
package trace

//go:generate go run generate.go

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"
)

// Sum is a SHA-256 digest.
type Sum = [sha256.Size]byte

// Replay adds an operation to f again, with other inputs.
type Replay func(f compute.Function, in []compute.Value) ([]compute.Value, error)

// Op is one recorded call of a [compute.Function] method.
type Op struct {
	// Name is the method's name.
	Name string
	// Inputs are its value arguments, in order. An optional one that was left out is nil.
	Inputs []*Value
	// Args are its other arguments, in order.
	Args    []any
	Outputs []*Value
	Replay  Replay
}

// Value is one output of an operation.
type Value struct {
	Op    *Op
	Shape shapes.Shape
	// sum covers the operation, its arguments and, through its inputs' sums, all that it depends on.
	sum Sum
}

// Program is a finished computation.
type Program struct {
	Names           []string
	Inputs, Outputs []*Value
	// Ops lists the operations, each after its inputs. It includes some that no output needs.
	Ops []*Op
	// Nested says that there are loops, branches or calls, whose bodies cannot be replayed.
	Nested bool
	// Builder holds the same computation, ready to compile on the backend that was recorded.
	Builder compute.Builder
}

// Sum identifies what the program computes: every operation that reaches an output, and every constant's value.
// It ignores names, dead code and the order in which independent operations were written.
func (p *Program) Sum() Sum { return sumOf("Program", p.Outputs, nil) }

func sumOf(name string, inputs []*Value, content []byte) Sum {
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%s %d\n", name, len(inputs))
	for _, in := range inputs {
		var sum Sum
		if in != nil {
			sum = in.sum
		}
		h.Write(sum[:])
	}
	h.Write(content)
	return Sum(h.Sum(nil))
}

// Capabilities returns what is left of c when its backend is recorded. GoMLX decomposes the fused operations
// that are missing, and needs no dynamic shapes for graphs whose inputs have static ones.
func Capabilities(c compute.Capabilities) compute.Capabilities {
	c = c.Clone()
	c.DynamicAxes = false //nolint:staticcheck // Deprecated, but GoMLX still reads it.
	c.DynamicShapes, c.SharedConstants = compute.DynamicShapesNone, false
	for op := range c.Operations {
		if slices.Contains(declined, op.String()) {
			delete(c.Operations, op)
		}
	}
	return c
}
