// Code generated from kernels.go by widen. DO NOT EDIT.

//go:build goexperiment.simd

package batch

import (
	"simd/archsimd"
	"unsafe"
)

var kernelsAVX512 = kernelSet{mulAVX512, blendAVX512, productAVX512, productSumAVX512, mixRowsAVX512, radix2AVX512, radix3AVX512, radix4AVX512, radix5AVX512, radix8AVX512, radixOddAVX512}

func mulAVX512(dst, a, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	for i := 0; i < n; i += 8 {
		archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(x, 8*(i)))).Mul(archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(y, 8*(i))))).StoreArray((*[8]float64)(unsafe.Add(out, 8*(i))))
	}
	archsimd.ClearAVXUpperBits()
}

func blendAVX512(dst []float64, alpha float64, a []float64, beta float64, b []float64) {
	n := len(dst)
	out, x, y := begin(dst, n), begin(a, n), begin(b, n)
	s, t := archsimd.BroadcastFloat64x8(alpha), archsimd.BroadcastFloat64x8(beta)
	for i := 0; i < n; i += 8 {
		archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(x, 8*(i)))).MulAdd(s, archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(y, 8*(i)))).Mul(t)).StoreArray((*[8]float64)(unsafe.Add(out, 8*(i))))
	}
	archsimd.ClearAVXUpperBits()
}

func productAVX512(dst, w, x Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	for i := 0; i < n; i += 8 {
		a, b, c, d := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(wRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(wIm, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(xRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(xIm, 8*(i))))
		a.Mul(c).Sub(b.Mul(d)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(i))))
		a.MulAdd(d, b.Mul(c)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(i))))
	}
	archsimd.ClearAVXUpperBits()
}

func productSumAVX512(dst, w, x, y Complex) {
	n := len(dst.Re)
	outRe, outIm := dst.begin(n)
	wRe, wIm := w.begin(n)
	xRe, xIm := x.begin(n)
	yRe, yIm := y.begin(n)
	for i := 0; i < n; i += 8 {
		a, b, c, d := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(wRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(wIm, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(xRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(xIm, 8*(i))))
		a.MulAdd(c, archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(yRe, 8*(i))))).Sub(b.Mul(d)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(i))))
		a.MulAdd(d, b.MulAdd(c, archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(yIm, 8*(i)))))).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(i))))
	}
	archsimd.ClearAVXUpperBits()
}

func mixRowsAVX512(dst, src Complex, rows []mixing, top, width int) {
	outRe, outIm := dst.begin(len(rows) * width)
	inRe, inIm := src.begin((top + 1) * width)
	i, j := 0, top*width
	for _, m := range rows[:min(len(rows), top+1)] {
		ar, ai, br, bi := archsimd.BroadcastFloat64x8(real(m.a)), archsimd.BroadcastFloat64x8(imag(m.a)), archsimd.BroadcastFloat64x8(real(m.b)), archsimd.BroadcastFloat64x8(imag(m.b))
		for q := 0; q < width; q += 8 {
			xr, xi, yr, yi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+q)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+q)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(j+q)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(j+q))))
			xr.MulAdd(ar, yr.MulAdd(br, yi.Mul(bi))).Sub(xi.Mul(ai)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(i+q))))
			xr.MulAdd(ai, xi.MulAdd(ar, yr.Mul(bi))).Sub(yi.Mul(br)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(i+q))))
		}
		i, j = i+width, j-width
	}
	archsimd.ClearAVXUpperBits()
}

func radix2AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	run := p.run
	for q, last := 0, max(run-8, 0); q < run; q += 8 {
		i := min(q, last)
		ar, ai, br, bi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+run)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+run))))
		ar.Add(br).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(i))))
		ai.Add(bi).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(i))))
		ar.Sub(br).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(i+run))))
		ai.Sub(bi).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(i+run))))
	}
	archsimd.ClearAVXUpperBits()
}

func radix3AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	const sin60 = 0.86602540378443864676
	run, far := p.run, p.run*p.groups
	half, up, down := archsimd.BroadcastFloat64x8(-0.5), archsimd.BroadcastFloat64x8(sin60), archsimd.BroadcastFloat64x8(-sin60)
	for g := range p.groups {
		w := p.twiddles[2*g : 2*g+2 : 2*g+2]
		cos1, sin1 := archsimd.BroadcastFloat64x8(real(w[0])), archsimd.BroadcastFloat64x8(imag(w[0]))
		cos2, sin2 := archsimd.BroadcastFloat64x8(real(w[1])), archsimd.BroadcastFloat64x8(imag(w[1]))
		for q, last := 0, max(run-8, 0); q < run; q += 8 {
			i := min(q, last) + g*run
			o := i + 2*g*run
			ar, ai := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i))))
			br, bi, cr, ci := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+2*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+2*far))))
			sr, si, dr, di := br.Add(cr), bi.Add(ci), br.Sub(cr), bi.Sub(ci)
			ar.Add(sr).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
			ai.Add(si).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			ar, ai = sr.MulAdd(half, ar), si.MulAdd(half, ai)
			br, bi, cr, ci = di.MulAdd(up, ar), dr.MulAdd(down, ai), di.MulAdd(down, ar), dr.MulAdd(up, ai)
			br.Mul(cos1).Sub(bi.Mul(sin1)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+run))))
			br.MulAdd(sin1, bi.Mul(cos1)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+run))))
			cr.Mul(cos2).Sub(ci.Mul(sin2)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+2*run))))
			cr.MulAdd(sin2, ci.Mul(cos2)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+2*run))))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radix4AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	for g := range p.groups {
		w := p.twiddles[3*g : 3*g+3 : 3*g+3]
		cos1, sin1 := archsimd.BroadcastFloat64x8(real(w[0])), archsimd.BroadcastFloat64x8(imag(w[0]))
		cos2, sin2 := archsimd.BroadcastFloat64x8(real(w[1])), archsimd.BroadcastFloat64x8(imag(w[1]))
		cos3, sin3 := archsimd.BroadcastFloat64x8(real(w[2])), archsimd.BroadcastFloat64x8(imag(w[2]))
		for q, last := 0, max(run-8, 0); q < run; q += 8 {
			i := min(q, last) + g*run
			o := i + 3*g*run
			ar, ai, cr, ci := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+2*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+2*far))))
			ar, ai, cr, ci = ar.Add(cr), ai.Add(ci), ar.Sub(cr), ai.Sub(ci)
			br, bi, dr, di := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+3*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+3*far))))
			br, bi, dr, di = br.Add(dr), bi.Add(di), br.Sub(dr), bi.Sub(di)
			ar.Add(br).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
			ai.Add(bi).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			ar, ai = ar.Sub(br), ai.Sub(bi)
			br, bi, dr, di = cr.Add(di), ci.Sub(dr), cr.Sub(di), ci.Add(dr)
			br.Mul(cos1).Sub(bi.Mul(sin1)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+run))))
			br.MulAdd(sin1, bi.Mul(cos1)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+run))))
			ar.Mul(cos2).Sub(ai.Mul(sin2)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+2*run))))
			ar.MulAdd(sin2, ai.Mul(cos2)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+2*run))))
			dr.Mul(cos3).Sub(di.Mul(sin3)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+3*run))))
			dr.MulAdd(sin3, di.Mul(cos3)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+3*run))))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radix5AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	cos72, sin72 := archsimd.BroadcastFloat64x8(0.30901699437494742410), archsimd.BroadcastFloat64x8(0.95105651629515357212)
	cos144, sin144 := archsimd.BroadcastFloat64x8(-0.80901699437494742410), archsimd.BroadcastFloat64x8(0.58778525229247312917)
	for g := range p.groups {
		w := p.twiddles[4*g : 4*g+4 : 4*g+4]
		cos1, sin1 := archsimd.BroadcastFloat64x8(real(w[0])), archsimd.BroadcastFloat64x8(imag(w[0]))
		cos2, sin2 := archsimd.BroadcastFloat64x8(real(w[1])), archsimd.BroadcastFloat64x8(imag(w[1]))
		cos3, sin3 := archsimd.BroadcastFloat64x8(real(w[2])), archsimd.BroadcastFloat64x8(imag(w[2]))
		cos4, sin4 := archsimd.BroadcastFloat64x8(real(w[3])), archsimd.BroadcastFloat64x8(imag(w[3]))
		for q, last := 0, max(run-8, 0); q < run; q += 8 {
			i := min(q, last) + g*run
			o := i + 4*g*run
			zr, zi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i))))
			ar, ai, br, bi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+4*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+4*far))))
			ar, ai, br, bi = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
			cr, ci, dr, di := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+2*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+2*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+3*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+3*far))))
			cr, ci, dr, di = cr.Add(dr), ci.Add(di), cr.Sub(dr), ci.Sub(di)
			zr.Add(ar).Add(cr).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
			zi.Add(ai).Add(ci).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			ar, cr = ar.MulAdd(cos72, cr.MulAdd(cos144, zr)), ar.MulAdd(cos144, cr.MulAdd(cos72, zr))
			ai, ci = ai.MulAdd(cos72, ci.MulAdd(cos144, zi)), ai.MulAdd(cos144, ci.MulAdd(cos72, zi))
			br, dr = br.MulAdd(sin72, dr.Mul(sin144)), br.Mul(sin144).Sub(dr.Mul(sin72))
			bi, di = bi.MulAdd(sin72, di.Mul(sin144)), bi.Mul(sin144).Sub(di.Mul(sin72))
			ar, ai, br, bi = ar.Add(bi), ai.Sub(br), ar.Sub(bi), ai.Add(br)
			cr, ci, dr, di = cr.Add(di), ci.Sub(dr), cr.Sub(di), ci.Add(dr)
			ar.Mul(cos1).Sub(ai.Mul(sin1)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+run))))
			ar.MulAdd(sin1, ai.Mul(cos1)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+run))))
			cr.Mul(cos2).Sub(ci.Mul(sin2)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+2*run))))
			cr.MulAdd(sin2, ci.Mul(cos2)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+2*run))))
			dr.Mul(cos3).Sub(di.Mul(sin3)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+3*run))))
			dr.MulAdd(sin3, di.Mul(cos3)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+3*run))))
			br.Mul(cos4).Sub(bi.Mul(sin4)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+4*run))))
			br.MulAdd(sin4, bi.Mul(cos4)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+4*run))))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radix8AVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	run, far := p.run, p.run*p.groups
	cos45 := archsimd.BroadcastFloat64x8(0.70710678118654752440)
	for g := range p.groups {
		w := p.twiddles[7*g : 7*g+7 : 7*g+7]
		cos1, sin1 := archsimd.BroadcastFloat64x8(real(w[0])), archsimd.BroadcastFloat64x8(imag(w[0]))
		cos2, sin2 := archsimd.BroadcastFloat64x8(real(w[1])), archsimd.BroadcastFloat64x8(imag(w[1]))
		cos3, sin3 := archsimd.BroadcastFloat64x8(real(w[2])), archsimd.BroadcastFloat64x8(imag(w[2]))
		cos4, sin4 := archsimd.BroadcastFloat64x8(real(w[3])), archsimd.BroadcastFloat64x8(imag(w[3]))
		cos5, sin5 := archsimd.BroadcastFloat64x8(real(w[4])), archsimd.BroadcastFloat64x8(imag(w[4]))
		cos6, sin6 := archsimd.BroadcastFloat64x8(real(w[5])), archsimd.BroadcastFloat64x8(imag(w[5]))
		cos7, sin7 := archsimd.BroadcastFloat64x8(real(w[6])), archsimd.BroadcastFloat64x8(imag(w[6]))
		for q, last := 0, max(run-8, 0); q < run; q += 8 {
			i := min(q, last) + g*run
			o := i + 7*g*run
			ar, ai, br, bi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+4*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+4*far))))
			ar, ai, br, bi = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
			cr, ci, dr, di := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+2*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+2*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+6*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+6*far))))
			cr, ci, dr, di = cr.Add(dr), ci.Add(di), cr.Sub(dr), ci.Sub(di)
			ar, ai, cr, ci = ar.Add(cr), ai.Add(ci), ar.Sub(cr), ai.Sub(ci)
			br, bi, dr, di = br.Add(di), bi.Sub(dr), br.Sub(di), bi.Add(dr)
			sr, si, tr, ti := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+5*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+5*far))))
			sr, si, tr, ti = sr.Add(tr), si.Add(ti), sr.Sub(tr), si.Sub(ti)
			ur, ui, vr, vi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+3*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+3*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i+7*far)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i+7*far))))
			ur, ui, vr, vi = ur.Add(vr), ui.Add(vi), ur.Sub(vr), ui.Sub(vi)
			sr, si, ur, ui = sr.Add(ur), si.Add(ui), sr.Sub(ur), si.Sub(ui)
			tr, ti, vr, vi = tr.Add(vi), ti.Sub(vr), tr.Sub(vi), ti.Add(vr)
			tr, ti, vr, vi = tr.Add(ti).Mul(cos45), ti.Sub(tr).Mul(cos45), vr.Add(vi).Mul(cos45), vi.Sub(vr).Mul(cos45)
			ar, ai, sr, si = ar.Add(sr), ai.Add(si), ar.Sub(sr), ai.Sub(si)
			br, bi, tr, ti = br.Add(tr), bi.Add(ti), br.Sub(tr), bi.Sub(ti)
			cr, ci, ur, ui = cr.Add(ui), ci.Sub(ur), cr.Sub(ui), ci.Add(ur)
			dr, di, vr, vi = dr.Add(vi), di.Sub(vr), dr.Sub(vi), di.Add(vr)
			ar.StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
			ai.StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			br.Mul(cos1).Sub(bi.Mul(sin1)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+run))))
			br.MulAdd(sin1, bi.Mul(cos1)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+run))))
			cr.Mul(cos2).Sub(ci.Mul(sin2)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+2*run))))
			cr.MulAdd(sin2, ci.Mul(cos2)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+2*run))))
			dr.Mul(cos3).Sub(di.Mul(sin3)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+3*run))))
			dr.MulAdd(sin3, di.Mul(cos3)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+3*run))))
			sr.Mul(cos4).Sub(si.Mul(sin4)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+4*run))))
			sr.MulAdd(sin4, si.Mul(cos4)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+4*run))))
			tr.Mul(cos5).Sub(ti.Mul(sin5)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+5*run))))
			tr.MulAdd(sin5, ti.Mul(cos5)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+5*run))))
			ur.Mul(cos6).Sub(ui.Mul(sin6)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+6*run))))
			ur.MulAdd(sin6, ui.Mul(cos6)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+6*run))))
			vr.Mul(cos7).Sub(vi.Mul(sin7)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o+7*run))))
			vr.MulAdd(sin7, vi.Mul(cos7)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o+7*run))))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func radixOddAVX512(p *pass, outRe, outIm, inRe, inIm cursor) {
	radix, half, run, far := p.radix, p.radix/2, p.run, p.run*p.groups
	var pairs [maxRadix / 2]struct{ sumRe, sumIm, gapRe, gapIm archsimd.Float64x8 }
	var upper [maxRadix / 2]struct{ re, im archsimd.Float64x8 }
	for g := range p.groups {
		w := p.twiddles[(radix-1)*g:][:radix-1]
		for q, last := 0, max(run-8, 0); q < run; q += 8 {
			i := min(q, last) + g*run
			o := i + (radix-1)*g*run
			firstRe, firstIm := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(i)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(i))))
			re, im := firstRe, firstIm
			for j := range half {
				a, b, pair := i+(j+1)*far, i+(radix-1-j)*far, &pairs[j]
				ar, ai, br, bi := archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(a)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(a)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inRe, 8*(b)))), archsimd.LoadFloat64x8Array((*[8]float64)(unsafe.Add(inIm, 8*(b))))
				pair.sumRe, pair.sumIm, pair.gapRe, pair.gapIm = ar.Add(br), ai.Add(bi), ar.Sub(br), ai.Sub(bi)
				re, im = re.Add(pair.sumRe), im.Add(pair.sumIm)
			}
			re.StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
			im.StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			for k := range half {
				var oddRe, oddIm archsimd.Float64x8
				re, im = firstRe, firstIm
				roots := p.roots[k*half:][:half]
				for j := range roots {
					cos, sin, pair := archsimd.BroadcastFloat64x8(real(roots[j])), archsimd.BroadcastFloat64x8(imag(roots[j])), &pairs[j]
					re, im = pair.sumRe.MulAdd(cos, re), pair.sumIm.MulAdd(cos, im)
					oddRe, oddIm = pair.gapRe.MulAdd(sin, oddRe), pair.gapIm.MulAdd(sin, oddIm)
				}
				upper[half-1-k].re, upper[half-1-k].im = re.Add(oddIm), im.Sub(oddRe)
				re, im, o = re.Sub(oddIm), im.Add(oddRe), o+run
				cos, sin := archsimd.BroadcastFloat64x8(real(w[k])), archsimd.BroadcastFloat64x8(imag(w[k]))
				re.Mul(cos).Sub(im.Mul(sin)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
				re.MulAdd(sin, im.Mul(cos)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			}
			for k := range half {
				re, im, o = upper[k].re, upper[k].im, o+run
				cos, sin := archsimd.BroadcastFloat64x8(real(w[half+k])), archsimd.BroadcastFloat64x8(imag(w[half+k]))
				re.Mul(cos).Sub(im.Mul(sin)).StoreArray((*[8]float64)(unsafe.Add(outRe, 8*(o))))
				re.MulAdd(sin, im.Mul(cos)).StoreArray((*[8]float64)(unsafe.Add(outIm, 8*(o))))
			}
		}
	}
	archsimd.ClearAVXUpperBits()
}
