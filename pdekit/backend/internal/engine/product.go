//go:build goexperiment.simd

package engine

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

// panel is how many values of v a pass over a matrix may read, so that they stay in the second cache for all its rows.
const panel = 1 << 15

// compute emits the step that computes s. Unless ordered, the result has whichever layout is quickest to write.
func (c *compiler) compute(s *sum, ordered bool) view {
	p := c.plan(s, ordered)
	outer := axesWhere(len(s.dims), func(axis int) bool {
		return s.dims[axis] > 1 && !slices.Contains(p.columns, axis) && !slices.Contains(p.rows, axis)
	})
	out := rowMajor(s.dims)
	if !ordered || !out.runs(p.columns) {
		out = staggered(s.dims, slices.Concat(outer, p.rows), p.columns)
	}
	m := &matrices{out: out, outer: outer, passes: make([]pass, 1), product: kernel.Product{Set: c.kernels, Rows: product(pick(s.dims, p.rows)), Columns: product(pick(s.dims, p.columns)), Stride: p.rowStride(out)}}
	var reads []*array
	for _, t := range p.terms {
		if !t.v.runs(p.columns) {
			t.v = c.copied(p.packed(t.v), t.v)
		}
		t.s = c.gathered(t, outer, len(s.dims))
		m.add(t, p.rowStride(t.s))
		reads = append(reads, t.s.array, t.v.array)
	}
	name := fmt.Sprint("product ", pick(s.dims, outer), m.product.Rows, "×", m.product.Columns)
	for _, t := range m.passes[0].terms {
		name += fmt.Sprintf(" +%d×%d", t.Runs, t.Steps)
	}
	m.divide(s.long)
	c.emit(&step{name: name, reads: reads, writes: []*array{out.array}, run: infallible(m.run)})
	return out
}

// gathered returns a term's s, or a copy if its adjacent values belong to different matrices, so that each matrix
// would use one value from every cache line that it reads. The copy has that axis outermost, and the other outer axes
// next, unless that would change the order of the sum and so its bits.
func (c *compiler) gathered(t term, outer []int, rank int) view {
	s, order := t.s, t.s.slowestFirst()
	if len(order) < 2 {
		return s
	}
	fastest := order[len(order)-1]
	if !slices.Contains(outer, fastest) || s.dims[fastest] < 8 {
		return s
	}
	rest := order[:len(order)-1]
	plain := staggered(s.dims, []int{fastest}, rest)
	others := slices.DeleteFunc(slices.Clone(rest), func(axis int) bool { return !slices.Contains(outer, axis) })
	own := slices.DeleteFunc(slices.Clone(rest), func(axis int) bool { return slices.Contains(outer, axis) })
	apart := staggered(s.dims, append([]int{fastest}, others...), own)
	alike := func(x, y loop) bool { return x.size == y.size && x.b == y.b }
	if slices.EqualFunc(term{apart, t.v}.loops(rank), term{plain, t.v}.loops(rank), alike) {
		return c.copied(apart, s)
	}
	return c.copied(plain, s)
}

// loops returns the axes that a term sums over: the kernel's steps, its runs, and any others.
func (t term) loops(rank int) []loop {
	loops := merge(t.s.dims[rank:], t.s.strides[rank:], t.v.strides[rank:])
	steps := take(&loops, func(l loop) int {
		if l.size >= 8 {
			return l.a - 1<<40
		}
		return -l.size
	})
	runs := take(&loops, func(l loop) int { return -l.size })
	return append([]loop{steps, runs}, loops...)
}

func (p plan) rowStride(v view) int {
	if len(p.rows) == 0 {
		return 0
	}
	return v.strides[p.rows[0]]
}

// matrices computes one matrix for each index of the outer axes.
type matrices struct {
	product kernel.Product
	out     view
	outer   []int
	passes  []pass
	// later is how each pass joins those before it.
	later kernel.Mode
}

// pass is the part of a sum that is added to every matrix before the next part is.
type pass struct {
	// terms are what the kernel reads, and sources the views that each comes from.
	terms   []kernel.Term
	sources []term
}

// add lays a term's summed axes onto the kernel's two loops. Any further axes make further terms.
func (m *matrices) add(t term, sRow int) {
	loops := t.loops(len(m.out.dims))
	steps, runs := loops[0], loops[1]
	each(loops[2:], t.s.offset, t.v.offset, func(s, v int) {
		t.s.offset, t.v.offset = s, v
		p := &m.passes[0]
		p.sources = append(p.sources, t)
		p.terms = append(p.terms, kernel.Term{
			SRow: 4 * sRow, Steps: steps.size, SStep: 4 * steps.a, VStep: 4 * steps.b,
			Runs: runs.size, SJump: 4 * (runs.a - steps.size*steps.a), VJump: 4 * (runs.b - steps.size*steps.b),
		})
	})
}

// divide puts all the terms into one pass, unless the sum is long, as a weight's gradient is.
// Then each pass has a few runs of one term, which stay in the cache for all the matrices.
func (m *matrices) divide(long bool) {
	whole := m.passes[0]
	if m.later = kernel.Add; !long && len(whole.terms) > 1 {
		if m.out.size > panel || whole.terms[0].Runs*whole.terms[0].Steps*m.product.Columns < panel/8 {
			return
		}
		m.later = kernel.Resume
	}
	m.passes = nil
	for i, t := range whole.terms {
		source, runs := whole.sources[i], max(1, panel/(t.Steps*m.product.Columns))
		for left := t.Runs; left > 0; left -= runs {
			t.Runs = min(runs, left)
			m.passes = append(m.passes, pass{[]kernel.Term{t}, []term{source}})
			source.s.offset += runs * (t.Steps*t.SStep + t.SJump) / 4
			source.v.offset += runs * (t.Steps*t.VStep + t.VJump) / 4
		}
	}
}

func (m *matrices) run() {
	mode := kernel.Replace
	for n, p := range m.passes {
		for i, t := range p.sources {
			p.terms[i].S, p.terms[i].SOffset = unsafe.Pointer(&t.s.data[0]), 4*t.s.offset
			p.terms[i].V, p.terms[i].VOffset = unsafe.Pointer(&t.v.data[0]), 4*t.v.offset
		}
		m.nest(&m.passes[n], mode, m.outer, 0)
		mode = m.later
	}
}

func (m *matrices) nest(p *pass, mode kernel.Mode, axes []int, at int) {
	if len(axes) == 0 {
		m.product.Run(m.out.data[at:], p.terms, mode)
		return
	}
	axis, size := axes[0], m.out.dims[axes[0]]
	advance := func(n int) {
		for i := range p.terms {
			p.terms[i].SOffset += 4 * n * p.sources[i].s.strides[axis]
			p.terms[i].VOffset += 4 * n * p.sources[i].v.strides[axis]
		}
	}
	for i := range size {
		m.nest(p, mode, axes[1:], at+i*m.out.strides[axis])
		advance(1)
	}
	advance(-size)
}
