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
// It takes many rows at a time, since each change from vector code to scalar code costs as much as several rows.
func RowSums(dst, src []float32, n int) {
	if n == 2 {
		for i := range dst {
			dst[i] = src[2*i] + src[2*i+1]
		}
		return
	}
	var lanes [64][Slack / 2]float32
	for first := 0; first < len(dst); first += len(lanes) {
		sums := dst[first:min(first+len(lanes), len(dst))]
		width := laneSums(lanes[:len(sums)], src[first*n:], n)
		Settle()
		for i := range sums {
			var a, b, c, d float32
			for at := 0; at < width; at += 4 {
				a, b, c, d = a+lanes[i][at], b+lanes[i][at+1], c+lanes[i][at+2], d+lanes[i][at+3]
			}
			sums[i] = (a + b) + (c + d)
		}
	}
}

// laneSums sums each n values of src into one vector, and returns the length of a vector.
func laneSums(lanes [][Slack / 2]float32, src []float32, n int) int {
	for i := range lanes {
		var sum simd.Float32s
		row, whole := src[i*n:][:n], n-n%sum.Len()
		for at := 0; at < whole; at += sum.Len() {
			sum = sum.Add(load(unsafe.Pointer(&row[0]), 4*at))
		}
		if whole < n {
			rest, _ := simd.LoadFloat32sPart(row[whole:])
			sum = sum.Add(rest)
		}
		sum.Store(lanes[i][:])
	}
	return simd.VectorBitSize() / 32
}
