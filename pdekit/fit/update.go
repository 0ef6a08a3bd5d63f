package fit

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// state is what an update changes. Each node is [member, weight].
type state struct{ weights, first, second *graph.Node }

// tables stay on the backend for the whole run. The first axis of masks and errors is the member and snapshot.
// errors is nil unless the labels are noisy.
type tables struct {
	masks, errors *graph.Node
	dataTables
}

// dataTables are those that every run shares. Their first axis is the snapshot.
type dataTables struct {
	snapshots, solved, obstacles *graph.Node
	coefs                        []*graph.Node
}

// inputs declares the inputs that [Data.tables] fills.
func (d *Data) inputs(g *graph.Graph) dataTables {
	rows := d.trajectories * d.times
	t := dataTables{snapshots: floats(g, "snapshots", d.state(rows)...)}
	for i := range d.coefs {
		t.coefs = append(t.coefs, floats(g, fmt.Sprint("coef", i), d.uniform(rows)...))
	}
	if d.solved != nil {
		t.solved = floats(g, "solved", d.state(rows)...)
	}
	if d.obstacles != nil {
		t.obstacles = floats(g, "obstacles", d.state(rows)...)
	}
	return t
}

// maskRows is the number of a member's masks: one for each snapshot, or one for all if every point is observed exactly.
func (p *program) maskRows() int {
	if p.sparse || p.noisyLabels {
		return p.data.trajectories * p.data.times
	}
	return 1
}

// draw is what one update is given. See [feed].
type draw struct{ rows, knobs, noise, support *graph.Node }

func floats(g *graph.Graph, name string, dims ...int) *graph.Node {
	return graph.Parameter(g, name, shapes.Make(dtypes.Float32, dims...))
}

// buildUpdates builds the graph that takes some updates of a stack. Its inputs are the state, the tables, a draw with
// a leading axis of updates and, if that is longer than one, how many to take. It returns the state and the summed losses.
func (p *program) buildUpdates(members, updates int) backend.Build {
	return func(g *graph.Graph) []*graph.Node {
		perMember := p.data.state(members * p.maskRows())
		vectors := func(name string) *graph.Node { return floats(g, name, members, p.layout.Size) }
		s := state{vectors("weights"), vectors("first"), vectors("second")}
		t := tables{masks: floats(g, "masks", perMember...)}
		if p.noisyLabels {
			t.errors = floats(g, "errors", perMember...)
		}
		t.dataTables = p.data.inputs(g)
		all := draw{
			rows:  graph.Parameter(g, "rows", shapes.Make(dtypes.Int32, updates, 1+2*p.steps, members, p.batch, 1)),
			knobs: floats(g, "knobs", updates, members, knobs),
		}
		if p.noisy {
			all.noise = floats(g, "noise", p.data.state(updates, members, p.batch)...)
		}
		if p.layout.Support > 0 {
			all.support = floats(g, "support", p.data.supportShape(updates, members, p.sets()*p.layout.Support)...)
		}
		if updates == 1 {
			known := g.NumParameters()
			s, loss := p.step(s, t, all.pick(func(n *graph.Node) *graph.Node { return element(n, 0) }))
			onlyInputs(known, loss)
			return []*graph.Node{s.weights, s.first, s.second, loss}
		}
		count := graph.Parameter(g, "count", shapes.Make(dtypes.Int32))
		start := []*graph.Node{s.weights, s.first, s.second, graph.Zeros(g, shapes.Make(dtypes.Float32, members))}
		return repeat(count, start, func(i *graph.Node, v []*graph.Node) []*graph.Node {
			s, loss := p.step(state{v[0], v[1], v[2]}, t, all.pick(func(n *graph.Node) *graph.Node { return graph.Gather(n, i) }))
			return []*graph.Node{s.weights, s.first, s.second, graph.Add(v[3], loss)}
		})
	}
}

func (d draw) pick(one func(*graph.Node) *graph.Node) draw {
	picked := draw{rows: one(d.rows), knobs: one(d.knobs)}
	if d.noise != nil {
		picked.noise = one(d.noise)
	}
	if d.support != nil {
		picked.support = one(d.support)
	}
	return picked
}

// element returns n[i].
func element(n *graph.Node, i int) *graph.Node {
	return graph.Reshape(graph.SliceAxis(n, 0, graph.AxisElem(i)), n.Shape().Dimensions[1:]...)
}

// repeat applies body count times to some values, in a loop on the backend.
func repeat(count *graph.Node, start []*graph.Node, body func(i *graph.Node, values []*graph.Node) []*graph.Node) []*graph.Node {
	g := count.Graph()
	start = slices.Concat([]*graph.Node{graph.ZerosLike(count)}, start)
	closure := func(f func(values []*graph.Node) []*graph.Node) *graph.Function {
		return graph.NewClosure(g, func(g *graph.Graph) []*graph.Node {
			values := make([]*graph.Node, len(start))
			for i, v := range start {
				values[i] = graph.Parameter(g, g.UniqueName("carried"), v.Shape())
			}
			return f(values)
		})
	}
	more := closure(func(v []*graph.Node) []*graph.Node { return []*graph.Node{graph.LessThan(v[0], count)} })
	next := closure(func(v []*graph.Node) []*graph.Node {
		return slices.Concat([]*graph.Node{graph.OnePlus(v[0])}, body(v[0], v[1:]))
	})
	return graph.While(more, next, start...)[1:]
}

// step returns a step that has everything but its states, given the node of each coefficient.
func (d *Data) step(relative func(coef int) *graph.Node) objective.Step {
	step := objective.Step{Grid: d.grid, Units: d.units, Coefs: map[string]objective.Coef{}}
	for i, c := range d.coefs {
		step.Coefs[c.name] = objective.Coef{Relative: relative(i), Scale: c.scale}
	}
	return step
}

// loss returns each member's loss on a batch: the mean over the steps of the data loss and the weighted penalty.
func (p *program) loss(params []*graph.Node, t tables, d draw) *graph.Node {
	rows := func(table *graph.Node, i int) *graph.Node { return graph.Gather(table, element(d.rows, i)) }
	step := p.data.step(func(i int) *graph.Node { return rows(t.coefs[i], 0) })
	step.Input = rows(t.snapshots, 0)
	if p.noisy {
		step.Input = graph.Add(step.Input, d.noise)
	}
	step.Solved = func(equation.Equation) *graph.Node { return rows(t.solved, 1) }
	given := surrogate.Given{Support: surrogate.Support{Pairs: d.support, Sets: p.sets()}}
	if p.layout.Masked {
		given.Mask = rows(t.obstacles, 0)
	}
	members := d.knobs.Shape().Dim(0)
	total := graph.Zeros(d.knobs.Graph(), shapes.Make(d.knobs.DType(), members))
	for k := range p.steps {
		step.Prediction, step.Target, step.Observed = p.layout.PredictGiven(params, step.Input, given), rows(t.snapshots, 1+2*k), rows(t.masks, 2+2*k)
		if p.noisyLabels {
			step.Target = graph.Add(step.Target, rows(t.errors, 2+2*k))
		}
		total = graph.Add(total, objective.Data(step))
		if p.penalty != nil {
			penalty := p.penalty(step)
			if !penalty.Shape().Equal(total.Shape()) {
				panic(fmt.Errorf("the penalty is shaped %s, and must have one value for each member: end it with objective.Mean", penalty.Shape()))
			}
			total = graph.Add(total, graph.Mul(graph.Reshape(d.knob(knobWeight), members), penalty))
		}
		if step.Input = step.Prediction; p.stopGradient {
			step.Input = graph.StopGradient(step.Input)
		}
	}
	return graph.MulScalar(total, 1/float64(p.steps))
}

// knob returns one of the knobs, as [member, 1].
func (d draw) knob(i int) *graph.Node { return graph.SliceAxis(d.knobs, 1, graph.AxisElem(i)) }

// step takes one update. Nothing in it mixes members, so one that diverges leaves the others as they would be alone.
func (p *program) step(s state, t tables, d draw) (state, *graph.Node) {
	params := p.layout.Split(s.weights)
	loss := p.loss(params, t, d)
	gradient := p.layout.Join(autodiff.Gradient(graph.ReduceAllSum(loss), params...))

	norm := graph.Sqrt(graph.ReduceSum(graph.Square(gradient), 1))
	shrink := graph.Div(d.knob(knobClip), graph.Max(graph.InsertAxes(norm, 1), d.knob(knobClip)))
	gradient = graph.Mul(gradient, shrink)

	blend := func(old, fresh *graph.Node, keep, take int) *graph.Node {
		return graph.Add(graph.Mul(old, d.knob(keep)), graph.Mul(fresh, d.knob(take)))
	}
	s.first, s.second = blend(s.first, gradient, knobKeepFirst, knobTakeFirst), blend(s.second, graph.Square(gradient), knobKeepSecond, knobTakeSecond)
	move := graph.Div(graph.Mul(s.first, d.knob(knobStride)), graph.Add(graph.Sqrt(s.second), d.knob(knobEpsilon)))
	s.weights = graph.Sub(s.weights, graph.Add(move, graph.Mul(s.weights, d.knob(knobDecay))))
	return s, loss
}
