package batch

// These are the inner loops, written once on the vector type. Here that is one float64. After an edit, run go generate
// to copy them for each instruction set.

//go:generate go run ./widen

var kernels = kernelSet{mul, blend, product, productSum, mixRows, radix2, radix3, radix4, radixOdd}

func mul(dst, a, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	for i := 0; i < n; i += lanes {
		store(out, i, load(x, i).Mul(load(y, i)))
	}
}

func blend(dst []float64, alpha float64, a []float64, beta float64, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	s, t := broadcast(alpha), broadcast(beta)
	for i := 0; i < n; i += lanes {
		store(out, i, load(x, i).MulAdd(s, load(y, i).Mul(t)))
	}
}

func product(dst, w, x Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	for i := 0; i < n; i += lanes {
		a, b, c, d := load(wRe, i), load(wIm, i), load(xRe, i), load(xIm, i)
		store(outRe, i, a.Mul(c).Sub(b.Mul(d)))
		store(outIm, i, a.MulAdd(d, b.Mul(c)))
	}
}

func productSum(dst, w, x, y Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	yRe, yIm := y.begin(n)
	for i := 0; i < n; i += lanes {
		a, b, c, d := load(wRe, i), load(wIm, i), load(xRe, i), load(xIm, i)
		store(outRe, i, a.MulAdd(c, load(yRe, i)).Sub(b.Mul(d)))
		store(outIm, i, a.MulAdd(d, b.MulAdd(c, load(yIm, i))))
	}
}

func mixRows(dst, src Complex, rows []mixing, top, width int) {
	outRe, outIm := dst.begin(len(rows) * width)
	inRe, inIm := src.begin((top + 1) * width)
	for k := range rows[:min(len(rows), top+1)] {
		m := &rows[k]
		for q := 0; q < width; q += lanes {
			i, j := k*width+q, (top-k)*width+q
			xr, xi, yr, yi := load(inRe, i), load(inIm, i), load(inRe, j), load(inIm, j)
			store(outRe, i, dot(xr, xi, &m.re[0], &m.re[1]).Add(dot(yr, yi, &m.re[2], &m.re[3])))
			store(outIm, i, dot(xr, xi, &m.im[0], &m.im[1]).Add(dot(yr, yi, &m.im[2], &m.im[3])))
		}
	}
}

func dot(x, y vector, a, b *float64) vector {
	return x.MulAdd(broadcast(*a), y.Mul(broadcast(*b)))
}

func turnRe(re, im vector, w *twiddle) vector {
	return re.MulAdd(broadcast(w.re), im.Mul(broadcast(w.minusIm)))
}

func turnIm(re, im vector, w *twiddle) vector {
	return im.MulAdd(broadcast(w.re), re.Mul(broadcast(w.im)))
}

// radix2 is only ever the last pass, which has one group and so no twiddles.
func radix2(p *pass, outRe, outIm, inRe, inIm cursor) {
	run := p.run
	for q, last := 0, max(run-lanes, 0); q < run; q += lanes {
		i := min(q, last)
		ar, ai, br, bi := load(inRe, i), load(inIm, i), load(inRe, i+run), load(inIm, i+run)
		store(outRe, i, ar.Add(br))
		store(outIm, i, ai.Add(bi))
		store(outRe, i+run, ar.Sub(br))
		store(outIm, i+run, ai.Sub(bi))
	}
}

func radix3(p *pass, outRe, outIm, inRe, inIm cursor) {
	const sin60 = 0.86602540378443864676
	run, far := p.run, p.run*p.groups
	half, up, down := broadcast(-0.5), broadcast(sin60), broadcast(-sin60)
	for g := range p.groups {
		w := (*[2]twiddle)(p.twiddles[2*g:])
		for q, last := 0, max(run-lanes, 0); q < run; q += lanes {
			i := min(q, last) + g*run
			o := i + 2*g*run
			ar, ai := load(inRe, i), load(inIm, i)
			br, bi, cr, ci := load(inRe, i+far), load(inIm, i+far), load(inRe, i+2*far), load(inIm, i+2*far)
			sr, si, dr, di := br.Add(cr), bi.Add(ci), br.Sub(cr), bi.Sub(ci)
			store(outRe, o, ar.Add(sr))
			store(outIm, o, ai.Add(si))
			ar, ai = sr.MulAdd(half, ar), si.MulAdd(half, ai)
			br, bi, cr, ci = di.MulAdd(up, ar), dr.MulAdd(down, ai), di.MulAdd(down, ar), dr.MulAdd(up, ai)
			store(outRe, o+run, turnRe(br, bi, &w[0]))
			store(outIm, o+run, turnIm(br, bi, &w[0]))
			store(outRe, o+2*run, turnRe(cr, ci, &w[1]))
			store(outIm, o+2*run, turnIm(cr, ci, &w[1]))
		}
	}
}

func radix4(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	for g := range p.groups {
		w := (*[3]twiddle)(p.twiddles[3*g:])
		for q, last := 0, max(run-lanes, 0); q < run; q += lanes {
			i := min(q, last) + g*run
			o := i + 3*g*run
			ar, ai, cr, ci := load(inRe, i), load(inIm, i), load(inRe, i+2*far), load(inIm, i+2*far)
			ar, ai, cr, ci = ar.Add(cr), ai.Add(ci), ar.Sub(cr), ai.Sub(ci)
			br, bi, dr, di := load(inRe, i+far), load(inIm, i+far), load(inRe, i+3*far), load(inIm, i+3*far)
			br, bi, dr, di = br.Add(dr), bi.Add(di), br.Sub(dr), bi.Sub(di)
			store(outRe, o, ar.Add(br))
			store(outIm, o, ai.Add(bi))
			ar, ai = ar.Sub(br), ai.Sub(bi)
			br, bi, dr, di = cr.Add(di), ci.Sub(dr), cr.Sub(di), ci.Add(dr)
			store(outRe, o+run, turnRe(br, bi, &w[0]))
			store(outIm, o+run, turnIm(br, bi, &w[0]))
			store(outRe, o+2*run, turnRe(ar, ai, &w[1]))
			store(outIm, o+2*run, turnIm(ar, ai, &w[1]))
			store(outRe, o+3*run, turnRe(dr, di, &w[2]))
			store(outIm, o+3*run, turnIm(dr, di, &w[2]))
		}
	}
}

// radixOdd pairs input j with radix−j, and output k with radix−k, which leaves a quarter of the DFT's products.
func radixOdd(p *pass, outRe, outIm, inRe, inIm cursor) {
	radix, half, run, far := p.radix, p.radix/2, p.run, p.run*p.groups
	var pairs [maxRadix / 2]struct{ sumRe, sumIm, gapRe, gapIm vector }
	var upper [maxRadix / 2]struct{ re, im vector }
	for g := range p.groups {
		w := p.twiddles[(radix-1)*g:][:radix-1]
		for q, last := 0, max(run-lanes, 0); q < run; q += lanes {
			i := min(q, last) + g*run
			o := i + (radix-1)*g*run
			firstRe, firstIm := load(inRe, i), load(inIm, i)
			re, im := firstRe, firstIm
			for j := range half {
				a, b, pair := i+(j+1)*far, i+(radix-1-j)*far, &pairs[j]
				ar, ai, br, bi := load(inRe, a), load(inIm, a), load(inRe, b), load(inIm, b)
				pair.sumRe, pair.sumIm, pair.gapRe, pair.gapIm = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
				re, im = re.Add(pair.sumRe), im.Add(pair.sumIm)
			}
			store(outRe, o, re)
			store(outIm, o, im)
			for k := range half {
				var oddRe, oddIm vector
				re, im = firstRe, firstIm
				roots := p.roots[k*half:][:half]
				for j := range roots {
					cos, sin, pair := broadcast(roots[j].re), broadcast(roots[j].im), &pairs[j]
					re, im = pair.sumRe.MulAdd(cos, re), pair.sumIm.MulAdd(cos, im)
					oddRe, oddIm = pair.gapRe.MulAdd(sin, oddRe), pair.gapIm.MulAdd(sin, oddIm)
				}
				upper[half-1-k].re, upper[half-1-k].im = re.Add(oddIm), im.Sub(oddRe)
				re, im, o = re.Sub(oddIm), im.Add(oddRe), o+run
				store(outRe, o, turnRe(re, im, &w[k]))
				store(outIm, o, turnIm(re, im, &w[k]))
			}
			for k := range half {
				re, im, o = upper[k].re, upper[k].im, o+run
				store(outRe, o, turnRe(re, im, &w[half+k]))
				store(outIm, o, turnIm(re, im, &w[half+k]))
			}
		}
	}
}
