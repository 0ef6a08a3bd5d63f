//go:build goexperiment.simd

package kernel

import (
	"runtime"
	"simd/archsimd"
	"unsafe"
)

// nativeSets does not leave the choice to package simd, which keeps to 128 bits on every CPU without VPCLMULQDQ.
func nativeSets() []*Set {
	var sets []*Set
	if archsimd.X86.AVX512() {
		sets = append(sets, &Set{"AVX-512", 16, pointwiseSet16(), avx512Tiles})
	}
	if archsimd.X86.AVX2() && archsimd.X86.FMA() {
		sets = append(sets, &Set{"AVX2", 8, pointwiseSet8(), avx2Tiles})
	}
	return sets
}

// Settle clears the upper halves of the vector registers. Until then, Intel's CPUs run scalar code slowly.
func Settle() {
	if archsimd.X86.AVX() {
		archsimd.ClearAVXUpperBits()
	}
}

// transposeBlocks sets dst[r·dstRow + c] = src[c·srcRow + r] in blocks of eight by eight, the last ones overlapping.
// It reports false, having done nothing, if the matrix is smaller than a block or the CPU too old.
func transposeBlocks(dst []float32, dstRow int, src []float32, srcRow, rows, columns int) bool {
	if rows < 8 || columns < 8 || !archsimd.X86.AVX2() {
		return false
	}
	for r := 0; r < rows; r += 8 {
		r = min(r, rows-8)
		for c := 0; c < columns; c += 8 {
			c = min(c, columns-8)
			transposeBlock(unsafe.Pointer(&dst[r*dstRow+c]), 4*dstRow, unsafe.Pointer(&src[c*srcRow+r]), 4*srcRow)
		}
	}
	return true
}

func transposeBlock(dst unsafe.Pointer, dstRow int, src unsafe.Pointer, srcRow int) {
	get := func(i int) archsimd.Float32x8 {
		return archsimd.LoadFloat32x8Array((*[8]float32)(unsafe.Add(src, i*srcRow)))
	}
	put := func(i int, a, b archsimd.Float32x8) {
		a.ConcatPermute128Scalars(0, 2, b).StoreArray((*[8]float32)(unsafe.Add(dst, i*dstRow)))
		a.ConcatPermute128Scalars(1, 3, b).StoreArray((*[8]float32)(unsafe.Add(dst, (i+4)*dstRow)))
	}
	low := func(a, b archsimd.Float32x8) archsimd.Float32x8 { return a.ConcatPermuteScalarsGrouped(0, 1, 4, 5, b) }
	high := func(a, b archsimd.Float32x8) archsimd.Float32x8 { return a.ConcatPermuteScalarsGrouped(2, 3, 6, 7, b) }
	even := func(a, b archsimd.Float32x8) archsimd.Float32x8 { return a.ConcatPermuteScalarsGrouped(0, 2, 4, 6, b) }
	odd := func(a, b archsimd.Float32x8) archsimd.Float32x8 { return a.ConcatPermuteScalarsGrouped(1, 3, 5, 7, b) }
	r0, r1, r2, r3, r4, r5, r6, r7 := get(0), get(1), get(2), get(3), get(4), get(5), get(6), get(7)
	l0, l1, l2, l3 := low(r0, r1), low(r2, r3), low(r4, r5), low(r6, r7)
	h0, h1, h2, h3 := high(r0, r1), high(r2, r3), high(r4, r5), high(r6, r7)
	put(0, even(l0, l1), even(l2, l3))
	put(1, odd(l0, l1), odd(l2, l3))
	put(2, even(h0, h1), even(h2, h3))
	put(3, odd(h0, h1), odd(h2, h3))
}

// FlushSubnormals makes this goroutine treat subnormal numbers as zero, as XLA does, until restore is called.
// The squares of small gradients are subnormal, and Intel's CPUs are slow on those.
func FlushSubnormals() (restore func()) {
	const flushResults, flushOperands = 1 << 15, 1 << 6
	runtime.LockOSThread()
	word := controlWord()
	setControlWord(word | flushResults | flushOperands)
	return func() {
		setControlWord(word)
		runtime.UnlockOSThread()
	}
}

// controlWord and setControlWord read and write the thread's MXCSR register.
func controlWord() uint32
func setControlWord(word uint32)
