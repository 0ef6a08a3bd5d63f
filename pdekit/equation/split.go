package equation

import (
	"math"

	"github.com/pdekit/lab/pdekit/field"
)

// Symbol returns, for each bin of the grid, the Fourier multiplier of the terms that are linear in u with constant
// coefficients, however they are bracketed. Every coefficient needs a value.
func (e Equation) Symbol(grid field.Grid) ([]complex128, error) {
	if err := e.Complete(); err != nil {
		return nil, err
	}
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	symbol := make([]complex128, grid.Bins())
	for order, scale := range split(e.rate).linear {
		if scale == nil {
			continue
		}
		value, _ := scale.fold(e.values)
		for bin, s := range grid.DerivativeSymbol(order) {
			symbol[bin] += complex(value, 0) * s
		}
	}
	return symbol, nil
}

// Remainder returns the equation without the terms of its [Equation.Symbol]: what is nonlinear, depends on x, or is
// forcing. It reports false if there is none. The product u*u_x comes back as the flux (u^2)_x/2.
func (e Equation) Remainder() (Equation, bool) {
	if e.rate == nil {
		return e, false
	}
	p := split(e.rate)
	e.rate = plus(p.rest, p.constant)
	return e, e.rate != nil
}

// parts is an expression as constant + Σ linear[m]·∂ᵐu + rest. Only rest holds u or x, and nil stands for zero.
type parts struct {
	constant *node
	linear   [MaxOrder + 1]*node
	rest     *node
}

func split(n *node) parts {
	if !n.varies {
		if value, ok := n.fold(nil); ok && value == 0 {
			return parts{}
		}
		return parts{constant: n}
	}
	switch n.kind {
	case unknown:
		return parts{linear: [MaxOrder + 1]*node{one}}
	case negation:
		return split(n.a).times(constant(-1))
	case sum:
		return split(n.a).plus(split(n.b))
	case difference:
		return split(n.a).plus(split(negate(n.b)))
	case product:
		return splitProduct(n)
	case quotient:
		if !n.b.varies {
			return split(n.a).times(binary(quotient, one, n.b))
		}
	case power:
		if p, ok := n.b.fold(nil); ok && p >= 1 && p == math.Trunc(p) {
			return splitPower(n, p)
		}
	case derivative:
		inner, outer := split(n.a), parts{}
		copy(outer.linear[n.order:], inner.linear[:])
		if inner.rest != nil {
			outer.rest = differentiate(inner.rest, n.order)
		}
		return outer
	}
	return parts{rest: n}
}

func splitProduct(n *node) parts {
	a, b := split(n.a), split(n.b)
	switch {
	case !n.a.varies:
		return b.times(a.constant)
	case !n.b.varies:
		return a.times(b.constant)
	case a.only(1) && b.only(0):
		a, b = b, a
	}
	if a.only(0) && b.only(1) {
		flux := differentiate(binary(power, theUnknown, constant(2)), 1)
		return parts{rest: times(times(constant(0.5), times(a.linear[0], b.linear[1])), flux)}
	}
	return affine(n, times(a.constant, b.constant), a.times(b.constant).plus(b.times(a.constant)))
}

// splitPower splits n, whose exponent p is a positive whole number.
func splitPower(n *node, p float64) parts {
	base := split(n.a)
	switch {
	case p == 1:
		return base
	case base.constant == nil:
		return parts{rest: n}
	}
	slope := times(n.b, binary(power, base.constant, constant(p-1)))
	return affine(n, binary(power, base.constant, n.b), base.times(slope))
}

// affine returns the parts of n, given its constant and its linear terms. The rest is n less those: multiplying out
// would make exponentially many terms, and ones that cancel.
func affine(n, constant *node, terms parts) parts {
	known := constant
	for order, scale := range terms.linear {
		known = plus(known, times(scale, differentiate(theUnknown, order)))
	}
	if known != nil {
		n = binary(difference, n, known)
	}
	return parts{constant: constant, linear: terms.linear, rest: n}
}

// only reports whether p is a multiple of one derivative of u and nothing else.
func (p parts) only(order int) bool {
	present := p.linear[order] != nil
	p.linear[order] = nil
	return present && p == parts{}
}

func (p parts) plus(q parts) parts {
	for order := range p.linear {
		p.linear[order] = plus(p.linear[order], q.linear[order])
	}
	return parts{plus(p.constant, q.constant), p.linear, plus(p.rest, q.rest)}
}

func (p parts) times(scale *node) parts {
	for order := range p.linear {
		p.linear[order] = times(scale, p.linear[order])
	}
	return parts{times(scale, p.constant), p.linear, times(scale, p.rest)}
}

func plus(a, b *node) *node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return binary(sum, a, b)
}

func times(a, b *node) *node {
	switch {
	case a == nil || b == nil:
		return nil
	case a == one:
		return b
	case b == one:
		return a
	}
	return binary(product, a, b)
}
