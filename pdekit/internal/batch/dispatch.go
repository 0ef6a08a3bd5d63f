package batch

type butterfly func(p *pass, outRe, outIm, inRe, inIm cursor)

// kernelSet is the inner loops for one instruction set.
type kernelSet struct {
	mul        func(dst, a, b []float64)
	blend      func(dst []float64, alpha float64, a []float64, beta float64, b []float64)
	product    func(dst, w, x Complex)
	productSum func(dst, w, x, y Complex)
	mixRows    func(dst, src Complex, rows []mixing, top, width int)

	radix2, radix3, radix4, radix5, radix8, radixOdd butterfly
}

// supported lists the sets that this build and processor can run, and active is the fastest of them.
var (
	supported = []*kernelSet{&kernels}
	active    = &kernels
)
