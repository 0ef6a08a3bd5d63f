package batch

import "unsafe"

// MaxWidth is the number of lanes in the widest vector. Wider batches are no faster.
const MaxWidth = 8

// Complex is complex numbers with their real and imaginary parts apart.
type Complex struct{ Re, Im []float64 }

// NewComplex returns n zeros.
func NewComplex(n int) Complex { return halves(newPlane(2*padded(n)), n) }

// Head returns the first n numbers.
func (c Complex) Head(n int) Complex { return Complex{c.Re[:n], c.Im[:n]} }

// Set stores z at index i.
func (c Complex) Set(i int, z complex128) { c.Re[i], c.Im[i] = real(z), imag(z) }

// At returns the number at index i.
func (c Complex) At(i int) complex128 { return complex(c.Re[i], c.Im[i]) }

// swapped exchanges the parts. Doing so before and after a transform reverses its direction.
func (c Complex) swapped() Complex { return Complex{c.Im, c.Re} }

// Kernels read and write whole vectors, so they may pass the end of a slice by less than one. Every slice that this
// package makes has that much room, and nothing in the room reaches a result.

// padded returns a whole number of cache lines that holds n values and a vector more.
func padded(n int) int {
	if n >= 2048 {
		// A long pass reads both parts at strides of whole pages. This keeps them out of each other's cache sets.
		n += 128
	}
	return (n + 2*MaxWidth - 1) &^ (MaxWidth - 1)
}

func newPlane(n int) []float64 { return make([]float64, n, padded(n)) }

// halves views the two halves of s as n complex numbers.
func halves(s []float64, n int) Complex { return Complex{s[:n], s[padded(n):][:n]} }

// cursor addresses a slice with no bounds checks, which would take as long as a kernel's arithmetic.
type cursor = unsafe.Pointer

// begin makes the one bounds check: it panics unless s holds n values and has room for a vector after them.
func begin(s []float64, n int) cursor {
	_, _ = s[n-1], s[:n+MaxWidth]
	return cursor(&s[0])
}

func (c Complex) begin(n int) (re, im cursor) { return begin(c.Re, n), begin(c.Im, n) }
