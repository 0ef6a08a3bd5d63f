package solve_test

import (
	"fmt"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

// BenchmarkRun times 200 steps of Burgers for a batch, set-up included.
func BenchmarkRun(b *testing.B) {
	for _, size := range []struct{ grid, batch int }{
		{64, 64}, {1024, 16}, {64, 1}, {64, 7}, {64, 256}, {1024, 1},
		{75, 64}, {200, 64}, {255, 16}, {257, 16}, {513, 16}, {8192, 1}, {8192, 16},
	} {
		b.Run(fmt.Sprintf("grid=%d/batch=%d", size.grid, size.batch), func(b *testing.B) {
			eq, h := equation.Burgers.With("nu", 0.02), 0.064/float64(size.grid)
			starts := solve.RandomFields(field.Circle(size.grid), size.batch, 4, 1, 0)
			for b.Loop() {
				if _, err := solve.Run(b.Context(), eq, starts, []float64{0, 200 * h}, solve.Options{Step: h}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkPlane times 200 steps of Kuramoto–Sivashinsky for one field in two dimensions, set-up included.
func BenchmarkPlane(b *testing.B) {
	for _, n := range [][2]int{{16, 16}, {64, 64}, {75, 45}, {67, 67}, {256, 256}, {512, 512}} {
		b.Run(fmt.Sprintf("grid=%dx%d", n[0], n[1]), func(b *testing.B) {
			eq := equation.MustParse("u_t = -(u_x^2 + u_y^2)/2 - lap(u) - lap(lap(u))/10")
			starts := solve.RandomFields(field.Torus(n[0], n[1]), 1, 4, 1, 0)
			for b.Loop() {
				if _, err := solve.Run(b.Context(), eq, starts, []float64{0, 0.2}, solve.Options{Step: 1e-3}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
