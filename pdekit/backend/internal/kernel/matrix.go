//go:build goexperiment.simd

package kernel

import (
	"simd"
	"unsafe"
)

// Copy sets dst[r·dstRow + c] = src[r·srcRow + c·srcColumn].
func Copy(dst []float32, dstRow int, src []float32, srcRow, srcColumn, rows, columns int) {
	if srcRow == 1 && srcColumn > 1 && transposeBlocks(dst, dstRow, src, srcColumn, rows, columns) {
		return
	}
	if columns < 4 && rows > columns {
		for c := range columns {
			for r := range rows {
				dst[r*dstRow+c] = src[r*srcRow+c*srcColumn]
			}
		}
		return
	}
	for r := range rows {
		to, from := dst[r*dstRow:][:columns], src[r*srcRow:]
		if srcColumn == 1 {
			copy(to, from)
			continue
		}
		for c := range to {
			to[c] = from[c*srcColumn]
		}
	}
}

// RowSums sets each value of dst to the sum of the next n values of src.
func RowSums(dst, src []float32, n int) {
	var lanes [Slack / 2]float32
	for i := range dst {
		var sum simd.Float32s
		row, whole := src[i*n:][:n], n-n%sum.Len()
		for at := 0; at < whole; at += sum.Len() {
			sum = sum.Add(load(unsafe.Pointer(&row[0]), 4*at))
		}
		if whole < n {
			rest, _ := simd.LoadFloat32sPart(row[whole:])
			sum = sum.Add(rest)
		}
		sum.Store(lanes[:])
		var a, b, c, d float32
		for at := 0; at < sum.Len(); at += 4 {
			a, b, c, d = a+lanes[at], b+lanes[at+1], c+lanes[at+2], d+lanes[at+3]
		}
		dst[i] = (a + b) + (c + d)
	}
}
