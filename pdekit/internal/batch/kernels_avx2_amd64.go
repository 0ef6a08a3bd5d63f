// Code generated from kernels.go by widen. DO NOT EDIT.

//go:build goexperiment.simd

package batch

import "simd/archsimd"

type vectorAVX2 = archsimd.Float64x4

const lanesAVX2 = 4

func loadAVX2(c cursor, i int) vectorAVX2     { return archsimd.LoadFloat64x4(c.at(i)[:]) }
func storeAVX2(c cursor, i int, v vectorAVX2) { v.Store(c.at(i)[:]) }
func broadcastAVX2(x float64) vectorAVX2      { return archsimd.BroadcastFloat64x4(x) }

var kernelsAVX2 = kernelSet{mulAVX2, blendAVX2, productAVX2, productSumAVX2, mixRowsAVX2, radix2AVX2, radix3AVX2, radix4AVX2, radixOddAVX2}

func mulAVX2(dst, a, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	for i := 0; i < n; i += lanesAVX2 {
		storeAVX2(out, i, loadAVX2(x, i).Mul(loadAVX2(y, i)))
	}
	archsimd.ClearAVXUpperBits()
}

func blendAVX2(dst []float64, alpha float64, a []float64, beta float64, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	s, t := broadcastAVX2(alpha), broadcastAVX2(beta)
	for i := 0; i < n; i += lanesAVX2 {
		storeAVX2(out, i, loadAVX2(x, i).MulAdd(s, loadAVX2(y, i).Mul(t)))
	}
	archsimd.ClearAVXUpperBits()
}

func productAVX2(dst, w, x Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	for i := 0; i < n; i += lanesAVX2 {
		a, b, c, d := loadAVX2(wRe, i), loadAVX2(wIm, i), loadAVX2(xRe, i), loadAVX2(xIm, i)
		storeAVX2(outRe, i, a.Mul(c).Sub(b.Mul(d)))
		storeAVX2(outIm, i, a.MulAdd(d, b.Mul(c)))
	}
	archsimd.ClearAVXUpperBits()
}

func productSumAVX2(dst, w, x, y Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	yRe, yIm := y.begin(n)
	for i := 0; i < n; i += lanesAVX2 {
		a, b, c, d := loadAVX2(wRe, i), loadAVX2(wIm, i), loadAVX2(xRe, i), loadAVX2(xIm, i)
		storeAVX2(outRe, i, a.MulAdd(c, loadAVX2(yRe, i)).Sub(b.Mul(d)))
		storeAVX2(outIm, i, a.MulAdd(d, b.MulAdd(c, loadAVX2(yIm, i))))
	}
	archsimd.ClearAVXUpperBits()
}

func mixRowsAVX2(dst, src Complex, rows []mixing, top, width int) {
	outRe, outIm := dst.begin(len(rows) * width)
	inRe, inIm := src.begin((top + 1) * width)
	for k := range rows[:min(len(rows), top+1)] {
		m := &rows[k]
		for q := 0; q < width; q += lanesAVX2 {
			i, j := k*width+q, (top-k)*width+q
			xr, xi, yr, yi := loadAVX2(inRe, i), loadAVX2(inIm, i), loadAVX2(inRe, j), loadAVX2(inIm, j)
			storeAVX2(outRe, i, dotAVX2(xr, xi, &m.re[0], &m.re[1]).Add(dotAVX2(yr, yi, &m.re[2], &m.re[3])))
			storeAVX2(outIm, i, dotAVX2(xr, xi, &m.im[0], &m.im[1]).Add(dotAVX2(yr, yi, &m.im[2], &m.im[3])))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func dotAVX2(x, y vectorAVX2, a, b *float64) vectorAVX2 {
	return x.MulAdd(broadcastAVX2(*a), y.Mul(broadcastAVX2(*b)))
}

func turnReAVX2(re, im vectorAVX2, w *twiddle) vectorAVX2 {
	return re.MulAdd(broadcastAVX2(w.re), im.Mul(broadcastAVX2(w.minusIm)))
}

func turnImAVX2(re, im vectorAVX2, w *twiddle) vectorAVX2 {
	return im.MulAdd(broadcastAVX2(w.re), re.Mul(broadcastAVX2(w.im)))
}

func radix2AVX2(p *pass, outRe, outIm, inRe, inIm cursor) {
	run := p.run
	for q, last := 0, max(run-lanesAVX2, 0); q < run; q += lanesAVX2 {
		i := min(q, last)
		ar, ai, br, bi := loadAVX2(inRe, i), loadAVX2(inIm, i), loadAVX2(inRe, i+run), loadAVX2(inIm, i+run)
		storeAVX2(outRe, i, ar.Add(br))
		storeAVX2(outIm, i, ai.Add(bi))
		storeAVX2(outRe, i+run, ar.Sub(br))
		storeAVX2(outIm, i+run, ai.Sub(bi))
	}
	archsimd.ClearAVXUpperBits()
}

func radix3AVX2(p *pass, outRe, outIm, inRe, inIm cursor) {
	const sin60 = 0.86602540378443864676
	run, far := p.run, p.run*p.groups
	half, up, down := broadcastAVX2(-0.5), broadcastAVX2(sin60), broadcastAVX2(-sin60)
	for g := range p.groups {
		w := (*[2]twiddle)(p.twiddles[2*g:])
		for q, last := 0, max(run-lanesAVX2, 0); q < run; q += lanesAVX2 {
			i := min(q, last) + g*run
			o := i + 2*g*run
			ar, ai := loadAVX2(inRe, i), loadAVX2(inIm, i)
			br, bi, cr, ci := loadAVX2(inRe, i+far), loadAVX2(inIm, i+far), loadAVX2(inRe, i+2*far), loadAVX2(inIm, i+2*far)
			sr, si, dr, di := br.Add(cr), bi.Add(ci), br.Sub(cr), bi.Sub(ci)
			storeAVX2(outRe, o, ar.Add(sr))
			storeAVX2(outIm, o, ai.Add(si))
			ar, ai = sr.MulAdd(half, ar), si.MulAdd(half, ai)
			br, bi, cr, ci = di.MulAdd(up, ar), dr.MulAdd(down, ai), di.MulAdd(down, ar), dr.MulAdd(up, ai)
			storeAVX2(outRe, o+run, turnReAVX2(br, bi, &w[0]))
			storeAVX2(outIm, o+run, turnImAVX2(br, bi, &w[0]))
			storeAVX2(outRe, o+2*run, turnReAVX2(cr, ci, &w[1]))
			storeAVX2(outIm, o+2*run, turnImAVX2(cr, ci, &w[1]))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radix4AVX2(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	for g := range p.groups {
		w := (*[3]twiddle)(p.twiddles[3*g:])
		for q, last := 0, max(run-lanesAVX2, 0); q < run; q += lanesAVX2 {
			i := min(q, last) + g*run
			o := i + 3*g*run
			ar, ai, cr, ci := loadAVX2(inRe, i), loadAVX2(inIm, i), loadAVX2(inRe, i+2*far), loadAVX2(inIm, i+2*far)
			ar, ai, cr, ci = ar.Add(cr), ai.Add(ci), ar.Sub(cr), ai.Sub(ci)
			br, bi, dr, di := loadAVX2(inRe, i+far), loadAVX2(inIm, i+far), loadAVX2(inRe, i+3*far), loadAVX2(inIm, i+3*far)
			br, bi, dr, di = br.Add(dr), bi.Add(di), br.Sub(dr), bi.Sub(di)
			storeAVX2(outRe, o, ar.Add(br))
			storeAVX2(outIm, o, ai.Add(bi))
			ar, ai = ar.Sub(br), ai.Sub(bi)
			br, bi, dr, di = cr.Add(di), ci.Sub(dr), cr.Sub(di), ci.Add(dr)
			storeAVX2(outRe, o+run, turnReAVX2(br, bi, &w[0]))
			storeAVX2(outIm, o+run, turnImAVX2(br, bi, &w[0]))
			storeAVX2(outRe, o+2*run, turnReAVX2(ar, ai, &w[1]))
			storeAVX2(outIm, o+2*run, turnImAVX2(ar, ai, &w[1]))
			storeAVX2(outRe, o+3*run, turnReAVX2(dr, di, &w[2]))
			storeAVX2(outIm, o+3*run, turnImAVX2(dr, di, &w[2]))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radixOddAVX2(p *pass, outRe, outIm, inRe, inIm cursor) {
	radix, half, run, far := p.radix, p.radix/2, p.run, p.run*p.groups
	var pairs [maxRadix / 2]struct{ sumRe, sumIm, gapRe, gapIm vectorAVX2 }
	var upper [maxRadix / 2]struct{ re, im vectorAVX2 }
	for g := range p.groups {
		w := p.twiddles[(radix-1)*g:][:radix-1]
		for q, last := 0, max(run-lanesAVX2, 0); q < run; q += lanesAVX2 {
			i := min(q, last) + g*run
			o := i + (radix-1)*g*run
			firstRe, firstIm := loadAVX2(inRe, i), loadAVX2(inIm, i)
			re, im := firstRe, firstIm
			for j := range half {
				a, b, pair := i+(j+1)*far, i+(radix-1-j)*far, &pairs[j]
				ar, ai, br, bi := loadAVX2(inRe, a), loadAVX2(inIm, a), loadAVX2(inRe, b), loadAVX2(inIm, b)
				pair.sumRe, pair.sumIm, pair.gapRe, pair.gapIm = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
				re, im = re.Add(pair.sumRe), im.Add(pair.sumIm)
			}
			storeAVX2(outRe, o, re)
			storeAVX2(outIm, o, im)
			for k := range half {
				var oddRe, oddIm vectorAVX2
				re, im = firstRe, firstIm
				roots := p.roots[k*half:][:half]
				for j := range roots {
					cos, sin, pair := broadcastAVX2(roots[j].re), broadcastAVX2(roots[j].im), &pairs[j]
					re, im = pair.sumRe.MulAdd(cos, re), pair.sumIm.MulAdd(cos, im)
					oddRe, oddIm = pair.gapRe.MulAdd(sin, oddRe), pair.gapIm.MulAdd(sin, oddIm)
				}
				upper[half-1-k].re, upper[half-1-k].im = re.Add(oddIm), im.Sub(oddRe)
				re, im, o = re.Sub(oddIm), im.Add(oddRe), o+run
				storeAVX2(outRe, o, turnReAVX2(re, im, &w[k]))
				storeAVX2(outIm, o, turnImAVX2(re, im, &w[k]))
			}
			for k := range half {
				re, im, o = upper[k].re, upper[k].im, o+run
				storeAVX2(outRe, o, turnReAVX2(re, im, &w[half+k]))
				storeAVX2(outIm, o, turnImAVX2(re, im, &w[half+k]))
			}
		}
	}
	archsimd.ClearAVXUpperBits()
}
