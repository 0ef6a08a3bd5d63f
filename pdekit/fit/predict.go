package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Trained is a model with the weights that a job left it.
type Trained struct {
	Job
	Outcome
}

// predictBatch is how many states are predicted at once: as many as a CPU keeps in its cache, and more on an accelerator.
func (p *program) predictBatch() int {
	if p.backend.Info.Accelerator {
		return max(1, 32768/p.data.grid.Points())
	}
	// Each batch encodes the support set again, which must not outweigh it.
	return max(1, 2048/p.data.grid.Points(), min(p.supportPairs/4, 16))
}

func (p *program) buildPredict(members, batch int) backend.Build {
	return func(g *graph.Graph) []*graph.Node {
		params := p.layout.Split(floats(g, "weights", members, p.layout.Size))
		states := floats(g, "states", p.data.state(members, batch)...)
		var given surrogate.Given
		if p.layout.Masked {
			given.Mask = floats(g, "masks", p.data.state(members, batch)...)
		}
		if p.layout.Support > 0 {
			given.Support = surrogate.Support{Pairs: floats(g, "support", p.data.supportShape(members, p.supportPairs)...), Sets: 1}
		}
		known := g.NumParameters()
		next := p.layout.PredictGiven(params, states, given)
		onlyInputs(known, next)
		return []*graph.Node{next}
	}
}

// predictInputs returns the inputs that follow the weights, less those that the model does not read.
func (p *program) predictInputs(r *runner, states, masks, support []float32) []*tensors.Tensor {
	inputs := []*tensors.Tensor{input(r, 1, states)}
	if p.layout.Masked {
		inputs = append(inputs, input(r, 2, masks))
	}
	if p.layout.Support > 0 {
		inputs = append(inputs, input(r, 1+len(inputs), support))
	}
	return inputs
}

func (p *program) buildStep(g *graph.Graph) []*graph.Node {
	return p.buildPredict(1, p.predictBatch())(g)
}

// Predictor is a trained model with all that it needs to predict. [Trained.Predictor] and [Load] make one.
type Predictor struct {
	program *program
	weights []float32
	// examples is where a model that reads a support set finds it.
	examples *examples
}

var errUntrained = errors.New("this model has not been trained: check the error that came with it")

func newPredictor(b backend.Backend, model surrogate.Model, grid field.Grid, masked bool, units objective.Units, weights []float32) (Predictor, error) {
	layout, err := traceOn(b, model, grid, masked)
	if err != nil {
		return Predictor{}, err
	}
	p := &program{backend: b, data: &Data{grid: grid, units: units}, layout: layout}
	return Predictor{program: p, weights: weights}.withSupportSize(layout.Support)
}

// Predictor returns the model on its training grid. If it reads a support set, that is its training data.
func (t Trained) Predictor() Predictor {
	if t.program == nil || len(t.Weights) != t.program.layout.Size {
		return Predictor{}
	}
	m := Predictor{program: t.program, weights: t.Weights}
	if t.program.layout.Support > 0 {
		m.examples = newExamples(t.program.data, t.Settings)
	}
	return m
}

// Step is [Predictor.Step].
func (t Trained) Step(ctx context.Context, states []field.Field, coefs map[string][]float64) ([]field.Field, error) {
	return t.Predictor().Step(ctx, states, coefs)
}

// described returns the program, or an empty one for a model that was never trained.
func (m Predictor) described() *program {
	return cmp.Or(m.program, &program{data: &Data{}, layout: &surrogate.Layout{}})
}

// Grid returns the grid that the model is on.
func (m Predictor) Grid() field.Grid { return m.described().data.grid }

// Interval returns the time that one step takes, in the data's unit.
func (m Predictor) Interval() float64 { return m.described().data.units.Interval }

// Mean returns the level of u that the model measures it from: the training data's mean, or 0 if it kept the data's units.
func (m Predictor) Mean() float64 { return m.described().data.units.Mean }

// Notes say where the model departs, on its grid, from what was asked for.
func (m Predictor) Notes() []string { return m.described().layout.Notes }

// ReadsSupport reports whether the model reads a support set, which [Predictor.Given] gives it.
func (m Predictor) ReadsSupport() bool { return m.described().layout.Support > 0 }

func (m Predictor) String() string {
	if m.program == nil {
		return errUntrained.Error()
	}
	name := "A model of your own"
	if d, ok := m.program.layout.Description(); ok {
		name = "A" + strings.TrimPrefix(d.String(), "a")
	}
	return fmt.Sprintf("%s, with %d weights, that takes steps of %.6g on %s points.", name, len(m.weights), m.Interval(), m.Grid().Size())
}

// roundingOfState bounds what float32 does to a state of size 1 on its way through a model, on any backend.
const roundingOfState = 1e-5

// probeState returns a smooth state in the model's units.
func (m Predictor) probeState() field.Field {
	state := solve.RandomFields(m.Grid(), 1, 3, 1, 0)[0]
	for i, v := range state.Values {
		state.Values[i] = float64(float32(v + 0.25))
	}
	return state
}

// change returns what one step adds to a state. Both are in the model's units.
// Any mask and support set are made from the state, so that they move with it. The set has two pairs, since attention
// to one would not depend on its weights. Saved models hold the result, so neither may change.
func (m Predictor) change(ctx context.Context, state field.Field) (change field.Field, err error) {
	state.Mask = make([]float64, len(state.Values))
	for i, v := range state.Values {
		state.Mask[i] = v * v / (1 + v*v)
	}
	var support []float32
	if m.ReadsSupport() {
		if m, err = m.withSupportSize(2); err != nil {
			return change, err
		}
		support = make([]float32, 4*len(state.Values))
		toModel(unscaled, support, slices.Concat(state.Values, state.Values, state.Scale(-1).Values, state.Mask))
	}
	next, err := m.predict(ctx, []field.Field{state}, unscaled, support)
	if err != nil {
		return change, err
	}
	return next[0].Sub(state), nil
}

// Step predicts the next snapshot after each state. Both are in the data's units, and on any one grid that [Predictor.On]
// accepts. A model ignores the coefficients.
func (m Predictor) Step(ctx context.Context, states []field.Field, _ map[string][]float64) ([]field.Field, error) {
	if m.program == nil {
		return nil, errUntrained
	}
	if len(states) == 0 {
		return nil, nil
	}
	on, err := m.On(ctx, states[0].Grid)
	if err != nil {
		return nil, err
	}
	return on.step(ctx, states)
}

// step is [Predictor.Step] for states on the model's own grid.
func (m Predictor) step(ctx context.Context, states []field.Field) ([]field.Field, error) {
	if m.program.layout.Support == 0 {
		return m.predict(ctx, states, m.program.data.units, nil)
	}
	return m.predictByTask(ctx, states)
}

// Rollout takes some steps from each start, which is the state at the given time, and returns the starts and every step.
func (m Predictor) Rollout(ctx context.Context, starts []field.Field, time float64, steps int) (field.Trajectories, error) {
	if len(starts) == 0 || steps < 1 {
		return field.Trajectories{}, fmt.Errorf("a rollout of %d steps from %d starts is empty: give at least one of each", steps, len(starts))
	}
	grid := starts[0].Grid
	if size := float64(len(starts)) * (float64(steps) + 1) * float64(grid.Points()); size > solve.MaxValues {
		return field.Trajectories{}, fmt.Errorf("the rollout would have %.3g values, and the limit is %d: take fewer steps or starts", size, solve.MaxValues)
	}
	on, err := m.On(ctx, grid)
	if err != nil {
		return field.Trajectories{}, err
	}
	out := field.NewTrajectories(grid, make([]float64, steps+1), len(starts))
	for i, start := range starts {
		out.Masks = append(out.Masks, start.Mask...)
		if start.Task != 0 {
			out.Tasks = append(out.Tasks, make([]int, len(starts)-len(out.Tasks))...)
			out.Tasks[i] = start.Task
		}
	}
	if out.Masks != nil && len(out.Masks) != len(starts)*grid.Points() {
		return field.Trajectories{}, fmt.Errorf("only some starts have a mask of %d points: give one to all or to none", grid.Points())
	}
	if out.HasObstacles() && !on.program.layout.Masked {
		progress.Note(ctx, "The starts have obstacles, and this model reads no mask, so it ignores them. Train one on data that has masks.")
	}
	for k := range out.Times {
		out.Times[k] = time + float64(k)*m.Interval()
	}
	group, ctx := errgroup.WithContext(ctx)
	for from, share := 0, on.program.shareOfACore(len(starts)); from < len(starts); from += share {
		to := min(from+share, len(starts))
		group.Go(func() error { return on.fill(ctx, out.Select(from, to), starts[from:to]) })
	}
	if err := group.Wait(); err != nil {
		return field.Trajectories{}, err
	}
	return out, nil
}

// shareOfACore divides some states among the cores, in whole batches. An accelerator takes them all.
func (p *program) shareOfACore(states int) int {
	if p.backend.Info.Accelerator {
		return states
	}
	return p.predictBatch() * (1 + (states-1)/(p.predictBatch()*runtime.GOMAXPROCS(0)))
}

// fill sets each of out's trajectories to the rollout of one state.
func (m Predictor) fill(ctx context.Context, out field.Trajectories, states []field.Field) (err error) {
	for k := range out.Times {
		if k > 0 {
			if states, err = m.step(ctx, states); err != nil {
				return err
			}
		}
		for i, state := range states {
			copy(out.At(i, k).Values, state.Values)
		}
	}
	return nil
}

func (m Predictor) predict(ctx context.Context, states []field.Field, units objective.Units, support []float32) ([]field.Field, error) {
	p := m.program
	r, err := p.borrow(p.predict, 1, 0, p.buildStep, p.buildStep)
	if err != nil {
		return nil, err
	}
	defer r.giveBack()
	weights, n := []*tensors.Tensor{input(r, 0, m.weights)}, p.data.grid.Points()
	defer release(weights)
	scaled, masks, next := make([]float32, p.predictBatch()*n), make([]float32, p.predictBatch()*n), make([]field.Field, 0, len(states))
	for batch := range slices.Chunk(states, p.predictBatch()) {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		for i, state := range batch {
			if len(state.Values) != n {
				return nil, fmt.Errorf("a state has %d values on a grid of %d points: give states that are all on one grid", len(state.Values), n)
			}
			toModel(units, scaled[i*n:], state.Values)
			if p.layout.Masked {
				if len(state.Mask) != n {
					return nil, fmt.Errorf("the model was trained with obstacles, and a state has no mask of %d points: give it one, of zeros if it has no obstacles", n)
				}
				toModel(unscaled, masks[i*n:], state.Mask)
			}
		}
		out, err := r.run(nil, weights, p.predictInputs(r, scaled, masks, support))
		if err != nil {
			return nil, fmt.Errorf("prediction failed: %w", err)
		}
		predicted, err := fetch(out[0])
		if err != nil {
			return nil, err
		}
		for i, state := range batch {
			values := make([]float64, n)
			for x := range values {
				values[x] = units.Mean + units.Deviation*float64(predicted[i*n+x])
			}
			next = append(next, field.Field{Grid: state.Grid, Values: values, Mask: state.Mask, Task: state.Task})
		}
	}
	return next, nil
}
