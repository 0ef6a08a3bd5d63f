package surrogate_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers"
	"github.com/gomlx/gomlx/ml/model"
	"github.com/gomlx/gomlx/ml/model/initializer"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/spectral"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// never is the stride of a model that commutes with no shift.
const never = 1 << 30

// contracts lists every model, with the stride whose multiples are the shifts that it commutes with.
var contracts = []struct {
	name   string
	model  surrogate.Model
	stride int
}{
	{"FNO", surrogate.FNO{Width: 5}, 1},
	{"shallow FNO", surrogate.FNO{Width: 2, Modes: 2, Depth: 1}, 1},
	{"positioned FNO", surrogate.FNO{Width: 3, Modes: 3, Depth: 2, Positioned: true}, never},
	{"CNN", surrogate.CNN{Width: 3, Depth: 2}, 1},
	{"U-Net", surrogate.UNet{Width: 2}, 4},
	{"positioned U-Net", surrogate.UNetLike(surrogate.FNO{Width: 5, Modes: 3, Positioned: true}), never},
	{"FiLM", surrogate.FiLM{Width: 3, Modes: 3, Depth: 2, Pairs: 3}, 1},
	{"Transformer", surrogate.Transformer{Width: 4, Modes: 3, Depth: 2, Heads: 2, Pairs: 3}, 1},
	{"Func", surrogate.Func(gated), 1},
	{"Plain", surrogate.Plain(dense), 1},
}

func gated(w surrogate.Weights, u *graph.Node) *graph.Node {
	h := surrogate.Convolution(w.In("lift"), w.Inputs(u), 3, 3)
	h = graph.Mul(h, graph.Tanh(surrogate.Spectral(w.In("gate"), surrogate.Block(w.In("block"), h, 16), 3, 4)))
	return graph.Add(u, surrogate.Readout(w.In("out"), h, 1))
}

func dense(scope *model.Scope, u *graph.Node) *graph.Node {
	h := graph.Tanh(layers.NewDense(scope.In("hidden"), u, 4).Done())
	return graph.Add(u, layers.NewDense(scope.In("out").WithInitializer(initializer.Zero), h, 1).Done())
}

// subject is a model on a grid, with or without a mask.
type subject struct {
	*surrogate.Layout
	model  surrogate.Model
	grid   field.Grid
	masked bool
}

// TestContract is what every model must do, on a circle and on a torus with a mask, and on an odd grid with the opposite if it takes one.
func TestContract(t *testing.T) {
	for _, c := range contracts {
		subjects := []subject{{grid: field.Circle(12)}, {grid: field.Torus(8, 12), masked: true}}
		if _, ok := c.model.(surrogate.UNet); !ok {
			subjects = append(subjects, subject{grid: field.Circle(33), masked: true}, subject{grid: field.Torus(9, 5)})
		}
		for _, s := range subjects {
			t.Run(fmt.Sprint(c.name, " on ", s.grid.Dims(), ", masked ", s.masked), func(t *testing.T) {
				trace := surrogate.Trace
				if s.masked {
					trace = surrogate.TraceMasked
				}
				s.Layout, s.model = must(trace(graphtest.Backend(t), c.model, 1, s.grid.Dims()...)), c.model
				s.startsByDoingNothing(t)
				s.hasRightGradients(t)
				s.commutesWithShiftsOf(t, c.stride)
				s.resumesAndReloads(t)
				// A plain model has neither a mask nor a member axis.
				if !s.Alone {
					s.readsItsMask(t)
					s.keepsMembersApart(t)
				}
			})
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// batch is one member's two states, their masks, and two support sets of three pairs.
type batch struct{ u, mask, pairs []float64 }

func (s subject) batch(seed uint64) batch {
	n := s.grid.Points()
	return batch{graphtest.Normal(2*n, 1, seed), obstacles(2*n, seed+10), graphtest.Normal(2*3*2*n, 1, seed+20)}
}

func obstacles(n int, seed uint64) []float64 {
	mask := make([]float64, n)
	for i, v := range graphtest.Normal(n, 1, seed) {
		if v > 0.5 {
			mask[i] = 1
		}
	}
	return mask
}

func (s subject) weights(seed uint64) []float64 { return graphtest.Normal(s.Size, 0.4, seed) }

// predicting returns the prediction for a batch of each member, as a function of the members' weights.
func (s subject) predicting(members ...batch) graphtest.Func {
	var all batch
	for _, b := range members {
		all = batch{slices.Concat(all.u, b.u), slices.Concat(all.mask, b.mask), slices.Concat(all.pairs, b.pairs)}
	}
	return func(w *graph.Node) *graph.Node {
		states := func(values []float64, count, channels int) *graph.Node {
			return spectral.Constant(w, values, append([]int{len(members), count, channels}, s.grid.Dims()...)...)
		}
		given := surrogate.Given{Support: surrogate.Support{Pairs: states(all.pairs, 6, 2), Sets: 2}}
		if s.masked {
			given.Mask = states(all.mask, 2, 1)
		}
		return s.PredictGiven(s.Split(graph.Reshape(w, len(members), s.Size)), states(all.u, 2, 1), given)
	}
}

func (s subject) predict(t *testing.T, b batch) []float64 {
	return graphtest.Eval(t, s.weights(2), s.predicting(b))
}

func differ(a, b []float64) bool { return floats.Distance(a, b, 2) > 1e-4*floats.Norm(b, 2) }

func (s subject) startsByDoingNothing(t *testing.T) {
	b := s.batch(1)
	graphtest.Near(t, "the untrained model", graphtest.Eval(t, initial(t, s.Layout, 1), s.predicting(b)), b.u, 1e-7)
}

func (s subject) hasRightGradients(t *testing.T) {
	var cuts []int
	for _, p := range s.Params {
		cuts = append(cuts, p.Offset)
	}
	check := graphtest.CheckGradient
	if s.Alone {
		check = graphtest.CheckGradientRoughly
	}
	check(t, s.weights(2), func(w *graph.Node) *graph.Node { return graph.Square(s.predicting(s.batch(1))(w)) }, cuts...)
}

// commutesWithShiftsOf shifts the states and their masks along each direction, and leaves the support alone.
func (s subject) commutesWithShiftsOf(t *testing.T, stride int) {
	b, dims := s.batch(1), s.grid.Dims()
	unshifted := s.predict(t, b)
	for axis := range dims {
		for _, by := range []int{1, 4} {
			shift := func(v []float64) (moved []float64) {
				for line := range slices.Chunk(v, size(dims[axis:])) {
					cut := by * size(dims[axis+1:])
					moved = slices.Concat(moved, line[cut:], line[:cut])
				}
				return moved
			}
			got, want := s.predict(t, batch{shift(b.u), shift(b.mask), b.pairs}), shift(unshifted)
			if what := fmt.Sprintf("a shift by %d along axis %d", by, axis); by%stride == 0 {
				graphtest.Near(t, what, got, want, 1e-5)
			} else if !differ(got, want) {
				t.Errorf("it commutes with %s, which its design does not", what)
			}
		}
	}
}

func (s subject) readsItsMask(t *testing.T) {
	b, other := s.batch(1), s.batch(2)
	if got := differ(s.predict(t, batch{b.u, other.mask, b.pairs}), s.predict(t, b)); got != s.masked || s.Masked != s.masked {
		t.Errorf("another mask changes the prediction: %v; the layout is masked: %v", got, s.Masked)
	}
}

// keepsMembersApart checks that each member of a stack has the prediction and the gradient that it has alone.
func (s subject) keepsMembersApart(t *testing.T) {
	both := func(weights []float64, members ...batch) []float64 {
		return graphtest.Eval(t, weights, func(w *graph.Node) *graph.Node {
			out := s.predicting(members...)(w)
			gradient := autodiff.Gradient(graph.ReduceAllMean(graph.Square(out)), w)[0]
			return graph.Concatenate([]*graph.Node{graph.Reshape(out, len(members), -1), graph.Reshape(graph.MulScalar(gradient, len(members)), len(members), -1)}, 1)
		})
	}
	a, b := s.batch(1), s.batch(2)
	graphtest.Near(t, "a stack of two", both(slices.Concat(s.weights(2), s.weights(3)), a, b), slices.Concat(both(s.weights(2), a), both(s.weights(3), b)), 1e-5)
}

func (s subject) resumesAndReloads(t *testing.T) {
	ctx, data := t.Context(), field.NewTrajectories(s.grid, []float64{0, 1, 2}, 4)
	copy(data.Values, graphtest.Normal(len(data.Values), 1, 1))
	if s.masked {
		data.Masks = obstacles(4*s.grid.Points(), 2)
	}
	jobs := must(fit.Jobs(ctx, graphtest.Backend(t), must(fit.NewData(data, objective.AsGiven)), s.model, nil, fit.Settings{Updates: fit.Window + 3, Batch: 2}))
	var kept []fit.Checkpoint
	whole := must(fit.Training{Keep: func(c []fit.Checkpoint) error { kept = c; return nil }}.Run(ctx, jobs))[0]
	if resumed := must(fit.Training{From: kept}.Run(ctx, jobs))[0]; len(kept) == 0 || !slices.Equal(resumed.Weights, whole.Weights) {
		t.Errorf("from %d checkpoints, training does not reach the same weights", len(kept))
	}

	path, trained := filepath.Join(t.TempDir(), "model"), fit.Trained{Job: jobs[0], Outcome: whole}
	if err := trained.Save(ctx, path); err != nil {
		t.Fatal(err)
	}
	step := func(m fit.Predictor) []float64 {
		if s.Support > 0 {
			m = must(m.Given(data))
		}
		return must(m.Step(ctx, data.Starts(), nil))[1].Values
	}
	if want := step(trained.Predictor()); !slices.Equal(step(must(fit.LoadInto(ctx, path, s.model))), want) || !differ(want, data.At(1, 0).Values) {
		t.Error("the saved model predicts something else, or training has changed nothing")
	}
}
