package batch

import "math"

// fft sets dst to the DFT of src's rows, Σⱼ srcⱼ·exp(−2πi·jk/n). It leaves src as it is, and the two must not overlap.
type fft func(dst, src Complex)

func newFFT(n, width int) fft {
	radices, ok := factor(n)
	if !ok {
		return newBluestein(n, width)
	}
	if n == 1 {
		return func(dst, src Complex) {
			copy(dst.Re, src.Re[:width])
			copy(dst.Im, src.Im[:width])
		}
	}
	passes := make([]pass, len(radices))
	groups, run := n, width
	for i, radix := range radices {
		groups /= radix
		passes[i] = newPass(radix, groups, run)
		run *= radix
	}
	// The passes alternate between two buffers, so as to end in dst. The last pass leaves each row where it was, so if
	// its runs are whole vectors it works in place, which spares the cache.
	arrival := len(passes) - 1
	if passes[arrival].run%MaxWidth == 0 {
		arrival--
	}
	spare := NewComplex(n * width)
	return func(dst, src Complex) {
		buffers := [2]*Complex{&dst, &spare}
		from := &src
		for i := range passes {
			to := buffers[max(arrival-i, 0)&1]
			passes[i].apply(to, from)
			from = to
		}
	}
}

// root returns exp(−2πi·k/n). Whole quarter turns are taken out first, so they are exact.
func root(k, n int) complex128 {
	quarters := (8*k + n) / (2 * n)
	sin, cos := math.Sincos(math.Pi / 2 * float64(4*k-quarters*n) / float64(n))
	return complex(cos, -sin) * [4]complex128{1, -1i, -1, 1i}[quarters%4]
}
