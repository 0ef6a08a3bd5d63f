package equation

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// Symbol returns, for each bin of the grid, the Fourier multiplier of the terms that are linear in u with constant
// coefficients, however they are bracketed. Every coefficient needs a value.
func (e Equation) Symbol(grid field.Grid) ([]complex128, error) {
	if err := cmp.Or(e.Complete(), e.Fits(grid)); err != nil {
		return nil, err
	}
	symbol := make([]complex128, grid.Bins())
	for order, scale := range split(e.rate).linear.all() {
		value, _ := scale.fold(e.values)
		for bin, s := range grid.PartialSymbol(order) {
			symbol[bin] += complex(value, 0) * s
		}
	}
	return symbol, nil
}

// Remainder returns the equation without the terms of its [Equation.Symbol]: what is nonlinear, depends on position,
// or is forcing. It reports false if there is none. The product u*u_x comes back as the flux (u^2)_x/2, and u*u_y likewise.
func (e Equation) Remainder() (Equation, bool) {
	if e.rate == nil {
		return e, false
	}
	p := split(e.rate)
	e.rate = plus(p.rest, p.constant)
	return e, e.rate != nil
}

// parts is an expression as constant + Σ linear[m]·∂ᵐu + rest. Only rest holds u, x or y, and nil stands for zero.
type parts struct {
	constant *node
	linear   terms
	rest     *node
}

// terms holds the factor of each derivative of u. It never changes once made.
type terms map[field.Order]*node

// all yields the terms from the lowest order up, so that sums of them always round alike.
func (t terms) all() iter.Seq2[field.Order, *node] {
	orders := slices.SortedFunc(maps.Keys(t), field.Order.Compare)
	return func(yield func(field.Order, *node) bool) {
		for _, order := range orders {
			if !yield(order, t[order]) {
				return
			}
		}
	}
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
		return parts{linear: terms{{}: one}}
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
		inner, outer := split(n.a), parts{linear: terms{}}
		for order, scale := range inner.linear {
			outer.linear[order.Then(n.order)] = scale
		}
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
	}
	for _, along := range []field.Order{{X: 1}, {Y: 1}} {
		for _, pair := range [][2]parts{{a, b}, {b, a}} {
			if speed, slope := pair[0].only(field.Order{}), pair[1].only(along); speed != nil && slope != nil {
				flux := differentiate(binary(power, theUnknown, constant(2)), along)
				return parts{rest: times(times(constant(0.5), times(speed, slope)), flux)}
			}
		}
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
func affine(n, constant *node, first parts) parts {
	known := constant
	for order, scale := range first.linear.all() {
		known = plus(known, times(scale, differentiate(theUnknown, order)))
	}
	if known != nil {
		n = binary(difference, n, known)
	}
	return parts{constant: constant, linear: first.linear, rest: n}
}

// only returns the factor of one derivative of u if p is that term and nothing else, and otherwise nil.
func (p parts) only(order field.Order) *node {
	if len(p.linear) > 1 || p.constant != nil || p.rest != nil {
		return nil
	}
	return p.linear[order]
}

func (p parts) plus(q parts) parts {
	linear := terms{}
	maps.Copy(linear, p.linear)
	for order, scale := range q.linear {
		linear[order] = plus(linear[order], scale)
	}
	return parts{plus(p.constant, q.constant), linear, plus(p.rest, q.rest)}
}

func (p parts) times(scale *node) parts {
	if scale == nil {
		return parts{}
	}
	linear := terms{}
	for order, factor := range p.linear {
		linear[order] = times(scale, factor)
	}
	return parts{times(scale, p.constant), linear, times(scale, p.rest)}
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
	case a.kind == number && b.kind == number:
		return constant(a.value * b.value)
	}
	return binary(product, a, b)
}
