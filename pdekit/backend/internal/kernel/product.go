//go:build goexperiment.simd

package kernel

import "unsafe"

// Term is one matrix product in a sum of them: out[r, c] += Σ S[r, run, step] · V[run, step, c].
// S is read one value at a time, with any strides. V is read in vectors, so its columns are adjacent.
// Offsets and strides are in bytes.
type Term struct {
	S, V             unsafe.Pointer
	SOffset, VOffset int
	SRow             int
	Steps            int
	SStep, VStep     int
	Runs             int
	// SJump and VJump lead from one step past the end of a run to the start of the next.
	SJump, VJump int
}

// A tile sums count terms over a block of rows and one or two vectors of columns, and stores or adds the sums.
type tile func(terms *Term, count, row, column int, out unsafe.Pointer, outRow int, add bool)

type tiles struct {
	rows         int
	narrow, wide tile
}

// Product sets or adds to a matrix, whose rows are stride values apart, a sum of products.
type Product struct {
	*Set
	Rows, Columns, Stride int
	// edge holds a tile that reaches past the last column.
	edge *[8][Slack]float32
}

// Run writes the sum of the terms to out, or adds it.
func (p *Product) Run(out []float32, terms []Term, add bool) {
	for column := 0; column < p.Columns; column += 2 * p.Lanes {
		width, row := min(2*p.Lanes, p.Columns-column), 0
		for _, set := range p.tiles {
			run := set.wide
			if width <= p.Lanes {
				run = set.narrow
			}
			for ; row+set.rows <= p.Rows; row += set.rows {
				corner := out[row*p.Stride+column:]
				if width == p.Lanes || width == 2*p.Lanes {
					run(&terms[0], len(terms), row, 4*column, unsafe.Pointer(&corner[0]), 4*p.Stride, add)
					continue
				}
				if p.edge == nil {
					p.edge = new([8][Slack]float32)
				}
				for r := 0; add && r < set.rows; r++ {
					copy(p.edge[r][:width], corner[r*p.Stride:])
				}
				run(&terms[0], len(terms), row, 4*column, unsafe.Pointer(p.edge), 4*Slack, add)
				for r := range set.rows {
					copy(corner[r*p.Stride:], p.edge[r][:width])
				}
			}
		}
	}
}
