//go:build goexperiment.simd

package kernel

import (
	"math"
	"simd"
	"unsafe"
)

// Operand is an argument of a pointwise function: an array, or one vector that is used throughout.
type Operand struct {
	At unsafe.Pointer
	// Mask is -1 for an array and 0 for a vector. It is applied to each offset.
	Mask int
}

// Pointwise writes f(a, b) to the first n values of out. A function of one argument ignores b.
type Pointwise func(out unsafe.Pointer, a, b Operand, n int)

// The loops are written out because a function value cannot be inlined into a shared one.

// Add is a + b.
func Add(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Add(load(b.At, i&b.Mask)))
	}
}

// Sub is a − b.
func Sub(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Sub(load(b.At, i&b.Mask)))
	}
}

// Mul is a · b.
func Mul(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Mul(load(b.At, i&b.Mask)))
	}
}

// Div is a / b.
func Div(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Div(load(b.At, i&b.Mask)))
	}
}

// Max is the larger of a and b, or NaN if either is.
func Max(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		x, y := load(a.At, i&a.Mask), load(b.At, i&b.Mask)
		store(out, i, x.Max(y).IfElse(x.Equal(x), x).IfElse(y.Equal(y), y))
	}
}

// Neg is −a.
func Neg(out unsafe.Pointer, a, b Operand, n int) { //nolint:revive // The SIMD compiler rejects a blank parameter.
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Neg())
	}
}

// Sqrt is √a.
func Sqrt(out unsafe.Pointer, a, b Operand, n int) { //nolint:revive // As for Neg.
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Sqrt())
	}
}

// The tanh form of GELU is x·s, where s = 1/(1 + 2^p) and p = −x(linear + cubic·x²)/ln 2.
const (
	linear = 2 * math.Sqrt2 / math.SqrtPi
	cubic  = linear * 0.044715
)

// GELU is the tanh form of the Gaussian error linear unit, at a.
func GELU(out unsafe.Pointer, a, _ Operand, n int) { gelu(out, a, a, n, false) }

// GELUGradient is b times the derivative of [GELU] at a.
func GELUGradient(out unsafe.Pointer, a, b Operand, n int) { gelu(out, a, b, n, true) }

func gelu(out unsafe.Pointer, a, b Operand, n int, gradient bool) {
	one, p1, p3, d1, d3 := repeat(1), repeat(-linear/math.Ln2), repeat(-cubic/math.Ln2), repeat(linear), repeat(3*cubic)
	// Within ±60, no product below overflows or becomes subnormal. Adding round leaves an integer in the low bits.
	lowest, highest, round := repeat(-60), repeat(60), repeat(3<<22)
	// 2^f on [−½, ½], within 2e-7.
	e1, e2, e3, e4, e5 := repeat(0.693146978), repeat(0.24022242), repeat(0.055507338), repeat(0.00967151833), repeat(0.00132647234)
	for i, width := 0, 4*Lanes; i < 4*n; i += width {
		x := load(a.At, i&a.Mask)
		square := x.Mul(x)
		p := square.MulAdd(p3, p1).Mul(x).Max(lowest).Min(highest)
		whole := p.Add(round)
		f := p.Sub(whole.Sub(round))
		e := f.MulAdd(e5, e4).MulAdd(f, e3).MulAdd(f, e2).MulAdd(f, e1).MulAdd(f, one)
		e = e.ToBits().Add(whole.ToBits().ShiftAllLeft(23)).BitsToFloat32()
		if !gradient {
			store(out, i, x.Div(one.Add(e)))
			continue
		}
		s := one.Div(one.Add(e))
		slope := square.MulAdd(d3, d1).Mul(x).Mul(e.Mul(s)).MulAdd(s, s)
		store(out, i, slope.Mul(load(b.At, i&b.Mask)))
	}
}

func repeat(x float32) simd.Float32s { return simd.BroadcastFloat32s(x) }
