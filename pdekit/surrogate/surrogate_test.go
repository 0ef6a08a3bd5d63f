package surrogate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers"
	"github.com/gomlx/gomlx/ml/model"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/spectral"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func trace(t *testing.T, m surrogate.Model, points ...int) *surrogate.Layout {
	t.Helper()
	layout, err := surrogate.Trace(graphtest.Backend(t), m, 1, points...)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func size(points []int) int { return shapes.Make(dtypes.Float32, points...).Size() }

// predicting returns the model's prediction for the states u, as a function of its weights.
func predicting(l *surrogate.Layout, u []float64, points ...int) graphtest.Func {
	return func(w *graph.Node) *graph.Node {
		return l.Predict(l.Split(graph.Reshape(w, 1, l.Size)), spectral.Constant(w, u, append([]int{1, len(u) / size(points), 1}, points...)...))
	}
}

// unfolded is the FNO as the paper writes it.
var unfolded = surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
	h := surrogate.Pointwise(w.In("lift"), u, 5)
	for i := range 3 {
		h = surrogate.Block(w.In("block%d", i), h, 16)
	}
	return graph.Add(u, surrogate.Readout(w.In("readout"), surrogate.GELU(surrogate.Pointwise(w.In("hidden"), h, 5)), 1))
})

func initial(t *testing.T, l *surrogate.Layout, seed uint64) []float64 {
	t.Helper()
	values, err := l.Initial(seed)
	if err != nil {
		t.Fatal(err)
	}
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

func TestInitialWeights(t *testing.T) {
	l := trace(t, surrogate.FNO{}, 64)
	weights := initial(t, l, 1)
	for name, want := range map[string]float64{"/block1/spectral/real": 1.0 / 1024, "/hidden/matrix": 1 / math.Sqrt(32), "/hidden/bias": 0, "/readout/matrix": 0} {
		p := l.Params[slices.IndexFunc(l.Params, func(p surrogate.Param) bool { return p.Name == name })]
		if got := stat.StdDev(weights[p.Offset:][:p.Size], nil); math.Abs(got-want) > 0.1*want {
			t.Errorf("%s has deviation %g, want %g", name, got, want)
		}
	}
	if !slices.Equal(weights, initial(t, l, 1)) || slices.Equal(weights, initial(t, l, 2)) {
		t.Error("the weights must depend on the seed, and on nothing else")
	}
	u := graphtest.Normal(64, 1, 1)
	graphtest.Near(t, "an untrained FNO", graphtest.Eval(t, weights, predicting(l, u, 64)), u, 1e-7)
}

func TestWhatModesMeans(t *testing.T) {
	layer := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node { return surrogate.Spectral(w, u, 1, 16) })
	apply := func(k float64, n int) []float64 {
		l, u := trace(t, layer, n), field.Circle(n).Sample(func(x float64) float64 { return math.Cos(k * x) })
		return graphtest.Eval(t, initial(t, l, 1), predicting(l, u.Values, n))
	}
	if kept, dropped := floats.Norm(apply(15, 64), 2), floats.Norm(apply(16, 64), 2); kept < 0.1 || dropped > 1e-5 {
		t.Errorf("wavenumbers 15 and 16 come out as %g and %g", kept, dropped)
	}
	var shared []float64
	for pair := range slices.Chunk(apply(3, 64), 2) {
		shared = append(shared, pair[0])
	}
	graphtest.Near(t, "a finer grid", shared, apply(3, 32), 1e-6)
	if notes := trace(t, surrogate.FNO{}, 12).Notes; len(notes) != 1 || !strings.Contains(notes[0], "has 7 Fourier modes") {
		t.Errorf("got notes %q", notes)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	for want, m := range map[string]surrogate.Model{
		"spectral.Filter": surrogate.Func(func(_ surrogate.Weights, u *graph.Node) *graph.Node { return graph.RealFFT(u) }),
		"no model":        nil,
		"at least 1":      surrogate.FNO{Width: -3},
		"depth":           surrogate.FNO{Depth: -1},
		"narrower":        surrogate.FNO{Width: 1 << 20},
		"no parameters":   surrogate.Func(func(_ surrogate.Weights, u *graph.Node) *graph.Node { return u }),
		"as many channels": surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
			return surrogate.Pointwise(w, u, 4)
		}),
		"its own name": surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
			return surrogate.Pointwise(w, surrogate.Pointwise(w, u, 1), 1)
		}),
		"state of its own": surrogate.Plain(func(scope *model.Scope, u *graph.Node) *graph.Node {
			return layers.DropoutStatic(scope, layers.NewDense(scope, u, 1).Done(), 0.5)
		}),
	} {
		if _, err := surrogate.Trace(graphtest.Backend(t), m, 1, 16); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleFunc() {
	small := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		h := surrogate.Block(w.In("block"), surrogate.Pointwise(w.In("lift"), u, 4), 8)
		return graph.Add(u, surrogate.Readout(w.In("readout"), h, 1))
	})
	b, _ := backend.Open("go")
	layout, _ := surrogate.Trace(b, small, 1, 64)
	fmt.Println(layout.Size, "weights")
	// Output: 289 weights
}
