package batch

// These are the inner loops, written once on the vector type. Here that is one float64. After an edit, run go generate
// to copy them for each instruction set.

//go:generate go run ./widen

var kernels = kernelSet{mul, blend, product, productSum, mixRows, radix2, radix3, radix4, radix5, radix8, radixOdd}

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
	i, j := 0, top*width
	for _, m := range rows[:min(len(rows), top+1)] {
		ar, ai, br, bi := broadcast(real(m.a)), broadcast(imag(m.a)), broadcast(real(m.b)), broadcast(imag(m.b))
		for q := 0; q < width; q += lanes {
			xr, xi, yr, yi := load(inRe, i+q), load(inIm, i+q), load(inRe, j+q), load(inIm, j+q)
			store(outRe, i+q, xr.MulAdd(ar, yr.MulAdd(br, yi.Mul(bi))).Sub(xi.Mul(ai)))
			store(outIm, i+q, xr.MulAdd(ai, xi.MulAdd(ar, yr.Mul(bi))).Sub(yi.Mul(br)))
		}
		i, j = i+width, j-width
	}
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
		w := p.twiddles[2*g : 2*g+2 : 2*g+2]
		cos1, sin1 := broadcast(real(w[0])), broadcast(imag(w[0]))
		cos2, sin2 := broadcast(real(w[1])), broadcast(imag(w[1]))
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
			store(outRe, o+run, br.Mul(cos1).Sub(bi.Mul(sin1)))
			store(outIm, o+run, br.MulAdd(sin1, bi.Mul(cos1)))
			store(outRe, o+2*run, cr.Mul(cos2).Sub(ci.Mul(sin2)))
			store(outIm, o+2*run, cr.MulAdd(sin2, ci.Mul(cos2)))
		}
	}
}

func radix4(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	for g := range p.groups {
		w := p.twiddles[3*g : 3*g+3 : 3*g+3]
		cos1, sin1 := broadcast(real(w[0])), broadcast(imag(w[0]))
		cos2, sin2 := broadcast(real(w[1])), broadcast(imag(w[1]))
		cos3, sin3 := broadcast(real(w[2])), broadcast(imag(w[2]))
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
			store(outRe, o+run, br.Mul(cos1).Sub(bi.Mul(sin1)))
			store(outIm, o+run, br.MulAdd(sin1, bi.Mul(cos1)))
			store(outRe, o+2*run, ar.Mul(cos2).Sub(ai.Mul(sin2)))
			store(outIm, o+2*run, ar.MulAdd(sin2, ai.Mul(cos2)))
			store(outRe, o+3*run, dr.Mul(cos3).Sub(di.Mul(sin3)))
			store(outIm, o+3*run, dr.MulAdd(sin3, di.Mul(cos3)))
		}
	}
}

func radix5(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	cos72, sin72 := broadcast(0.30901699437494742410), broadcast(0.95105651629515357212)
	cos144, sin144 := broadcast(-0.80901699437494742410), broadcast(0.58778525229247312917)
	for g := range p.groups {
		w := p.twiddles[4*g : 4*g+4 : 4*g+4]
		cos1, sin1 := broadcast(real(w[0])), broadcast(imag(w[0]))
		cos2, sin2 := broadcast(real(w[1])), broadcast(imag(w[1]))
		cos3, sin3 := broadcast(real(w[2])), broadcast(imag(w[2]))
		cos4, sin4 := broadcast(real(w[3])), broadcast(imag(w[3]))
		for q, last := 0, max(run-lanes, 0); q < run; q += lanes {
			i := min(q, last) + g*run
			o := i + 4*g*run
			zr, zi := load(inRe, i), load(inIm, i)
			ar, ai, br, bi := load(inRe, i+far), load(inIm, i+far), load(inRe, i+4*far), load(inIm, i+4*far)
			ar, ai, br, bi = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
			cr, ci, dr, di := load(inRe, i+2*far), load(inIm, i+2*far), load(inRe, i+3*far), load(inIm, i+3*far)
			cr, ci, dr, di = cr.Add(dr), ci.Add(di), cr.Sub(dr), ci.Sub(di)
			store(outRe, o, zr.Add(ar).Add(cr))
			store(outIm, o, zi.Add(ai).Add(ci))
			ar, cr = ar.MulAdd(cos72, cr.MulAdd(cos144, zr)), ar.MulAdd(cos144, cr.MulAdd(cos72, zr))
			ai, ci = ai.MulAdd(cos72, ci.MulAdd(cos144, zi)), ai.MulAdd(cos144, ci.MulAdd(cos72, zi))
			br, dr = br.MulAdd(sin72, dr.Mul(sin144)), br.Mul(sin144).Sub(dr.Mul(sin72))
			bi, di = bi.MulAdd(sin72, di.Mul(sin144)), bi.Mul(sin144).Sub(di.Mul(sin72))
			ar, ai, br, bi = ar.Add(bi), ai.Sub(br), ar.Sub(bi), ai.Add(br)
			cr, ci, dr, di = cr.Add(di), ci.Sub(dr), cr.Sub(di), ci.Add(dr)
			store(outRe, o+run, ar.Mul(cos1).Sub(ai.Mul(sin1)))
			store(outIm, o+run, ar.MulAdd(sin1, ai.Mul(cos1)))
			store(outRe, o+2*run, cr.Mul(cos2).Sub(ci.Mul(sin2)))
			store(outIm, o+2*run, cr.MulAdd(sin2, ci.Mul(cos2)))
			store(outRe, o+3*run, dr.Mul(cos3).Sub(di.Mul(sin3)))
			store(outIm, o+3*run, dr.MulAdd(sin3, di.Mul(cos3)))
			store(outRe, o+4*run, br.Mul(cos4).Sub(bi.Mul(sin4)))
			store(outIm, o+4*run, br.MulAdd(sin4, bi.Mul(cos4)))
		}
	}
}

// radix8 joins a DFT of the even inputs, in a to d, with one of the odd inputs, in s to v.
func radix8(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	cos45 := broadcast(0.70710678118654752440)
	for g := range p.groups {
		w := p.twiddles[7*g : 7*g+7 : 7*g+7]
		cos1, sin1 := broadcast(real(w[0])), broadcast(imag(w[0]))
		cos2, sin2 := broadcast(real(w[1])), broadcast(imag(w[1]))
		cos3, sin3 := broadcast(real(w[2])), broadcast(imag(w[2]))
		cos4, sin4 := broadcast(real(w[3])), broadcast(imag(w[3]))
		cos5, sin5 := broadcast(real(w[4])), broadcast(imag(w[4]))
		cos6, sin6 := broadcast(real(w[5])), broadcast(imag(w[5]))
		cos7, sin7 := broadcast(real(w[6])), broadcast(imag(w[6]))
		for q, last := 0, max(run-lanes, 0); q < run; q += lanes {
			i := min(q, last) + g*run
			o := i + 7*g*run
			ar, ai, br, bi := load(inRe, i), load(inIm, i), load(inRe, i+4*far), load(inIm, i+4*far)
			ar, ai, br, bi = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
			cr, ci, dr, di := load(inRe, i+2*far), load(inIm, i+2*far), load(inRe, i+6*far), load(inIm, i+6*far)
			cr, ci, dr, di = cr.Add(dr), ci.Add(di), cr.Sub(dr), ci.Sub(di)
			ar, ai, cr, ci = ar.Add(cr), ai.Add(ci), ar.Sub(cr), ai.Sub(ci)
			br, bi, dr, di = br.Add(di), bi.Sub(dr), br.Sub(di), bi.Add(dr)
			sr, si, tr, ti := load(inRe, i+far), load(inIm, i+far), load(inRe, i+5*far), load(inIm, i+5*far)
			sr, si, tr, ti = sr.Add(tr), si.Add(ti), sr.Sub(tr), si.Sub(ti)
			ur, ui, vr, vi := load(inRe, i+3*far), load(inIm, i+3*far), load(inRe, i+7*far), load(inIm, i+7*far)
			ur, ui, vr, vi = ur.Add(vr), ui.Add(vi), ur.Sub(vr), ui.Sub(vi)
			sr, si, ur, ui = sr.Add(ur), si.Add(ui), sr.Sub(ur), si.Sub(ui)
			tr, ti, vr, vi = tr.Add(vi), ti.Sub(vr), tr.Sub(vi), ti.Add(vr)
			tr, ti, vr, vi = tr.Add(ti).Mul(cos45), ti.Sub(tr).Mul(cos45), vr.Add(vi).Mul(cos45), vi.Sub(vr).Mul(cos45)
			ar, ai, sr, si = ar.Add(sr), ai.Add(si), ar.Sub(sr), ai.Sub(si)
			br, bi, tr, ti = br.Add(tr), bi.Add(ti), br.Sub(tr), bi.Sub(ti)
			cr, ci, ur, ui = cr.Add(ui), ci.Sub(ur), cr.Sub(ui), ci.Add(ur)
			dr, di, vr, vi = dr.Add(vi), di.Sub(vr), dr.Sub(vi), di.Add(vr)
			store(outRe, o, ar)
			store(outIm, o, ai)
			store(outRe, o+run, br.Mul(cos1).Sub(bi.Mul(sin1)))
			store(outIm, o+run, br.MulAdd(sin1, bi.Mul(cos1)))
			store(outRe, o+2*run, cr.Mul(cos2).Sub(ci.Mul(sin2)))
			store(outIm, o+2*run, cr.MulAdd(sin2, ci.Mul(cos2)))
			store(outRe, o+3*run, dr.Mul(cos3).Sub(di.Mul(sin3)))
			store(outIm, o+3*run, dr.MulAdd(sin3, di.Mul(cos3)))
			store(outRe, o+4*run, sr.Mul(cos4).Sub(si.Mul(sin4)))
			store(outIm, o+4*run, sr.MulAdd(sin4, si.Mul(cos4)))
			store(outRe, o+5*run, tr.Mul(cos5).Sub(ti.Mul(sin5)))
			store(outIm, o+5*run, tr.MulAdd(sin5, ti.Mul(cos5)))
			store(outRe, o+6*run, ur.Mul(cos6).Sub(ui.Mul(sin6)))
			store(outIm, o+6*run, ur.MulAdd(sin6, ui.Mul(cos6)))
			store(outRe, o+7*run, vr.Mul(cos7).Sub(vi.Mul(sin7)))
			store(outIm, o+7*run, vr.MulAdd(sin7, vi.Mul(cos7)))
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
					cos, sin, pair := broadcast(real(roots[j])), broadcast(imag(roots[j])), &pairs[j]
					re, im = pair.sumRe.MulAdd(cos, re), pair.sumIm.MulAdd(cos, im)
					oddRe, oddIm = pair.gapRe.MulAdd(sin, oddRe), pair.gapIm.MulAdd(sin, oddIm)
				}
				upper[half-1-k].re, upper[half-1-k].im = re.Add(oddIm), im.Sub(oddRe)
				re, im, o = re.Sub(oddIm), im.Add(oddRe), o+run
				cos, sin := broadcast(real(w[k])), broadcast(imag(w[k]))
				store(outRe, o, re.Mul(cos).Sub(im.Mul(sin)))
				store(outIm, o, re.MulAdd(sin, im.Mul(cos)))
			}
			for k := range half {
				re, im, o = upper[k].re, upper[k].im, o+run
				cos, sin := broadcast(real(w[half+k])), broadcast(imag(w[half+k]))
				store(outRe, o, re.Mul(cos).Sub(im.Mul(sin)))
				store(outIm, o, re.MulAdd(sin, im.Mul(cos)))
			}
		}
	}
}
