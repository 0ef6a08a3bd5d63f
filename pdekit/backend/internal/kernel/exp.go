//go:build goexperiment.simd

package kernel

import "math"

// The exponential is Cephes's: e^x = 2^n·e^g, where n is the whole number nearest x/ln 2, and a polynomial gives e^g.
// GoMLX's is too, and ours rounds at the same steps, so that a stored run has the same bits on either.

// The offsets, in bytes, of the vectors in expConstants.
const (
	xOne = 64 * iota
	xHalf
	xLowest
	xHighest
	xRound
	xBias
	xLog2E
	xLn2High
	xLn2Low
	xC2
	xC3
	xC4
	xC5
	xC6
	xC7
)

var expConstants = vectors(map[int]float32{
	xOne: 1, xHalf: 0.5, xLog2E: math.Log2E, xLn2High: 0.693359375, xLn2Low: math.Ln2 - 0.693359375,
	// Past these limits the result is 0 or +Inf. Adding xBias leaves in the low bits the sum of two biased exponents.
	xLowest: -104, xHighest: 89, xRound: 3 << 22, xBias: 3<<22 + 2*127,
	xC2: 5.0000001201e-1, xC3: 1.6666665459e-1, xC4: 4.1665795894e-2, xC5: 8.3334519073e-3, xC6: 1.3981999507e-3, xC7: 1.9875691500e-4,
})
