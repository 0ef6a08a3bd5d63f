//go:build goexperiment.simd

package kernel

import (
	"simd"
	"unsafe"
)

// The generator copies this file for AVX2 and AVX-512.

func pointwiseSet() Functions {
	return Functions{add, sub, mul, div, larger, neg, sqrt, exp, repeat, gelu, geluGradient}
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

// exp is e^a.
func exp(out unsafe.Pointer, a, b Operand, n int) { //nolint:revive // As for neg.
	k := unsafe.Pointer(expConstants)
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		given, one := load(a.At, i&a.Mask), load(k, xOne)
		x := given.Max(load(k, xLowest)).Min(load(k, xHighest))
		above := x.MulAdd(load(k, xLog2E), load(k, xHalf))
		whole := above.Add(load(k, xRound)).Sub(load(k, xRound))
		whole = whole.Sub(one).IfElse(whole.Greater(above), whole)
		g := x.Sub(whole.Mul(load(k, xLn2High))).Sub(whole.Mul(load(k, xLn2Low)))
		e := load(k, xC7).MulAdd(g, load(k, xC6)).MulAdd(g, load(k, xC5)).MulAdd(g, load(k, xC4)).MulAdd(g, load(k, xC3)).MulAdd(g, load(k, xC2))
		e = e.Mul(g).Mul(g).Add(g).Add(one)
		// The power of two comes as two factors, since at either end of the range it is no normal number itself.
		both := whole.Add(load(k, xBias)).ToBits()
		half := both.ShiftAllRight(1)
		e = e.Mul(half.ShiftAllLeft(23).BitsToFloat32()).Mul(both.Sub(half).ShiftAllLeft(23).BitsToFloat32())
		store(out, i, e.IfElse(given.Equal(given), given))
	}
}

// repeat is the first value of a.
func repeat(out unsafe.Pointer, a, b Operand, n int) { //nolint:revive // As for neg.
	v := simd.BroadcastFloat32s(*(*float32)(a.At))
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		store(out, i, v)
	}
}

// gelu is the tanh form of the Gaussian error linear unit, at a.
func gelu(out unsafe.Pointer, a, _ Operand, n int) { geluEither(out, a, a, n, false) }

// geluGradient is b times the derivative of gelu at a.
func geluGradient(out unsafe.Pointer, a, b Operand, n int) { geluEither(out, a, b, n, true) }

func geluEither(out unsafe.Pointer, a, b Operand, n int, gradient bool) {
	k := unsafe.Pointer(geluConstants)
	for i, width := 0, simd.VectorBitSize()/8; i < 4*n; i += width {
		x, one := load(a.At, i&a.Mask), load(k, kOne)
		square := x.Mul(x)
		p := load(k, kP3).MulAdd(square, load(k, kP1)).Mul(x).Max(load(k, kLowest)).Min(load(k, kHighest))
		whole := p.Add(load(k, kRound))
		f := p.Sub(whole.Sub(load(k, kRound)))
		e := load(k, kE5).MulAdd(f, load(k, kE4)).MulAdd(f, load(k, kE3)).MulAdd(f, load(k, kE2)).MulAdd(f, load(k, kE1)).MulAdd(f, one)
		e = e.ToBits().Add(whole.ToBits().ShiftAllLeft(23)).BitsToFloat32()
		if !gradient {
			store(out, i, x.Div(one.Add(e)))
			continue
		}
		s := one.Div(one.Add(e))
		slope := square.MulAdd(load(k, kD3), load(k, kD1)).Mul(x).Mul(e.Mul(s)).MulAdd(s, s)
		store(out, i, slope.Mul(load(b.At, i&b.Mask)))
	}
}

// load and store reach the given number of bytes past p, with no bounds check.
func load(p unsafe.Pointer, at int) simd.Float32s {
	return simd.LoadFloat32s((*[Slack / 2]float32)(unsafe.Add(p, at))[:])
}

func store(p unsafe.Pointer, at int, v simd.Float32s) {
	v.Store((*[Slack / 2]float32)(unsafe.Add(p, at))[:])
}
