package equation

import (
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/floats"
)

// Rate returns F(u) as written, with spectral derivatives and no dealiasing. Every coefficient needs a value.
func (e Equation) Rate(u field.Field) (field.Field, error) {
	if err := e.Complete(); err != nil {
		return field.Field{}, err
	}
	if err := u.Validate(); err != nil {
		return field.Field{}, err
	}
	if err := e.Fits(u.Grid); err != nil {
		return field.Field{}, err
	}
	// Adding to zeros keeps the rate of u_t = u from sharing u's values.
	on := onGrid{u}
	rate := field.Field{Grid: u.Grid, Values: on.Add(on.Const(0), Evaluate(e, on))}
	if err := rate.Validate(); err != nil {
		return field.Field{}, fmt.Errorf("the right side of %s is undefined for this u, so check its logs, roots and divisors: %w", e, err)
	}
	return rate, nil
}

// onGrid is the algebra of values at the points of u's grid.
type onGrid struct{ u field.Field }

func (g onGrid) Const(value float64) []float64 {
	return slices.Repeat([]float64{value}, len(g.u.Values))
}

func (g onGrid) Coef(string) []float64 { return g.Const(math.NaN()) }
func (g onGrid) U() []float64          { return g.u.Values }

func (g onGrid) X() []float64 {
	return g.u.Grid.SampleXY(func(x, _ float64) float64 { return x }).Values
}
func (g onGrid) Y() []float64 {
	return g.u.Grid.SampleXY(func(_, y float64) float64 { return y }).Values
}

func (onGrid) Add(a, b []float64) []float64 { return floats.AddTo(make([]float64, len(a)), a, b) }
func (onGrid) Mul(a, b []float64) []float64 { return floats.MulTo(make([]float64, len(a)), a, b) }

func (onGrid) Pow(a []float64, p float64) []float64 {
	return pointwise(a, func(v float64) float64 { return math.Pow(v, p) })
}

func (onGrid) Apply(f Function, a []float64) []float64 { return pointwise(a, f.Float64()) }

func (g onGrid) Derivative(a []float64, order field.Order) []float64 {
	return field.Field{Grid: g.u.Grid, Values: a}.Partial(order).Values
}

func pointwise(a []float64, f func(float64) float64) []float64 {
	out := make([]float64, len(a))
	for i, v := range a {
		out[i] = f(v)
	}
	return out
}
