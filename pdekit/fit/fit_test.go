package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers"
	"github.com/gomlx/gomlx/ml/model"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/spectral"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
)

var (
	small    = surrogate.FNO{Width: 4, Modes: 5, Depth: 2}
	residual = objective.CrankNicolson(equation.Burgers)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// burgers has a viscosity of its own in each trajectory.
func burgers() field.Trajectories {
	r := datasets.Burgers.TransferRecipe()
	r.Grid, r.Train, r.Validation, r.Test, r.Snapshots = field.Circle(16), 4, 1, 1, 6
	return must(datasets.Generate(context.Background(), equation.Burgers, r)).Train
}

func prepared(t field.Trajectories) *Data { return must(NewData(t, objective.AsGiven)) }

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

// line is the model w₀·u + w₁.
var line = surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node { return surrogate.Pointwise(w, u, 1) })

// The reference is the textbook algorithm in float64, with the gradient of a straight line worked out by hand.
func TestAgainstTextbookAdam(t *testing.T) {
	data := burgers()
	s := Settings{Seed: 3, Updates: 40, Rate: 0.2, WeightDecay: 0.3, Epsilon: 1e-2, Clip: 0.3, Weight: 0.001}
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), line, objective.Rescaled, s))
	w, factor := widen(must(jobs[0].program.layout.Initial(s.Seed))), 1+0.001/(0.05*0.05)
	var m, v [2]float64
	clipped := 0
	for step := 1.0; step <= 40; step++ {
		var g [2]float64
		for i := range 20 {
			for x, u := range data.At(i/5, i%5).Values {
				e := 2 * factor * (w[0]*u + w[1] - data.At(i/5, i%5+1).Values[x]) / (20 * 16)
				g[0], g[1] = g[0]+e*u, g[1]+e
			}
		}
		shrink, rate := min(1, s.Clip/math.Hypot(g[0], g[1])), s.Rate*step/4
		if shrink < 1 {
			clipped++
		}
		if step >= 4 {
			rate = s.Rate * (0.05 + 0.95*(1+math.Cos(math.Pi*(step-4)/36))/2)
		}
		for i := range g {
			m[i], v[i] = 0.9*m[i]+0.1*shrink*g[i], 0.999*v[i]+0.001*shrink*g[i]*shrink*g[i]
			w[i] -= rate * (m[i]/(1-math.Pow(0.9, step))/(math.Sqrt(v[i]/(1-math.Pow(0.999, step)))+s.Epsilon) + s.WeightDecay*w[i])
		}
	}
	if clipped == 0 || clipped == 40 {
		t.Fatalf("%d of 40 updates were clipped, so one branch went untested", clipped)
	}
	graphtest.Near(t, "the weights", widen(must(Train(t.Context(), jobs, nil))[0].Weights), w, 1e-5)
}

// wholeLoss returns the loss on one drawn batch as a function of the weights.
func wholeLoss(job Job) graphtest.Func {
	p, feeds := job.program, []*feed{newFeed(job)}
	masks, rows := make([]float32, len(p.data.snapshots)), len(p.data.snapshots)/p.data.grid.N
	d := draws{rows: make([]int32, (1+2*p.steps)*p.batch), knobs: make([]float32, knobs)}
	feeds[0].mask(masks)
	d.fill(feeds, 0, 0, 0)
	return func(w *graph.Node) *graph.Node {
		table := func(values []float32) *graph.Node {
			return spectral.Constant(w, widen(values), rows, 1, len(values)/rows)
		}
		t := tables{masks: table(masks), snapshots: table(p.data.snapshots), coefs: []*graph.Node{table(p.data.coefs[0].relative)}}
		batch := draw{rows: graph.Reshape(graph.Const(w.Graph(), d.rows), -1, 1, p.batch, 1), knobs: spectral.Constant(w, widen(d.knobs), 1, knobs)}
		return p.loss(p.layout.Split(graph.Reshape(w, 1, -1)), t, batch)
	}
}

func TestTheGradientOfTheWholeLoss(t *testing.T) {
	for _, steps := range []int{1, 3} {
		job := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, residual, Settings{Steps: steps, Batch: 3, Density: 0.5, Weight: 0.01}))[0]
		var cuts []int
		for _, p := range job.program.layout.Params {
			cuts = append(cuts, p.Offset)
		}
		graphtest.CheckGradient(t, graphtest.Normal(job.program.layout.Size, 0.3, 1), wholeLoss(job), cuts...)
	}
}

// Snapshot k is filled with k, so the step u + 1 has no loss only if step k of a rollout meets snapshot k.
func TestStepsMeetTheirSnapshots(t *testing.T) {
	data := field.NewTrajectories(field.Circle(4), []float64{0, 1, 2, 3, 4, 5}, 2)
	data.Coefs = map[string][]float64{"unused": {1, 2}}
	for i := range data.Values {
		data.Values[i] = float64(i / 4 % 6)
	}
	for steps, samples := range map[int]int{1: 10, 3: 6, 5: 2} {
		job := must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), line, nil, Settings{Steps: steps}))[0]
		right, wrong := graphtest.Eval(t, []float64{1, 1}, wholeLoss(job))[0], graphtest.Eval(t, []float64{1, 2}, wholeLoss(job))[0]
		if want := float64((steps+1)*(2*steps+1)) / 6; job.Settings.Batch != samples || right != 0 || math.Abs(wrong-want) > 1e-5 {
			t.Errorf("%d steps: %d samples and losses %g and %g, want %d, 0 and %g", steps, job.Settings.Batch, right, wrong, samples, want)
		}
	}
}

func TestDraws(t *testing.T) {
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), line, nil, Settings{Density: 0.3}, Settings{Density: 0.3, Noise: 1}))
	one, other := newFeed(jobs[0]), newFeed(jobs[1])
	var passes [2][]int32
	for i := range 40 {
		other.noise.NormFloat64()
		if passes[i/20] = append(passes[i/20], one.sample()); other.sample() != passes[i/20][i%20] {
			t.Fatal("two arms with one seed differ in their order")
		}
	}
	if slices.Equal(passes[0], passes[1]) || len(slices.Compact(slices.Sorted(slices.Values(passes[1])))) != 20 {
		t.Errorf("each pass must hold every sample, in a new order: %v", passes)
	}
	masks, again := make([]float32, 24*16), make([]float32, 24*16)
	one.mask(masks)
	other.mask(again)
	if !slices.Equal(masks, again) || slices.Equal(masks[:16], masks[16:32]) {
		t.Error("masks must differ by snapshot and not by arm")
	}
	for row := range slices.Chunk(masks, 16) {
		if sorted := slices.Sorted(slices.Values(row)); sorted[10] != 0 || sorted[11] != 16.0/5 || sorted[15] != 16.0/5 {
			t.Fatalf("5 of 16 points must be observed: %v", row)
		}
	}
}

func TestAStackedMemberEqualsItsRunAlone(t *testing.T) {
	for _, c := range []struct {
		b                     backend.Backend
		updates               int
		unobserved, tolerance float64
	}{{graphtest.Backend(t), 10, 0.2, 1e-5}, {graphtest.Accelerator(t), 10, 0.2, 1e-5}, {graphtest.Accelerator(t), Window + 7, 0, 1e-3}} {
		settings := []Settings{
			{Seed: 1, Weight: 0.1, Clip: 1e-4, Epsilon: 1e-5}, {Seed: 2, Weight: 1, Rate: 3e-3}, {Seed: 3, Rate: 1e30}, {Seed: 1, WeightDecay: 0.5},
		}
		for i := range settings {
			settings[i].Updates, settings[i].Batch, settings[i].Steps, settings[i].Noise = c.updates, 6, 2, 0.01*float64(i+1)
			settings[i].Density = 1 - c.unobserved*float64(i+1)
		}
		data := prepared(burgers())
		stacked := must(Train(t.Context(), must(Jobs(t.Context(), c.b, data, small, residual, settings...)), nil))
		for i, job := range must(Jobs(t.Context(), graphtest.Backend(t), data, small, residual, settings...)) {
			alone := must(Train(t.Context(), []Job{job}, nil))[0]
			if alone.Diverged != (i == 2) || stacked[i].Diverged != (i == 2) {
				t.Fatalf("member %d: diverged %v alone and %v stacked", i, alone.Diverged, stacked[i].Diverged)
			}
			if i != 2 {
				graphtest.Near(t, fmt.Sprint("member ", i), widen(stacked[i].Weights), widen(alone.Weights), c.tolerance)
				graphtest.Near(t, fmt.Sprint("the losses of member ", i), stacked[i].Losses, alone.Losses, 10*c.tolerance)
			}
		}
	}
}

func TestAPlainGoMLXModelTrains(t *testing.T) {
	plain := surrogate.Plain(func(scope *model.Scope, u *graph.Node) *graph.Node {
		return layers.NewDense(scope.In("out"), graph.Tanh(layers.NewDense(scope.In("in"), u, 8).Done()), 1).Done()
	})
	for _, b := range []backend.Backend{graphtest.Backend(t), graphtest.Accelerator(t)} {
		s := Settings{Updates: 150, Rate: 0.03, Steps: 2}
		jobs := must(Jobs(t.Context(), b, prepared(burgers()), plain, nil, s, s))
		first, second := must(Train(t.Context(), jobs[:1], nil))[0], must(Train(t.Context(), jobs[1:], nil))[0]
		if jobs[0].Stacks() || first.Losses[2] > first.Losses[0]/3 || !slices.Equal(first.Weights, second.Weights) {
			t.Errorf("losses %v, then %v", first.Losses, second.Losses)
		}
		if next := must(Trained{jobs[0], first}.Step(t.Context(), burgers().Starts(), nil)); field.Distance(next[1], burgers().At(1, 1)) > 0.2 {
			t.Error("the trained model does not predict")
		}
	}
}

func TestEverythingThatDecidesARunIsInItsKey(t *testing.T) {
	type run struct {
		data     field.Trajectories
		model    surrogate.Model
		penalty  objective.Loss
		settings Settings
	}
	own := func(entry, deviation float64, gradient func(*graph.Node) *graph.Node) surrogate.Model {
		return surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
			taps := make([]float64, 64)
			taps[37] = entry
			h := graph.Mul(u, spectral.Constant(u, taps, 1, 1, 64, 1))
			return graph.Add(surrogate.Readout(w, h, 1), gradient(graph.Reshape(w.Param("shift", deviation, 1), -1, 1, 1, 1)))
		})
	}
	key := func(change func(*run)) store.Key {
		r := run{burgers(), own(1, 1, graph.Neg), residual, Settings{Weight: 1, Steps: 2}}
		change(&r)
		return must(Jobs(t.Context(), graphtest.Backend(t), prepared(r.data), r.model, r.penalty, r.settings))[0].Key
	}
	seen := map[store.Key]bool{key(func(*run) {}): true}
	if !seen[key(func(r *run) { r.settings.Rate, r.settings.Epochs = 1e-3, 150 })] {
		t.Error("spelling out a default changed the key")
	}
	for i, change := range []func(*run){
		func(r *run) { r.model = own(1.000001, 1, graph.Neg) },
		func(r *run) { r.model = own(1, 2, graph.Neg) },
		func(r *run) {
			r.model = own(1, 1, func(n *graph.Node) *graph.Node { return graph.Neg(graph.StopGradient(n)) })
		},
		func(r *run) { r.penalty = objective.CrankNicolson(equation.MustParse("u_t = -1.001*u*u_x + nu*u_xx")) },
		func(r *run) { r.data.Values[100] += 1e-5 },
		func(r *run) { r.data.Coefs["nu"][1] *= 0.99 },
		func(r *run) { r.data.Grid.Period = 6 },
		func(r *run) { r.data.Times = []float64{0, 1, 2, 3, 4, 5} },
		func(r *run) { r.settings.Seed++ },
		func(r *run) { r.settings.Density = 0.5 },
		func(r *run) { r.settings.StopGradient = true },
		func(r *run) { r.settings.Updates = 7 },
	} {
		if seen[key(change)] = true; len(seen) != i+2 {
			t.Fatalf("change %d left the key as it was", i)
		}
	}
}

func dense(scope *model.Scope, u *graph.Node) *graph.Node { return layers.NewDense(scope, u, 1).Done() }

func TestModelsThatWouldTrainWronglyAreRefused(t *testing.T) {
	calls := 0.0
	scaledBy := func(f func(u *graph.Node) *graph.Node) surrogate.Model {
		return surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node { return line(w, graph.Mul(u, f(u))) })
	}
	for want, models := range map[string][]surrogate.Model{
		"another graph each time": {scaledBy(func(u *graph.Node) *graph.Node { calls++; return graph.AddScalar(u, calls) })},
		"other states or members": {
			scaledBy(func(u *graph.Node) *graph.Node { return graph.ReduceAndKeep(u, graph.ReduceMean, 0) }),
			scaledBy(func(u *graph.Node) *graph.Node { return graph.ReduceAndKeep(u, graph.ReduceMean, 1) }),
		},
		"would not be trained": {scaledBy(func(u *graph.Node) *graph.Node { return dense(model.NewStore().RootScope(), u) })},
		"loss of its own": {surrogate.Plain(func(scope *model.Scope, u *graph.Node) *graph.Node {
			scope.SetParam("l2_regularization", 10.0)
			return dense(scope, u)
		})},
		"IsTraining": {surrogate.Plain(func(scope *model.Scope, u *graph.Node) *graph.Node {
			if scope.IsTraining(u.Graph()) {
				u = graph.Neg(u)
			}
			return dense(scope, u)
		})},
	} {
		for _, m := range models {
			jobs, err := Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), m, nil, Settings{Updates: 1})
			if err == nil {
				_, err = Train(t.Context(), jobs, nil)
			}
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	if _, err := (Trained{}).Step(t.Context(), burgers().Starts(), nil); err == nil {
		t.Error("a model that was never trained predicted")
	}
}

func TestPlainModelsComposeAndStartFromTheirSeeds(t *testing.T) {
	both := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		return surrogate.Plain(dense).Predict(w.In("second"), surrogate.Plain(dense).Predict(w.In("first"), u))
	})
	layout := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), both, nil, Settings{Steps: 2}))[0].program.layout
	want := [][]float32{must(layout.Initial(0)), must(layout.Initial(1))}
	if len(want[0]) != 2 || want[0][0] == want[0][1] || slices.Equal(want[0], want[1]) {
		t.Fatalf("got %v", want)
	}
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			if got := must(layout.Initial(uint64(i % 2))); !slices.Equal(got, want[i%2]) {
				t.Errorf("got %v, want %v", got, want[i%2])
			}
		})
	}
	group.Wait()
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, s := range map[string]Settings{
		"Density is 2": {Density: 2}, "observes none": {Density: 0.01}, "Rate is NaN": {Rate: math.NaN()}, "Updates is -1": {Updates: -1}, "lower Steps": {Steps: 6},
	} {
		if _, err := Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, nil, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	unknown := objective.CrankNicolson(equation.KdV)
	if _, err := Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, unknown, Settings{}); err == nil || !strings.Contains(err.Error(), "delta has no value") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptStopsTraining(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, nil, Settings{Updates: MaxUpdates}))
	if _, err := Train(ctx, jobs, func(int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func ExampleTrain() {
	data := field.NewTrajectories(field.Circle(2), []float64{0, 1, 2}, 1)
	copy(data.Values, []float64{4, -4, 2, -2, 1, -1}) // Each step halves the field.
	jobs := must(Jobs(context.Background(), must(backend.Open("go")), must(NewData(data, objective.AsGiven)), line, nil, Settings{Updates: 500, Rate: 0.05}))
	fmt.Printf("%.3f\n", must(Train(context.Background(), jobs, nil))[0].Weights[0])
	// Output: 0.500
}
