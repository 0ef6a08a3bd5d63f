package batch

import "math/bits"

// A pass is one step of Stockham's self-sorting FFT. Its input is [radix][groups][run] and its output is
// [groups][radix][run]: each group takes a DFT of length radix, and output r of group g turns by a twiddle.
//
// The run is the vector axis. One that ends in part of a vector repeats some work, by stepping back for the last
// vector. One shorter than a vector spills into the following runs, so a pass must store in increasing order.
type pass struct {
	radix, groups, run int
	// twiddles holds exp(−2πi·g·r / (radix·groups)) for each group g and each r from 1.
	twiddles []complex128
	// roots holds exp(−2πi·j·k/radix) for j and k from 1 to radix/2, if the radix has no kernel of its own.
	roots []complex128
}

// maxRadix is the largest prime for which a direct DFT beats Bluestein's convolution.
const maxRadix = 61

// factor returns the radices of n's passes. It reports false if n has a prime factor above maxRadix.
func factor(n int) (radices []int, ok bool) {
	take := func(radix int) {
		for ; n%radix == 0; n /= radix {
			radices = append(radices, radix)
		}
	}
	// Two fours are better than an eight and a two.
	if twos := bits.TrailingZeros(uint(n)); twos%3 == 1 && twos > 1 {
		radices, n = []int{4, 4}, n/16
	}
	take(8)
	take(4)
	for radix := 3; radix <= maxRadix; radix += 2 {
		take(radix)
	}
	take(2)
	return radices, n == 1
}

func newPass(radix, groups, run int) pass {
	p := pass{radix: radix, groups: groups, run: run, twiddles: make([]complex128, 0, groups*(radix-1))}
	for g := range groups {
		for r := 1; r < radix; r++ {
			p.twiddles = append(p.twiddles, root(g*r, radix*groups))
		}
	}
	for k := 1; radix%2 == 1 && radix > 5 && k <= radix/2; k++ {
		for j := 1; j <= radix/2; j++ {
			p.roots = append(p.roots, root(j*k, radix))
		}
	}
	return p
}

func (p *pass) apply(dst, src *Complex) {
	n := p.radix * p.groups * p.run
	outRe, outIm := dst.begin(n)
	inRe, inIm := src.begin(n)
	kernel := active.radixOdd
	switch p.radix {
	case 2:
		kernel = active.radix2
	case 3:
		kernel = active.radix3
	case 4:
		kernel = active.radix4
	case 5:
		kernel = active.radix5
	case 8:
		kernel = active.radix8
	}
	kernel(p, outRe, outIm, inRe, inIm)
}
