package surrogate_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func TestFoldingTheLiftChangesNothing(t *testing.T) {
	for _, points := range [][]int{{64}, {33, 12}} {
		folded, plain, u := trace(t, surrogate.FNO{Width: 5, Modes: 16}, points...), trace(t, unfolded, points...), graphtest.Normal(3*size(points), 1, 1)
		weights := graphtest.Normal(plain.Size, 0.4, 2)
		graphtest.Near(t, "the FNO", graphtest.Eval(t, weights, predicting(folded, u, points...)), graphtest.Eval(t, weights, predicting(plain, u, points...)), 1e-5)
	}
}

func TestWhatModesMeansInThePlane(t *testing.T) {
	layer := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node { return surrogate.Spectral(w, u, 1, 4) })
	apply := func(kx, ky float64, grid field.Grid) field.Field {
		l, u := trace(t, layer, grid.Dims()...), grid.SampleXY(func(x, y float64) float64 { return math.Cos(kx*x + ky*y + 0.3) })
		return field.Field{Grid: grid, Values: graphtest.Eval(t, initial(t, l, 1), predicting(l, u.Values, grid.Dims()...))}
	}
	for k, kept := range map[[2]float64]bool{{3, 3}: true, {-3, 3}: true, {3, 0}: true, {4, 0}: false, {-4, 1}: false, {0, 4}: false} {
		if norm := floats.Norm(apply(k[0], k[1], field.Torus(12, 11)).Values, 2); (norm > 1e-5) != kept {
			t.Errorf("the wave %v comes out as %g", k, norm)
		}
	}
	// The coarse grid has fewer waves than the layer, and uses the same weights for those that it has.
	coarse := apply(-2, 1, field.Torus(5, 4))
	graphtest.Near(t, "a finer grid", apply(-2, 1, field.Torus(16, 21)).Resample(coarse.Grid).Values, coarse.Values, 1e-6)
	if notes := trace(t, surrogate.FNO{}, 32, 12).Notes; len(notes) != 1 || !strings.Contains(notes[0], "12 points has 7 Fourier modes") {
		t.Errorf("got notes %q", notes)
	}
}

func TestALearntFieldIsTheSameOnAnyGrid(t *testing.T) {
	layer := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node { return surrogate.Positioned(w, u, 2) })
	// The weights are the real parts and then the imaginary ones, of the waves 0 and 1, or of (0, 1, −1) by (0, 1).
	for _, grid := range []field.Grid{field.Circle(7), field.Circle(16), field.Torus(5, 8), field.Torus(12, 7)} {
		weights, want := []float64{3, 0, 0, 1}, func(x, _ float64) float64 { return 3 - 2*math.Sin(x) }
		if grid.Planar() {
			weights, want = []float64{3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, func(x, y float64) float64 { return 3 - 2*math.Sin(y-x) }
		}
		apply := predicting(trace(t, layer, grid.Dims()...), make([]float64, 2*grid.Points()), grid.Dims()...)
		graphtest.Near(t, "the field", graphtest.Eval(t, weights, apply), slices.Repeat(grid.SampleXY(want).Values, 2), 1e-6)
		graphtest.CheckGradient(t, weights, func(w *graph.Node) *graph.Node { return graph.Square(apply(w)) }, 0)
	}
}
