//go:build goexperiment.simd

package kernel

import (
	"fmt"
	"simd"
	"unsafe"
)

// Set is the kernels for one instruction set.
type Set struct {
	Name string
	// Lanes is the number of values in a vector.
	Lanes int
	Functions
	// tiles are listed tallest first, down to one row.
	tiles []tiles
}

// Sets returns those that this CPU can run, the fastest first.
func Sets() []*Set {
	bits := simd.VectorBitSize()
	portable := &Set{fmt.Sprintf("%d-bit vectors", bits), bits / 32, pointwiseSet(), []tiles{portableTiles(4), portableTiles(1)}}
	if simd.Emulated() {
		portable.Name = "emulated vectors"
	}
	return append(nativeSets(), portable)
}

// TileRows is the number of rows that a product computes at once.
func (s *Set) TileRows() int { return s.tiles[0].rows }

// Functions are the pointwise functions. Max is NaN if either argument is. GELU is the tanh form,
// and GELUGradient is b times its derivative at a. Repeat is the first value of a throughout.
type Functions struct {
	Add, Sub, Mul, Div, Max, Neg, Sqrt, Exp, Repeat, GELU, GELUGradient Pointwise
}

// Operand is an argument of a pointwise function: an array, or one vector that is used throughout.
type Operand struct {
	At unsafe.Pointer
	// Mask is -1 for an array and 0 for a vector. It is applied to each offset.
	Mask int
}

// Pointwise writes f(a, b) to the first n values of out. A function of one argument ignores b.
type Pointwise func(out unsafe.Pointer, a, b Operand, n int)
