//go:build goexperiment.simd

package kernel

import (
	"math"
	"simd"
	"unsafe"
)

// The generator copies this file for AVX2 and AVX-512.

func pointwiseSet() Functions {
	return Functions{add, sub, mul, div, larger, neg, sqrt, gelu, geluGradient}
}

// The loops are written out because a function value cannot be inlined into a shared one.

// add is a + b.
func add(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Add(load(b.At, i&b.Mask)))
	}
}

// sub is a − b.
func sub(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Sub(load(b.At, i&b.Mask)))
	}
}

// mul is a · b.
func mul(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Mul(load(b.At, i&b.Mask)))
	}
}

// div is a / b.
func div(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Div(load(b.At, i&b.Mask)))
	}
}

// larger is the larger of a and b, or NaN if either is.
func larger(out unsafe.Pointer, a, b Operand, n int) {
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		x, y := load(a.At, i&a.Mask), load(b.At, i&b.Mask)
		store(out, i, x.Max(y).IfElse(x.Equal(x), x).IfElse(y.Equal(y), y))
	}
}

// neg is −a.
func neg(out unsafe.Pointer, a, b Operand, n int) { //nolint:revive // The SIMD compiler rejects a blank parameter.
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Neg())
	}
}

// sqrt is √a.
func sqrt(out unsafe.Pointer, a, b Operand, n int) { //nolint:revive // As for neg.
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, load(a.At, i&a.Mask).Sqrt())
	}
}

// gelu is the tanh form of the Gaussian error linear unit, at a.
func gelu(out unsafe.Pointer, a, _ Operand, n int) { geluEither(out, a, a, n, false) }

// geluGradient is b times the derivative of gelu at a.
func geluGradient(out unsafe.Pointer, a, b Operand, n int) { geluEither(out, a, b, n, true) }

func geluEither(out unsafe.Pointer, a, b Operand, n int, gradient bool) {
	one, p1, p3, d1, d3 := repeat(1), repeat(-linear/math.Ln2), repeat(-cubic/math.Ln2), repeat(linear), repeat(3*cubic)
	// Within ±60, no product below overflows or becomes subnormal. Adding round leaves an integer in the low bits.
	lowest, highest, round := repeat(-60), repeat(60), repeat(3<<22)
	// 2^f on [−½, ½], within 2e-7.
	e1, e2, e3, e4, e5 := repeat(0.693146978), repeat(0.24022242), repeat(0.055507338), repeat(0.00967151833), repeat(0.00132647234)
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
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

// load and store reach the given number of bytes past p, with no bounds check.
func load(p unsafe.Pointer, at int) simd.Float32s {
	return simd.LoadFloat32s((*[Slack / 2]float32)(unsafe.Add(p, at))[:])
}

func store(p unsafe.Pointer, at int, v simd.Float32s) {
	v.Store((*[Slack / 2]float32)(unsafe.Add(p, at))[:])
}
