package equation

import (
	"math"
	"strconv"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// String returns the equation as text that [Parse] reads, with each coefficient's value in place of its name.
func (e Equation) String() string {
	if e.rate == nil {
		return "(no equation)"
	}
	return "u_t = " + format(e.rate, e.values, plain)
}

// level is how tightly an expression holds together. One that is looser than its place needs goes in brackets.
type level uint8

const (
	sumLevel level = iota
	productLevel
	powerLevel
	atomLevel
)

// piece is a written expression.
type piece struct {
	text  string
	level level
}

func (p piece) signed() bool { return strings.HasPrefix(p.text, "-") }

// notation is a way to write expressions.
type notation struct {
	open, close string
	// write spells a node from its operands. Sums and signs are alike in all notations, and do not reach it.
	write func(s notation, n *node, a, b piece) piece
}

// leading returns p for the start of an expression of the given level.
func (s notation) leading(p piece, at level) string {
	if p.level < at {
		return s.open + p.text + s.close
	}
	return p.text
}

// following returns p for a place after an operator, where a sign needs brackets too.
func (s notation) following(p piece, at level) string {
	if p.signed() {
		return s.open + p.text + s.close
	}
	return s.leading(p, at)
}

// format writes n, with the given values in place of their names.
func format(n *node, values map[string]float64, s notation) string { return s.piece(n, values).text }

func (s notation) piece(n *node, values map[string]float64) piece {
	if n == nil {
		return piece{}
	}
	if value, bound := values[n.name]; bound && n.kind == coefficient {
		n = constant(value)
	}
	if n.kind == number && math.Signbit(n.value) {
		n = negate(constant(-n.value))
	}
	a, b := s.piece(n.a, values), s.piece(n.b, values)
	switch n.kind {
	case negation:
		if n.a.kind == coefficient && a.signed() {
			return piece{a.text[1:], atomLevel}
		}
		return piece{"-" + s.following(a, productLevel), productLevel}
	case sum, difference:
		minus := n.kind == difference
		if b.signed() && b.level > sumLevel {
			minus, b.text = !minus, b.text[1:]
		}
		if minus {
			return piece{a.text + " - " + s.following(b, productLevel), sumLevel}
		}
		return piece{a.text + " + " + s.following(b, productLevel), sumLevel}
	case unknown:
		return piece{"u", atomLevel}
	case position:
		return piece{n.name, atomLevel}
	}
	return s.write(s, n, a, b)
}

// letters returns the subscript of a derivative, which leaves out its Laplacians.
func letters(order field.Order) string {
	return strings.Repeat("x", order.X) + strings.Repeat("y", order.Y)
}

var plain = notation{"(", ")", func(s notation, n *node, a, b piece) piece {
	switch n.kind {
	case number:
		return piece{strconv.FormatFloat(n.value, 'g', -1, 64), atomLevel}
	case pi:
		return piece{"pi", atomLevel}
	case product:
		return piece{s.leading(a, productLevel) + "*" + s.following(b, powerLevel), productLevel}
	case quotient:
		return piece{s.leading(a, productLevel) + "/" + s.following(b, powerLevel), productLevel}
	case power:
		return piece{s.leading(a, atomLevel) + "^" + s.following(b, powerLevel), powerLevel}
	case call:
		return piece{n.name + "(" + a.text + ")", atomLevel}
	case derivative:
		for range n.order.Laplacians {
			a.text = "lap(" + a.text + ")"
		}
		if n.a.kind != unknown && n.order.Laplacians == 0 {
			a.text = "(" + a.text + ")"
		}
		return piece{strings.TrimSuffix(a.text+"_"+letters(n.order), "_"), atomLevel}
	}
	return piece{n.name, atomLevel}
}}
