package solve

import (
	"maps"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/batch"
)

// remainder computes the dealiased spectra of the part of an equation that its symbol leaves over.
//
// It is the algebra in which the equation is evaluated once, to make a list of operations on buffers. Sums, constant
// factors and derivatives are put off as long as possible, since a transform applies them for nothing. What does not
// depend on u is computed there and then.
type remainder struct {
	grid      field.Grid
	width     int
	transform batch.Transformer
	coefs     map[string][]float64 // by lane
	buffers   map[derivativeOf]*buffer
	program   []func()
	// kept is the number of bins after which the result is all zeros.
	kept int
	// state and result are the program's input and output.
	state, result batch.Complex
}

// dependence is what a buffer's values vary with. Each level includes those before it.
type dependence uint8

const (
	onTrajectory dependence = iota
	onPosition
	onU
)

// buffer holds values at the grid's points.
type buffer struct {
	values []float64
	varies dependence
}

// derivativeOf is a derivative of a buffer, or of u if that is nil.
type derivativeOf struct {
	source *buffer
	order  field.Order
}

type term struct {
	scale float64
	derivativeOf
}

// sum is a constant plus terms: an expression's value, not yet computed.
type sum struct {
	constant float64
	terms    []term
	// computed is the buffer that holds the sum, once one is needed.
	computed *buffer
}

// newRemainder compiles the problem's remainder for width trajectories, whose unbound coefficients are given by lane.
func newRemainder(p *problem, transform batch.Transformer, width int, coefs map[string][]float64) *remainder {
	grid := p.out.Grid
	r := &remainder{grid: grid, width: width, transform: transform, coefs: coefs, buffers: map[derivativeOf]*buffer{}, result: transform.NewSpectra()}
	keeps := func(bin int) bool { return p.aliased || grid.Below(bin, 3) }
	for r.kept = grid.Bins(); !keeps(r.kept - 1); {
		r.kept--
	}
	total := equation.Evaluate(p.remainder, r)

	// One forward transform serves all the terms under the same derivative.
	byOrder := map[field.Order]*sum{}
	if total.constant != 0 || len(total.terms) == 0 {
		byOrder[field.Order{}] = r.Const(total.constant)
	}
	for _, t := range total.terms {
		var order field.Order
		if t.source != nil {
			order, t.order = t.order, order
		}
		if byOrder[order] == nil {
			byOrder[order] = &sum{}
		}
		byOrder[order].terms = append(byOrder[order].terms, t)
	}
	for i, order := range slices.SortedFunc(maps.Keys(byOrder), field.Order.Compare) {
		scale, source := r.scaled(byOrder[order])
		gain := grid.PartialSymbol(order)[:r.kept]
		for bin := range gain {
			if gain[bin] *= complex(scale, 0); !keeps(bin) {
				gain[bin] = 0
			}
		}
		forward := transform.Forward(gain)
		if i == 0 {
			r.program = append(r.program, func() { forward(r.result, source.values) })
			continue
		}
		part := transform.NewSpectra()
		r.program = append(r.program, func() {
			forward(part, source.values)
			batch.Blend(r.result.Re, 1, r.result.Re, 1, part.Re)
			batch.Blend(r.result.Im, 1, r.result.Im, 1, part.Im)
		})
	}
	return r
}

// of returns the remainder for the given spectra. The next call overwrites it.
func (r *remainder) of(state batch.Complex) batch.Complex {
	r.state = state
	for _, operation := range r.program {
		operation()
	}
	return r.result
}

// emit returns a new buffer that fill computes: on every call of the program if it depends on u, or else now.
func (r *remainder) emit(varies dependence, fill func(values []float64)) *buffer {
	values := r.transform.NewValues()
	if varies == onU {
		r.program = append(r.program, func() { fill(values) })
	} else {
		fill(values)
	}
	return &buffer{values, varies}
}

// given returns a buffer that holds a known field in each lane.
func (r *remainder) given(varies dependence, at func(lane int, x, y float64) float64) *buffer {
	return r.emit(varies, func(values []float64) {
		for lane := range r.width {
			r.transform.Put(values, lane, r.grid.SampleXY(func(x, y float64) float64 { return at(lane, x, y) }).Values)
		}
	})
}

func (r *remainder) differentiated(d derivativeOf) *buffer {
	if d.source != nil && d.order.Total() == 0 {
		return d.source
	}
	if b, ok := r.buffers[d]; ok {
		return b
	}
	inverse := r.transform.Inverse(r.grid.PartialSymbol(d.order))
	if d.source == nil {
		r.buffers[d] = r.emit(onU, func(values []float64) { inverse(values, r.state) })
	} else {
		forward, spectra := r.transform.Forward(r.grid.DerivativeSymbol(0)), r.transform.NewSpectra()
		r.buffers[d] = r.emit(d.source.varies, func(values []float64) {
			forward(spectra, d.source.values)
			inverse(values, spectra)
		})
	}
	return r.buffers[d]
}

// compute returns the buffer that holds s.
func (r *remainder) compute(s *sum) *buffer {
	if s.computed != nil {
		return s.computed
	}
	terms := s.terms
	if s.constant != 0 || len(terms) == 0 {
		constant := r.given(onTrajectory, func(int, float64, float64) float64 { return s.constant })
		terms = append([]term{{1, derivativeOf{source: constant}}}, terms...)
	}
	if len(terms) == 1 && terms[0].scale != 1 {
		terms = []term{terms[0], {0, terms[0].derivativeOf}}
	}
	alpha, a := terms[0].scale, r.differentiated(terms[0].derivativeOf)
	for _, t := range terms[1:] {
		scale, left, right := alpha, a, r.differentiated(t.derivativeOf)
		alpha, a = 1, r.emit(max(left.varies, right.varies), func(values []float64) {
			batch.Blend(values, scale, left.values, t.scale, right.values)
		})
	}
	s.computed = a
	return a
}

// scaled returns s as a number times a buffer, which saves a pass if s has one term.
func (r *remainder) scaled(s *sum) (float64, *buffer) {
	if s.constant == 0 && len(s.terms) == 1 {
		return s.terms[0].scale, r.differentiated(s.terms[0].derivativeOf)
	}
	return 1, r.compute(s)
}

func (r *remainder) product(a, b *buffer) *buffer {
	return r.emit(max(a.varies, b.varies), func(values []float64) { batch.Mul(values, a.values, b.values) })
}

func (r *remainder) pointwise(a *sum, f func(float64) float64) *sum {
	source := r.compute(a)
	return single(1, r.emit(source.varies, func(values []float64) {
		for i, v := range source.values {
			values[i] = f(v)
		}
	}))
}

func single(scale float64, b *buffer) *sum {
	return &sum{terms: []term{{scale, derivativeOf{source: b}}}}
}

func (r *remainder) Const(value float64) *sum { return &sum{constant: value} }
func (r *remainder) U() *sum                  { return single(1, nil) }

func (r *remainder) Coef(name string) *sum {
	return single(1, r.given(onTrajectory, func(lane int, _, _ float64) float64 { return r.coefs[name][lane] }))
}

func (r *remainder) X() *sum {
	return single(1, r.given(onPosition, func(_ int, x, _ float64) float64 { return x }))
}

func (r *remainder) Y() *sum {
	return single(1, r.given(onPosition, func(_ int, _, y float64) float64 { return y }))
}

func (r *remainder) Add(a, b *sum) *sum {
	return &sum{constant: a.constant + b.constant, terms: slices.Concat(a.terms, b.terms)}
}

func (r *remainder) Mul(a, b *sum) *sum {
	if len(b.terms) == 0 {
		a, b = b, a
	}
	if len(a.terms) == 0 {
		result := &sum{constant: a.constant * b.constant, terms: slices.Clone(b.terms)}
		for i := range result.terms {
			result.terms[i].scale *= a.constant
		}
		return result
	}
	alpha, left := r.scaled(a)
	// A factor that is the same everywhere goes under a derivative, which saves two transforms.
	if t := b.terms[0]; left.varies == onTrajectory && b.constant == 0 && len(b.terms) == 1 && t.source != nil {
		return r.Derivative(single(alpha*t.scale, r.product(left, t.source)), t.order)
	}
	beta, right := r.scaled(b)
	return single(alpha*beta, r.product(left, right))
}

func (r *remainder) Pow(a *sum, p float64) *sum {
	const mostProducts = 64
	if p != math.Trunc(p) || p < 1 || p > mostProducts {
		return r.pointwise(a, func(v float64) float64 { return math.Pow(v, p) })
	}
	if p == 1 {
		return a
	}
	root := r.Pow(a, math.Floor(p/2))
	if math.Mod(p, 2) == 0 {
		return r.Mul(root, root)
	}
	return r.Mul(r.Mul(root, root), a)
}

func (r *remainder) Apply(f equation.Function, a *sum) *sum { return r.pointwise(a, f.Float64()) }

func (r *remainder) Derivative(a *sum, order field.Order) *sum {
	result := &sum{terms: slices.Clone(a.terms)}
	for i := range result.terms {
		result.terms[i].order = result.terms[i].order.Then(order)
	}
	return result
}
