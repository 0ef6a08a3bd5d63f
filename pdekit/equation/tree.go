package equation

import (
	"math"

	"github.com/pdekit/lab/pdekit/field"
)

type kind uint8

const (
	number kind = iota
	pi
	coefficient
	unknown  // u
	position // x or y
	negation
	sum
	difference
	product
	quotient
	power
	call
	derivative
)

// node is an expression. Nodes never change, so trees share them freely.
type node struct {
	kind  kind
	value float64     // of a number
	name  string      // of a coefficient, coordinate or function
	order field.Order // of a derivative
	a, b  *node       // operands
	// varies says that u, x or y appears in the expression.
	varies bool
	// highest is the most derivatives that are taken of anything in the expression.
	highest int
}

var (
	theUnknown = &node{kind: unknown, varies: true}
	one        = constant(1)
)

func constant(value float64) *node { return &node{kind: number, value: value} }

func binary(k kind, a, b *node) *node {
	return &node{kind: k, a: a, b: b, varies: a.varies || b.varies, highest: max(a.highest, b.highest)}
}

func negate(a *node) *node { return &node{kind: negation, a: a, varies: a.varies, highest: a.highest} }

func apply(function string, a *node) *node {
	return &node{kind: call, name: function, a: a, varies: a.varies, highest: a.highest}
}

func differentiate(a *node, order field.Order) *node {
	switch {
	case order.Total() == 0:
		return a
	case a.kind == derivative:
		return differentiate(a.a, a.order.Then(order))
	}
	return &node{kind: derivative, order: order, a: a, varies: a.varies, highest: a.highest + order.Total()}
}

// walk visits the expression's nodes, operands first and from left to right.
func (n *node) walk(visit func(*node)) {
	if n != nil {
		n.a.walk(visit)
		n.b.walk(visit)
		visit(n)
	}
}

// has reports whether any node of the expression passes the test.
func (n *node) has(test func(*node) bool) bool {
	return n != nil && (test(n) || n.a.has(test) || n.b.has(test))
}

func (n *node) namesY() bool { return n.order.Y > 0 || n.kind == position && n.name == "y" }

// fold returns the value of an expression that holds only numbers and the named values.
func (n *node) fold(values map[string]float64) (value float64, ok bool) {
	if n.varies {
		return 0, false
	}
	var a, b float64
	if n.a != nil {
		if a, ok = n.a.fold(values); !ok {
			return 0, false
		}
	}
	if n.b != nil {
		if b, ok = n.b.fold(values); !ok {
			return 0, false
		}
	}
	switch n.kind {
	case number:
		value = n.value
	case pi:
		value = math.Pi
	case coefficient:
		value, ok = values[n.name]
		return value, ok
	case negation:
		value = -a
	case sum:
		value = a + b
	case difference:
		value = a - b
	case product:
		value = a * b
	case quotient:
		value = a / b
	case power:
		value = math.Pow(a, b)
	case call:
		value = functions[n.name].of(a)
	}
	return value, true
}

// undefined reports whether this very operation is known to give no finite number, as u/0 and log(-1) do.
func (n *node) undefined(values map[string]float64) bool {
	if n.kind == quotient {
		if divisor, ok := n.b.fold(values); ok && divisor == 0 {
			return true
		}
	}
	value, ok := n.fold(values)
	return ok && (math.IsNaN(value) || math.IsInf(value, 0))
}
