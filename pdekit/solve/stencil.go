package solve

import (
	"context"
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/progress"
)

// stencil is the rates at which a point takes on the values of its four neighbours: those before and after it in the
// array's rows, and those in its own row. None is negative.
type stencil struct{ above, below, left, right float64 }

// newStencil discretises an equation of advection and diffusion. A grid in one dimension is one row.
func newStencil(eq equation.Equation, grid field.Grid) (stencil, error) {
	factors, err := eq.Factors()
	if err != nil {
		return stencil{}, err
	}
	take := func(order field.Order) float64 {
		defer delete(factors, order)
		return factors[order]
	}
	cx, cy, nu := -take(field.Order{X: 1}), -take(field.Order{Y: 1}), take(field.Order{Laplacians: 1})
	nuX, nuY := nu+take(field.Order{X: 2}), nu+take(field.Order{Y: 2})
	if _, rest := eq.Remainder(); rest || len(factors) > 0 {
		return stencil{}, fmt.Errorf("the obstacle solver cannot solve %v: it takes only constant multiples of u_x, u_y, u_xx, u_yy and lap(u); other equations are solved only with no obstacles", eq)
	}
	if nuX < 0 || grid.Planar() && nuY < 0 {
		return stencil{}, fmt.Errorf("%v has a negative viscosity, for which no step is stable: check its sign", eq)
	}
	rates := func(c, nu float64, along field.Grid) (before, after float64) {
		h := along.Period / float64(along.N)
		return nu/(h*h) + max(c, 0)/h, nu/(h*h) + max(-c, 0)/h
	}
	var s stencil
	if grid.Planar() {
		s.above, s.below = rates(cx, nuX, grid)
		s.left, s.right = rates(cy, nuY, grid.Y.Grid())
	} else {
		s.left, s.right = rates(cx, nuX, grid)
	}
	return s, nil
}

// outflow is the rate at which a point loses its own value. A step is stable if it loses no more than all of it.
func (s stencil) outflow() float64 { return s.above + s.below + s.left + s.right }

// step writes into next the state a time dt after u. Both are in rows of n points.
func (s stencil) step(next, u []float64, n int, dt float64) {
	own, above, below, left, right := 1-dt*s.outflow(), dt*s.above, dt*s.below, dt*s.left, dt*s.right
	for at := 0; at < len(u); at += n {
		row, out := u[at:][:n], next[at:][:n]
		up, down := u[(at+len(u)-n)%len(u):][:n], u[(at+n)%len(u):][:n]
		before, here := row[n-1], row[0]
		for j, after := range row[1:] {
			out[j] = (above*up[j] + below*down[j]) + (left*before + right*after) + own*here
			before, here = here, after
		}
		out[n-1] = (above*up[n-1] + below*down[n-1]) + (left*before + right*row[0]) + own*here
	}
}

// march fills in the later snapshots of a single trajectory.
func (s stencil) march(ctx context.Context, out field.Trajectories, legs schedule, task *progress.Task) error {
	start, dims := out.At(0, 0), out.Grid.Dims()
	var holes []int
	for at, inside := range start.Mask {
		if inside == 1 {
			holes, start.Values[at] = append(holes, at), 0
		}
	}
	u, next := slices.Clone(start.Values), make([]float64, len(start.Values))
	for i, l := range legs {
		for left := int(l.steps); left > 0; left -= chore {
			if err := ctx.Err(); err != nil {
				return err
			}
			for range min(left, chore) {
				s.step(next, u, dims[len(dims)-1], l.step())
				for _, at := range holes {
					next[at] = 0
				}
				u, next = next, u
			}
			task.Add(int64(min(left, chore)))
		}
		copy(out.At(0, i+1).Values, u)
	}
	return nil
}
