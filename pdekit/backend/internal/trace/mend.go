package trace

import (
	"math"

	"github.com/gomlx/compute"
)

// This file keeps two faults of GoMLX's Go backend from reaching the operations that are left to it.

// FusedActivationVJP replays the gradient of GELU's tanh form from its formula.
// The backend's vector loop for it swaps two factors, and gives 0.762 for the slope at ½, which is 0.867.
func (f *function) FusedActivationVJP(y, x, dy compute.Value, cfg compute.ActivationConfig) (compute.Value, error) {
	return only(f.many("FusedActivationVJP", []compute.Value{y, x, dy}, []any{cfg}, func(g compute.Function, in []compute.Value) ([]compute.Value, error) {
		if cfg.Type != compute.ActivationGeluApproximate {
			return list(g.FusedActivationVJP(in[0], in[1], in[2], cfg))
		}
		return list(geluGradient(g, in[1], in[2]))
	}))
}

// geluGradient returns dy·(s + x·s(1 − s)·p′), where s = σ(p) and p = x(a + b·x²).
func geluGradient(g compute.Function, x, dy compute.Value) (compute.Value, error) {
	const a = 2 * math.Sqrt2 / math.SqrtPi
	const b = 0.044715 * a
	shape, err := g.Shape(x)
	try := func(op func() (compute.Value, error)) (v compute.Value) {
		if err == nil {
			v, err = op()
		}
		return v
	}
	binary := func(op func(l, r compute.Value) (compute.Value, error)) func(l, r compute.Value) compute.Value {
		return func(l, r compute.Value) compute.Value { return try(func() (compute.Value, error) { return op(l, r) }) }
	}
	number := func(c float64) compute.Value {
		wide := try(func() (compute.Value, error) { return g.Constant([]float64{c}) })
		return try(func() (compute.Value, error) { return g.ConvertDType(wide, shape.DType) })
	}
	add, sub, mul := binary(g.Add), binary(g.Sub), binary(g.Mul)
	cubic := func(c float64) compute.Value { return mul(x, add(number(a), mul(number(c), mul(x, x)))) }
	p := cubic(b)
	s := try(func() (compute.Value, error) { return g.Logistic(p) })
	gradient := mul(dy, add(s, mul(mul(s, sub(number(1), s)), cubic(3*b))))
	return gradient, err
}

// loop adds a While to g, after a twin that nothing reads. The backend hoists work out of a loop only if its body
// is used once, and panics after doing so if the body has dead code, as autodiff's output has.
func loop(g, cond, step compute.Function, state []compute.Value) ([]compute.Value, error) {
	if _, err := g.While(cond, step, state...); err != nil {
		return nil, err
	}
	return g.While(cond, step, state...)
}
