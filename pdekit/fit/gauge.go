package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
)

// Gauge relates a penalty to the errors of a prediction.
type Gauge struct {
	// Scale is the power of two that makes the penalty rise with a smooth error about as [objective.Rescaled] does.
	Scale float64
	// Breach is the size of the error that would raise the penalty by as much as the true steps have, as a share of one step.
	Breach float64
}

// gaugeValues is the number of grid values in the states that a penalty is gauged on.
const gaugeValues = 1 << 16

// Gauge measures a penalty on a sample of the true steps, and on the same steps with an error added.
// It refuses one that reads the target, and so could see labels that the other arms cannot.
func (d *Data) Gauge(b backend.Backend, penalty objective.Loss) (Gauge, error) {
	points, pairs := d.grid.Points(), d.samples(1)
	count := min(pairs, max(gaugeValues/points, 8))
	rows := make([]int, count)
	for i := range rows {
		pair := i * pairs / count
		rows[i] = pair + pair/(d.times-1)
	}
	r, err := compile(b, d.buildPenalty(penalty, rows))
	if err != nil {
		return Gauge{}, fmt.Errorf("the penalty cannot be built: %w", err)
	}
	var before, after []float32
	for _, row := range rows {
		before, after = append(before, d.snapshots[row*points:][:points]...), append(after, d.snapshots[(row+1)*points:][:points]...)
	}
	errs := smoothErrors(d.grid, count)
	spoiled := func(size float64) []float32 {
		values := slices.Clone(after)
		for i, e := range errs {
			values[i] += float32(size * e)
		}
		return values
	}
	value := func(prediction, target []float32) float64 {
		out, runErr := r.run(nil, nil, []*tensors.Tensor{input(r, 0, before), input(r, 1, prediction), input(r, 2, target)})
		var values []float32
		if runErr == nil {
			values, runErr = fetch(out[0])
		}
		if err = errors.Join(err, runErr); runErr != nil {
			return math.NaN()
		}
		return float64(values[0])
	}
	step := distance(after, before)
	truth := value(after, after)
	// A prior such as a bound may feel only errors that are far larger than a step.
	for size := step; size > 0 && size < 1e4*step; size *= 4 {
		prediction := spoiled(size)
		raised := value(prediction, after)
		rise := (raised+value(spoiled(-size), after))/2 - truth
		switch {
		case err != nil:
			return Gauge{}, fmt.Errorf("the penalty cannot be computed: %w", err)
		case !finite(rise):
			return Gauge{}, errors.New("the penalty is not finite on or near the true steps: check its logs, roots and divisors, and that its size suits float32")
		case math.Abs(value(prediction, prediction)-raised) > 1e-4*math.Abs(raised):
			return Gauge{}, errors.New("the penalty reads the target, so it would see labels that the other arms do not: use only the input and the prediction")
		case rise > 1e-4*math.Abs(truth):
			scale := math.Exp2(math.Round(math.Log2(size * size / (d.units.Step * d.units.Step) / rise)))
			return Gauge{scale, math.Sqrt(math.Abs(truth)/rise) * size / step}, nil
		}
	}
	return Gauge{}, errors.New("no error in the prediction raises the penalty: check that it reads the prediction, is least where the prior holds, and is not too small for float32; a bound that is thousands of steps from the data would never act")
}

// buildPenalty builds the penalty of one member's steps from these rows. Its inputs are the states, predictions and targets.
func (d *Data) buildPenalty(penalty objective.Loss, rows []int) backend.Build {
	return func(g *graph.Graph) []*graph.Node {
		step := d.step(func(coef int) *graph.Node {
			var values []float32
			for _, row := range rows {
				values = append(values, d.coefs[coef].relative[row])
			}
			return graph.Reshape(graph.Const(g, values), d.uniform(1, len(rows))...)
		})
		states := func(name string) *graph.Node { return floats(g, name, d.state(1, len(rows))...) }
		step.Input, step.Prediction, step.Target = states("input"), states("prediction"), states("target")
		step.Observed = graph.OnesLike(step.Target)
		step.Solved = func(equation.Equation) *graph.Node {
			panic(errors.New("it asks for the solver's steps: use study.SolverResidual for that"))
		}
		out := penalty(step)
		if !slices.Equal(out.Shape().Dimensions, []int{1}) {
			panic(fmt.Errorf("it is shaped %s, and must have one value for each member: end it with objective.Mean", out.Shape()))
		}
		onlyInputs(3, out)
		return []*graph.Node{out}
	}
}

// smoothErrors returns the values of some random fields, whose root mean square is 1 and is partly in their means.
func smoothErrors(grid field.Grid, count int) []float64 {
	var all field.Field
	for i, f := range solve.RandomFields(grid, count, 4, 1, 0) {
		for _, v := range f.Values {
			all.Values = append(all.Values, v+0.2*float64(1-i%2*2))
		}
	}
	return all.Scale(1 / all.Norm()).Values
}

// distance is the root mean square of a − b.
func distance(a, b []float32) float64 {
	sum := 0.0
	for i, v := range a {
		sum += float64(v-b[i]) * float64(v-b[i])
	}
	return math.Sqrt(sum / float64(len(a)))
}
