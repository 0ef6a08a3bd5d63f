package batch

import (
	"math"
	"math/cmplx"
)

// newBluestein writes jk as (j² + k² − (k−j)²)/2, which turns the DFT into a convolution with a chirp. That is done
// with FFTs of a longer length whose factors are small.
func newBluestein(n, width int) fft {
	size := smoothLength(2*n - 1)
	chirp, filter := NewComplex(n*width), NewComplex(size*width)
	long, spectrum := NewComplex(size*width), NewComplex(size*width)
	for j := range n {
		w := root(j*j%(2*n), 2*n)
		tap := cmplx.Conj(w) / complex(float64(size), 0)
		for lane := range width {
			chirp.Set(j*width+lane, w)
			long.Set(j*width+lane, tap)
			long.Set((size-j)%size*width+lane, tap)
		}
	}
	transform := newFFT(size, width)
	transform(filter, long)
	return func(dst, src Complex) {
		Product(long.Head(n*width), chirp, src)
		clear(long.Re[n*width:])
		clear(long.Im[n*width:])
		transform(spectrum, long)
		Product(spectrum, filter, spectrum)
		transform(long.swapped(), spectrum.swapped())
		Product(dst.Head(n*width), chirp, long)
	}
}

// smoothLength returns the least length from n up that has no prime factor but 2 and 3.
func smoothLength(n int) int {
	best := math.MaxInt
	for threes := 1; threes < 3*n; threes *= 3 {
		length := threes
		for length < n {
			length *= 2
		}
		best = min(best, length)
	}
	return best
}
