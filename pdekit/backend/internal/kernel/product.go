//go:build goexperiment.simd

package kernel

import (
	"slices"
	"unsafe"
)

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

// Mode says what a product does with the values that its matrix already holds.
type Mode uint8

// Replace ignores them, and Add adds its sums to them. Resume starts its sums from them,
// so that a sum taken in parts has the bits of the whole.
const (
	Replace Mode = iota
	Add
	Resume
)

// A tile sums count terms over a block of rows and one or two vectors of columns.
type tile func(terms *Term, count, row, column int, out unsafe.Pointer, outRow int, mode Mode)

type tiles struct {
	rows         int
	narrow, wide tile
}

// Product writes a sum of products to a matrix, whose rows are stride values apart.
type Product struct {
	*Set
	Rows, Columns, Stride int
	// stack has the tiles that cover the rows.
	stack []tiles
	// edge holds a tile that reaches past the last column.
	edge *[8][Slack]float32
}

// Run writes the sum of the terms to out.
func (p *Product) Run(out []float32, terms []Term, mode Mode) {
	if p.stack == nil {
		p.stack, p.edge = p.cover(p.Rows), new([8][Slack]float32)
	}
	for column := 0; column < p.Columns; column += 2 * p.Lanes {
		width, row := min(2*p.Lanes, p.Columns-column), 0
		for i := range p.stack {
			set := &p.stack[i]
			run, corner := set.wide, out[row*p.Stride+column:]
			if width <= p.Lanes {
				run = set.narrow
			}
			if width == p.Lanes || width == 2*p.Lanes {
				run(&terms[0], len(terms), row, 4*column, unsafe.Pointer(&corner[0]), 4*p.Stride, mode)
			} else {
				for r := 0; mode != Replace && r < set.rows; r++ {
					copy(p.edge[r][:width], corner[r*p.Stride:])
				}
				run(&terms[0], len(terms), row, 4*column, unsafe.Pointer(p.edge), 4*Slack, mode)
				for r := range set.rows {
					copy(corner[r*p.Stride:], p.edge[r][:width])
				}
			}
			row += set.rows
		}
	}
}

// cover returns tiles for so many rows, of even heights, since a short one waits for its own multiply-adds.
func (s *Set) cover(rows int) (stack []tiles) {
	for rows > 0 {
		left := (rows + s.TileRows() - 1) / s.TileRows()
		next := s.tiles[slices.IndexFunc(s.tiles, func(t tiles) bool { return t.rows <= (rows+left-1)/left })]
		stack, rows = append(stack, next), rows-next.rows
	}
	return stack
}
