// Code generated from kernels.go by widen. DO NOT EDIT.

//go:build goexperiment.simd

package batch

import "simd/archsimd"

type vectorAVX512 = archsimd.Float64x8

const lanesAVX512 = 8

func loadAVX512(c cursor, i int) vectorAVX512     { return archsimd.LoadFloat64x8(c.at(i)[:]) }
func storeAVX512(c cursor, i int, v vectorAVX512) { v.Store(c.at(i)[:]) }
func broadcastAVX512(x float64) vectorAVX512      { return archsimd.BroadcastFloat64x8(x) }

var kernelsAVX512 = kernelSet{mulAVX512, blendAVX512, productAVX512, productSumAVX512, mixRowsAVX512, radix2AVX512, radix3AVX512, radix4AVX512, radixOddAVX512}

func mulAVX512(dst, a, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	for i := 0; i < n; i += lanesAVX512 {
		storeAVX512(out, i, loadAVX512(x, i).Mul(loadAVX512(y, i)))
	}
	archsimd.ClearAVXUpperBits()
}

func blendAVX512(dst []float64, alpha float64, a []float64, beta float64, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	s, t := broadcastAVX512(alpha), broadcastAVX512(beta)
	for i := 0; i < n; i += lanesAVX512 {
		storeAVX512(out, i, loadAVX512(x, i).MulAdd(s, loadAVX512(y, i).Mul(t)))
	}
	archsimd.ClearAVXUpperBits()
}

func productAVX512(dst, w, x Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	for i := 0; i < n; i += lanesAVX512 {
		a, b, c, d := loadAVX512(wRe, i), loadAVX512(wIm, i), loadAVX512(xRe, i), loadAVX512(xIm, i)
		storeAVX512(outRe, i, a.Mul(c).Sub(b.Mul(d)))
		storeAVX512(outIm, i, a.MulAdd(d, b.Mul(c)))
	}
	archsimd.ClearAVXUpperBits()
}

func productSumAVX512(dst, w, x, y Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	yRe, yIm := y.begin(n)
	for i := 0; i < n; i += lanesAVX512 {
		a, b, c, d := loadAVX512(wRe, i), loadAVX512(wIm, i), loadAVX512(xRe, i), loadAVX512(xIm, i)
		storeAVX512(outRe, i, a.MulAdd(c, loadAVX512(yRe, i)).Sub(b.Mul(d)))
		storeAVX512(outIm, i, a.MulAdd(d, b.MulAdd(c, loadAVX512(yIm, i))))
	}
	archsimd.ClearAVXUpperBits()
}

func mixRowsAVX512(dst, src Complex, rows []mixing, top, width int) {
	outRe, outIm := dst.begin(len(rows) * width)
	inRe, inIm := src.begin((top + 1) * width)
	for k := range rows[:min(len(rows), top+1)] {
		m := &rows[k]
		for q := 0; q < width; q += lanesAVX512 {
			i, j := k*width+q, (top-k)*width+q
			xr, xi, yr, yi := loadAVX512(inRe, i), loadAVX512(inIm, i), loadAVX512(inRe, j), loadAVX512(inIm, j)
			storeAVX512(outRe, i, dotAVX512(xr, xi, &m.re[0], &m.re[1]).Add(dotAVX512(yr, yi, &m.re[2], &m.re[3])))
			storeAVX512(outIm, i, dotAVX512(xr, xi, &m.im[0], &m.im[1]).Add(dotAVX512(yr, yi, &m.im[2], &m.im[3])))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func dotAVX512(x, y vectorAVX512, a, b *float64) vectorAVX512 {
	return x.MulAdd(broadcastAVX512(*a), y.Mul(broadcastAVX512(*b)))
}

func turnReAVX512(re, im vectorAVX512, w *twiddle) vectorAVX512 {
	return re.MulAdd(broadcastAVX512(w.re), im.Mul(broadcastAVX512(w.minusIm)))
}

func turnImAVX512(re, im vectorAVX512, w *twiddle) vectorAVX512 {
	return im.MulAdd(broadcastAVX512(w.re), re.Mul(broadcastAVX512(w.im)))
}

func radix2AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	run := p.run
	for q, last := 0, max(run-lanesAVX512, 0); q < run; q += lanesAVX512 {
		i := min(q, last)
		ar, ai, br, bi := loadAVX512(inRe, i), loadAVX512(inIm, i), loadAVX512(inRe, i+run), loadAVX512(inIm, i+run)
		storeAVX512(outRe, i, ar.Add(br))
		storeAVX512(outIm, i, ai.Add(bi))
		storeAVX512(outRe, i+run, ar.Sub(br))
		storeAVX512(outIm, i+run, ai.Sub(bi))
	}
	archsimd.ClearAVXUpperBits()
}

func radix3AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	const sin60 = 0.86602540378443864676
	run, far := p.run, p.run*p.groups
	half, up, down := broadcastAVX512(-0.5), broadcastAVX512(sin60), broadcastAVX512(-sin60)
	for g := range p.groups {
		w := (*[2]twiddle)(p.twiddles[2*g:])
		for q, last := 0, max(run-lanesAVX512, 0); q < run; q += lanesAVX512 {
			i := min(q, last) + g*run
			o := i + 2*g*run
			ar, ai := loadAVX512(inRe, i), loadAVX512(inIm, i)
			br, bi, cr, ci := loadAVX512(inRe, i+far), loadAVX512(inIm, i+far), loadAVX512(inRe, i+2*far), loadAVX512(inIm, i+2*far)
			sr, si, dr, di := br.Add(cr), bi.Add(ci), br.Sub(cr), bi.Sub(ci)
			storeAVX512(outRe, o, ar.Add(sr))
			storeAVX512(outIm, o, ai.Add(si))
			ar, ai = sr.MulAdd(half, ar), si.MulAdd(half, ai)
			br, bi, cr, ci = di.MulAdd(up, ar), dr.MulAdd(down, ai), di.MulAdd(down, ar), dr.MulAdd(up, ai)
			storeAVX512(outRe, o+run, turnReAVX512(br, bi, &w[0]))
			storeAVX512(outIm, o+run, turnImAVX512(br, bi, &w[0]))
			storeAVX512(outRe, o+2*run, turnReAVX512(cr, ci, &w[1]))
			storeAVX512(outIm, o+2*run, turnImAVX512(cr, ci, &w[1]))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radix4AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	for g := range p.groups {
		w := (*[3]twiddle)(p.twiddles[3*g:])
		for q, last := 0, max(run-lanesAVX512, 0); q < run; q += lanesAVX512 {
			i := min(q, last) + g*run
			o := i + 3*g*run
			ar, ai, cr, ci := loadAVX512(inRe, i), loadAVX512(inIm, i), loadAVX512(inRe, i+2*far), loadAVX512(inIm, i+2*far)
			ar, ai, cr, ci = ar.Add(cr), ai.Add(ci), ar.Sub(cr), ai.Sub(ci)
			br, bi, dr, di := loadAVX512(inRe, i+far), loadAVX512(inIm, i+far), loadAVX512(inRe, i+3*far), loadAVX512(inIm, i+3*far)
			br, bi, dr, di = br.Add(dr), bi.Add(di), br.Sub(dr), bi.Sub(di)
			storeAVX512(outRe, o, ar.Add(br))
			storeAVX512(outIm, o, ai.Add(bi))
			ar, ai = ar.Sub(br), ai.Sub(bi)
			br, bi, dr, di = cr.Add(di), ci.Sub(dr), cr.Sub(di), ci.Add(dr)
			storeAVX512(outRe, o+run, turnReAVX512(br, bi, &w[0]))
			storeAVX512(outIm, o+run, turnImAVX512(br, bi, &w[0]))
			storeAVX512(outRe, o+2*run, turnReAVX512(ar, ai, &w[1]))
			storeAVX512(outIm, o+2*run, turnImAVX512(ar, ai, &w[1]))
			storeAVX512(outRe, o+3*run, turnReAVX512(dr, di, &w[2]))
			storeAVX512(outIm, o+3*run, turnImAVX512(dr, di, &w[2]))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radixOddAVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	radix, half, run, far := p.radix, p.radix/2, p.run, p.run*p.groups
	var pairs [maxRadix / 2]struct{ sumRe, sumIm, gapRe, gapIm vectorAVX512 }
	var upper [maxRadix / 2]struct{ re, im vectorAVX512 }
	for g := range p.groups {
		w := p.twiddles[(radix-1)*g:][:radix-1]
		for q, last := 0, max(run-lanesAVX512, 0); q < run; q += lanesAVX512 {
			i := min(q, last) + g*run
			o := i + (radix-1)*g*run
			firstRe, firstIm := loadAVX512(inRe, i), loadAVX512(inIm, i)
			re, im := firstRe, firstIm
			for j := range half {
				a, b, pair := i+(j+1)*far, i+(radix-1-j)*far, &pairs[j]
				ar, ai, br, bi := loadAVX512(inRe, a), loadAVX512(inIm, a), loadAVX512(inRe, b), loadAVX512(inIm, b)
				pair.sumRe, pair.sumIm, pair.gapRe, pair.gapIm = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
				re, im = re.Add(pair.sumRe), im.Add(pair.sumIm)
			}
			storeAVX512(outRe, o, re)
			storeAVX512(outIm, o, im)
			for k := range half {
				var oddRe, oddIm vectorAVX512
				re, im = firstRe, firstIm
				roots := p.roots[k*half:][:half]
				for j := range roots {
					cos, sin, pair := broadcastAVX512(roots[j].re), broadcastAVX512(roots[j].im), &pairs[j]
					re, im = pair.sumRe.MulAdd(cos, re), pair.sumIm.MulAdd(cos, im)
					oddRe, oddIm = pair.gapRe.MulAdd(sin, oddRe), pair.gapIm.MulAdd(sin, oddIm)
				}
				upper[half-1-k].re, upper[half-1-k].im = re.Add(oddIm), im.Sub(oddRe)
				re, im, o = re.Sub(oddIm), im.Add(oddRe), o+run
				storeAVX512(outRe, o, turnReAVX512(re, im, &w[k]))
				storeAVX512(outIm, o, turnImAVX512(re, im, &w[k]))
			}
			for k := range half {
				re, im, o = upper[k].re, upper[k].im, o+run
				storeAVX512(outRe, o, turnReAVX512(re, im, &w[half+k]))
				storeAVX512(outIm, o, turnImAVX512(re, im, &w[half+k]))
			}
		}
	}
	archsimd.ClearAVXUpperBits()
}
