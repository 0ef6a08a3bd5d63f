//go:build goexperiment.simd

package kernel

import (
	"simd"
	"unsafe"
)

// portableTiles serve every CPU that has none in assembly.
func portableTiles(rows int) tiles {
	of := func(vectors int) tile {
		return func(terms *Term, count, row, column int, out unsafe.Pointer, outRow int, mode Mode) {
			portableTile(unsafe.Slice(terms, count), row, column, rows, vectors, out, outRow, mode)
		}
	}
	return tiles{rows, of(1), of(2)}
}

// portableTile always sums four rows by two vectors, repeating the first row if there is only one, and keeps what is asked for.
func portableTile(terms []Term, row, column, rows, vectors int, out unsafe.Pointer, outRow int, mode Mode) {
	var sums [4][2]simd.Float32s
	width := 4 * sums[0][0].Len()
	for i := 0; mode == Resume && i < rows*vectors; i++ {
		sums[i/vectors][i%vectors] = load(out, i/vectors*outRow+i%vectors*width)
	}
	a0, a1, b0, b1, c0, c1, d0, d1 := sums[0][0], sums[0][1], sums[1][0], sums[1][1], sums[2][0], sums[2][1], sums[3][0], sums[3][1]
	for i := range terms {
		t := &terms[i]
		s, v, down := t.SOffset+row*t.SRow, t.VOffset+column, t.SRow*(rows/4)
		for run := 0; run < t.Runs; run++ {
			for step := 0; step < t.Steps; step++ {
				v0, v1 := load(t.V, v), load(t.V, v+width)
				a, b, c, d := splat(t.S, s), splat(t.S, s+down), splat(t.S, s+2*down), splat(t.S, s+3*down)
				a0, a1, b0, b1 = a.MulAdd(v0, a0), a.MulAdd(v1, a1), b.MulAdd(v0, b0), b.MulAdd(v1, b1)
				c0, c1, d0, d1 = c.MulAdd(v0, c0), c.MulAdd(v1, c1), d.MulAdd(v0, d0), d.MulAdd(v1, d1)
				s, v = s+t.SStep, v+t.VStep
			}
			s, v = s+t.SJump, v+t.VJump
		}
	}
	sums = [4][2]simd.Float32s{{a0, a1}, {b0, b1}, {c0, c1}, {d0, d1}}
	for r := range rows {
		for c := range vectors {
			sum, at := sums[r][c], r*outRow+c*width
			if mode == Add {
				sum = sum.Add(load(out, at))
			}
			store(out, at, sum)
		}
	}
}

func splat(p unsafe.Pointer, at int) simd.Float32s {
	return simd.BroadcastFloat32s(*(*float32)(unsafe.Add(p, at)))
}
