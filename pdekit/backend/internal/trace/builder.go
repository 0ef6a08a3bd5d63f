package trace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/notimplemented"
	"github.com/gomlx/compute/shapes"
)

// builder passes each operation on to a real builder, which checks it and infers its shape.
// The values that GoMLX holds are the real builder's own.
type builder struct {
	compute.Builder
	program   Program
	main      *function
	functions int
	values    map[compute.Value]*Value
	compile   func(*Program) (compute.Executable, error)
}

// NewBuilder returns a builder that records what it passes on to inner, and compiles by calling compile.
func NewBuilder(inner compute.Builder, compile func(*Program) (compute.Executable, error)) compute.Builder {
	b := &builder{Builder: inner, program: Program{Builder: inner}, values: map[compute.Value]*Value{}, compile: compile}
	b.main = b.wrap(inner.Main(), nil)
	return b
}

func (b *builder) wrap(inner compute.Function, parent compute.Function) *function {
	b.functions++
	b.program.Nested = b.functions > 1
	return &function{ErrFn: decline, inner: inner, builder: b, parent: parent, id: b.functions}
}

func decline(op compute.OpType) error { return fmt.Errorf("%s: %w", op, compute.ErrNotImplemented) }

func (b *builder) Main() compute.Function { return b.main }

func (b *builder) NewFunction(name string) (compute.Function, error) {
	inner, err := b.Builder.NewFunction(name)
	return b.wrap(inner, nil), err
}

func (b *builder) Compile() (compute.Executable, error) {
	b.program.Names, b.program.Inputs, b.program.Outputs = b.main.names, b.main.inputs, b.main.outputs
	return b.compile(&b.program)
}

// function refuses any operation that it has no method for, so that none can go unrecorded.
type function struct {
	notimplemented.Function
	inner           compute.Function
	builder         *builder
	parent          compute.Function
	id              int
	names           []string
	inputs, outputs []*Value
}

func (f *function) Name() string                                { return f.inner.Name() }
func (f *function) Builder() compute.Builder                    { return f.builder }
func (f *function) Parent() compute.Function                    { return f.parent }
func (f *function) Shape(v compute.Value) (shapes.Shape, error) { return f.inner.Shape(v) }

func (f *function) Closure() (compute.Function, error) {
	inner, err := f.inner.Closure()
	return f.builder.wrap(inner, f), err
}

func (f *function) lookUp(in []compute.Value) ([]*Value, error) {
	values := make([]*Value, len(in))
	for i, v := range in {
		if values[i] = f.builder.values[v]; values[i] == nil && v != nil {
			return nil, errors.New("an operation was given a value from another graph")
		}
	}
	return values, nil
}

// record performs an operation and notes it. Its identity is its name, its inputs and content.
func (f *function) record(op Op, in []compute.Value, content []byte) ([]compute.Value, error) {
	out, err := op.Replay(f.inner, in)
	if err != nil {
		return nil, err
	}
	if op.Inputs, err = f.lookUp(in); err != nil {
		return nil, err
	}
	sum := sumOf(op.Name, op.Inputs, content)
	op.Outputs = make([]*Value, len(out))
	for i, v := range out {
		if v == nil {
			continue
		}
		shape, err := f.inner.Shape(v)
		if err != nil {
			return nil, err
		}
		op.Outputs[i] = &Value{Op: &op, Shape: shape, sum: sumOf(fmt.Sprint(i, shape), nil, sum[:])}
		// A backend returns a value that it has already made when it sees that this one is the same.
		if f.builder.values[v] == nil {
			f.builder.values[v] = op.Outputs[i]
		}
	}
	f.builder.program.Ops = append(f.builder.program.Ops, &op)
	return out, nil
}

// many records an operation whose arguments are plain data.
func (f *function) many(name string, in []compute.Value, args []any, replay Replay) ([]compute.Value, error) {
	return f.record(Op{Name: name, Args: args, Replay: replay}, in, fmt.Appendf(nil, "%#v", args))
}

func list(v compute.Value, err error) ([]compute.Value, error) { return []compute.Value{v}, err }

func only(out []compute.Value, err error) (compute.Value, error) {
	if err != nil {
		return nil, err
	}
	return out[0], nil
}

func (f *function) Parameter(name string, shape shapes.Shape, sharding *compute.ShardingSpec) (compute.Value, error) {
	v, err := only(f.many("Parameter", nil, []any{f.id, len(f.inputs)}, func(g compute.Function, _ []compute.Value) ([]compute.Value, error) {
		return list(g.Parameter(name, shape, sharding))
	}))
	f.names, f.inputs = append(f.names, name), append(f.inputs, f.builder.values[v])
	return v, err
}

// Constant records a copy of the constant's bytes as the operation's only argument.
func (f *function) Constant(flat any, dims ...int) (compute.Value, error) {
	content := slices.Clone(dtypes.UnsafeByteSliceFromAny(flat))
	return only(f.record(Op{Name: "Constant", Args: []any{content}, Replay: func(g compute.Function, _ []compute.Value) ([]compute.Value, error) {
		return list(g.Constant(flat, dims...))
	}}, nil, content))
}

func (f *function) Return(outputs []compute.Value, shardings []*compute.ShardingSpec) (err error) {
	if f.outputs, err = f.lookUp(outputs); err != nil {
		return err
	}
	return f.inner.Return(outputs, shardings)
}

// body returns the real function behind one of ours, and the digest of what it computes.
func body(g compute.Function) (compute.Function, Sum) {
	f := g.(*function)
	return f.inner, sumOf("Function", f.outputs, nil)
}

func (f *function) Call(callee compute.Function, inputs ...compute.Value) ([]compute.Value, error) {
	callee, sum := body(callee)
	return f.many("Call", inputs, []any{sum}, func(g compute.Function, in []compute.Value) ([]compute.Value, error) {
		return g.Call(callee, in...)
	})
}

func (f *function) Sort(less compute.Function, axis int, stable bool, inputs ...compute.Value) ([]compute.Value, error) {
	less, sum := body(less)
	return f.many("Sort", inputs, []any{sum, axis, stable}, func(g compute.Function, in []compute.Value) ([]compute.Value, error) {
		return g.Sort(less, axis, stable, in...)
	})
}

func (f *function) While(cond, step compute.Function, state ...compute.Value) ([]compute.Value, error) {
	cond, condSum := body(cond)
	step, stepSum := body(step)
	return f.many("While", state, []any{condSum, stepSum}, func(g compute.Function, in []compute.Value) ([]compute.Value, error) {
		return loop(g, cond, step, in)
	})
}

func (f *function) If(pred compute.Value, yes, no compute.Function) ([]compute.Value, error) {
	yes, yesSum := body(yes)
	no, noSum := body(no)
	return f.many("If", []compute.Value{pred}, []any{yesSum, noSum}, func(g compute.Function, in []compute.Value) ([]compute.Value, error) {
		return g.If(in[0], yes, no)
	})
}
