package surrogate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/spectral"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// supported returns one member's prediction for the states u, given sets of pairs, as a function of its weights.
func supported(l *surrogate.Layout, u, pairs []float64, sets int, points ...int) graphtest.Func {
	return func(w *graph.Node) *graph.Node {
		states := func(values []float64, channels int) *graph.Node {
			return spectral.Constant(w, values, append([]int{1, len(values) / channels / size(points), channels}, points...)...)
		}
		return l.PredictGiven(l.Split(graph.Reshape(w, 1, l.Size)), states(u, 1), surrogate.Given{Support: surrogate.Support{Pairs: states(pairs, 2), Sets: sets}})
	}
}

func TestWhatASupportSetMeans(t *testing.T) {
	for _, m := range []surrogate.Model{surrogate.FiLM{Width: 5, Modes: 3, Depth: 2}, surrogate.Transformer{Width: 5, Modes: 3, Depth: 2, Heads: 2}} {
		for _, points := range [][]int{{11}, {6, 5}} {
			t.Run(fmt.Sprintf("%T on %v", m, points), func(t *testing.T) {
				l, n := trace(t, m, points...), size(points)
				weights, u, other := graphtest.Normal(l.Size, 0.4, 1), graphtest.Normal(2*n, 1, 2), graphtest.Normal(2*n, 1, 3)
				pairs, others := graphtest.Normal(3*2*n, 1, 4), graphtest.Normal(3*2*n, 1, 5)
				given := func(u, pairs []float64, sets int) []float64 {
					return graphtest.Eval(t, weights, supported(l, u, pairs, sets, points...))
				}
				want := given(u, pairs, 1)
				if d := floats.Distance(given(u, others, 1), want, 2); d < 1e-3*floats.Norm(want, 2) {
					t.Errorf("another support set moves the prediction by only %g", d)
				}
				graphtest.Near(t, "another order", given(u, slices.Concat(pairs[2*n:], pairs[:2*n]), 1), want, 1e-5)
				graphtest.Near(t, "each pair many times", given(u, slices.Repeat(pairs, surrogate.MaxSupport/3), 1), want, 2e-5)
				var shifted []float64
				for line := range slices.Chunk(pairs, points[len(points)-1]) {
					shifted = slices.Concat(shifted, line[2:], line[:2])
				}
				graphtest.Near(t, "shifted pairs", given(u, shifted, 1), want, 1e-5)
				graphtest.Near(t, "two sets", given(slices.Concat(u, other), slices.Concat(pairs, others), 2), slices.Concat(want, given(other, others, 1)), 1e-5)
				graphtest.Near(t, "an untrained model", graphtest.Eval(t, initial(t, l, 1), supported(l, u, pairs[:2*n], 1, points...)), u, 1e-7)

				var cuts []int
				for _, p := range l.Params {
					cuts = append(cuts, p.Offset)
				}
				both := supported(l, slices.Concat(u, other), slices.Concat(pairs, others), 2, points...)
				graphtest.CheckGradient(t, weights, func(w *graph.Node) *graph.Node { return graph.Square(both(w)) }, cuts...)
			})
		}
	}
}

// Scores in the hundreds would overflow a softmax that did not take off their largest.
func TestAttentionIsItsFormula(t *testing.T) {
	const width, heads, d, from, pairs, points = 5, 2, 3, 4, 3, 7
	for _, scale := range []float64{1, 300} {
		h, tokens := graphtest.Normal(width*points, scale, 1), graphtest.Normal(from*pairs, 1, 2)
		l, err := surrogate.Trace(graphtest.Backend(t), surrogate.Func(func(w surrogate.Weights, h *graph.Node) *graph.Node {
			return surrogate.Attention(w, h, spectral.Constant(h, tokens, 1, 1, from, pairs), heads)
		}), width, points)
		if err != nil {
			t.Fatal(err)
		}
		weights, param := graphtest.Normal(l.Size, 1, 3), map[string][]float64{"none": make([]float64, heads*d)}
		for _, p := range l.Params {
			param[p.Name] = weights[p.Offset:][:p.Size]
		}
		// mapped applies an affine map to one column of a matrix that has so many.
		mapped := func(matrix, bias string, in []float64, column, columns int) []float64 {
			out := slices.Clone(param[bias])
			for i := range len(in) / columns {
				floats.AddScaled(out, in[i*columns+column], param[matrix][i*len(out):][:len(out)])
			}
			return out
		}
		want := make([]float64, len(h))
		for x := range points {
			query, mixed := mapped("/queries/matrix", "/queries/bias", h, x, points), make([]float64, heads*d)
			for at := 0; at < heads*d; at += d {
				scores := make([]float64, pairs)
				for i := range scores {
					scores[i] = floats.Dot(query[at:][:d], mapped("/keys", "none", tokens, i, pairs)[at:][:d]) / math.Sqrt(d)
				}
				for i, score := range scores {
					floats.AddScaled(mixed[at:][:d], math.Exp(score-floats.LogSumExp(scores)), mapped("/values", "none", tokens, i, pairs)[at:][:d])
				}
			}
			for c, v := range mapped("/out/matrix", "/out/bias", mixed, 0, 1) {
				want[c*points+x] = v
			}
		}
		graphtest.Near(t, fmt.Sprint("attention at scale ", scale), graphtest.Eval(t, weights, func(w *graph.Node) *graph.Node {
			return l.Predict(l.Split(graph.Reshape(w, 1, l.Size)), spectral.Constant(w, h, 1, 1, width, points))
		}), want, 1e-4)
	}
}

func TestNormalise(t *testing.T) {
	got := graphtest.Eval(t, []float64{10, 0, -70, 0}, func(h *graph.Node) *graph.Node { return surrogate.Normalise(graph.Reshape(h, 1, 1, 2, 2)) })
	graphtest.Near(t, "two channels at two points", got, []float64{0.2, 0, -1.4, 0}, 1e-6)
}

func TestAConditionedModelOfNoSizeIsAnError(t *testing.T) {
	for want, m := range map[string]surrogate.Model{
		"depth of at least 1": surrogate.FiLM{Depth: -1},
		"at least 1 head":     surrogate.Transformer{Heads: -2},
		"widths and modes":    surrogate.Transformer{Width: -1},
		"for 1 to 1024":       surrogate.FiLM{Pairs: 5000},
		"narrower":            surrogate.Transformer{Heads: 1 << 40},
	} {
		if _, err := surrogate.Trace(graphtest.Backend(t), m, 1, 16); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleEncode() {
	mine := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		tokens := surrogate.Encode(w.In("encoder"), w.Support(4), 8, 6)
		h := surrogate.Modulate(w.In("film"), surrogate.Spectral(w.In("filter"), w.Inputs(u), 8, 6), tokens)
		return graph.Add(u, surrogate.Readout(w.In("readout"), h, 1))
	})
	b, _ := backend.Open("go")
	layout, _ := surrogate.Trace(b, mine, 1, 64)
	fmt.Println(layout.Size, "weights, and support sets of", layout.Support)
	// Output: 537 weights, and support sets of 4
}
