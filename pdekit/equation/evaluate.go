package equation

import (
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// Algebra is a way to compute with fields of type T: on numbers, say, or by building a graph.
// A constant or coefficient may meet a field in any operation but Derivative, and may be the whole result.
// A value may be used more than once, so operations must leave their operands as they are.
type Algebra[T any] interface {
	Const(value float64) T
	// Coef is a named coefficient that has no value in the equation.
	Coef(name string) T
	U() T
	X() T
	Y() T
	Add(a, b T) T
	Mul(a, b T) T
	// Pow must accept a negative a when p is a whole number. Division arrives as p = -1.
	Pow(a T, p float64) T
	Apply(f Function, a T) T
	Derivative(a T, order field.Order) T
}

// Evaluate computes F(u) as written, in the algebra. Coefficients with values arrive as constants, arithmetic on
// constants is already done, and u and each of its derivatives are asked for once. Check [Equation.Fits] first.
func Evaluate[T any](e Equation, alg Algebra[T]) T {
	v := evaluator[T]{alg: alg, values: e.values, done: map[*node]T{}, derivatives: map[field.Order]T{}}
	if e.rate == nil {
		return alg.Const(0)
	}
	return v.eval(e.rate)
}

type evaluator[T any] struct {
	alg         Algebra[T]
	values      map[string]float64
	done        map[*node]T
	derivatives map[field.Order]T // of u, by order
}

func (v evaluator[T]) eval(n *node) T {
	result, ok := v.done[n]
	if !ok {
		result = v.compute(n)
		v.done[n] = result
	}
	return result
}

func (v evaluator[T]) compute(n *node) T {
	if value, ok := n.fold(v.values); ok {
		return v.alg.Const(value)
	}
	switch n.kind {
	case coefficient:
		return v.alg.Coef(n.name)
	case unknown:
		return v.alg.U()
	case position:
		if n.name == "y" {
			return v.alg.Y()
		}
		return v.alg.X()
	case negation:
		return v.eval(binary(product, constant(-1), n.a))
	case sum:
		return v.alg.Add(v.eval(n.a), v.eval(n.b))
	case difference:
		return v.eval(binary(sum, n.a, negate(n.b)))
	case product:
		return v.alg.Mul(v.eval(n.a), v.eval(n.b))
	case quotient:
		return v.eval(binary(product, n.a, binary(power, n.b, constant(-1))))
	case power:
		if p, ok := n.b.fold(v.values); ok {
			return v.alg.Pow(v.eval(n.a), p)
		}
		return v.eval(apply("exp", binary(product, n.b, apply("log", n.a))))
	case call:
		if expand := functions[n.name].expand; expand != nil {
			return v.eval(expand(n.a))
		}
		return v.alg.Apply(Function(slices.Index(primitives, n.name)), v.eval(n.a))
	}
	return v.derivative(n)
}

func (v evaluator[T]) derivative(n *node) T {
	switch {
	case !n.varies:
		return v.alg.Const(0)
	case n.a.kind != unknown:
		return v.alg.Derivative(v.eval(n.a), n.order)
	}
	if _, ok := v.derivatives[n.order]; !ok {
		v.derivatives[n.order] = v.alg.Derivative(v.eval(n.a), n.order)
	}
	return v.derivatives[n.order]
}
