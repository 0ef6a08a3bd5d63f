package objective

import (
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/spectral"
)

// Rate returns F(u) for an equation u_t = F(u). The equation is in the data's units; u and the result are in the model's.
func (s Step) Rate(eq equation.Equation, u *graph.Node) *graph.Node {
	if err := eq.Fits(s.Grid); err != nil {
		panic(err)
	}
	a := algebra{s, u}
	rate := equation.Evaluate[scaled](eq, a)
	return graph.BroadcastToShape(a.in(rate, s.Units.Deviation*(s.Units.Step/s.Units.Interval)), u.Shape())
}

// scaled is the field scale·(node + offset), or the number scale if there is no node. The units stay in scale,
// in float64, so the graph holds only pure numbers: it is the same in any units, and float32 cannot overflow on them.
type scaled struct {
	node          *graph.Node
	scale, offset float64
}

type algebra struct {
	step Step
	u    *graph.Node
}

// in returns v/unit.
func (a algebra) in(v scaled, unit float64) *graph.Node {
	if v.node == nil {
		return graph.Scalar(a.u.Graph(), a.u.DType(), v.scale/unit)
	}
	if v.offset != 0 {
		v.node = graph.AddScalar(v.node, v.offset)
	}
	if v.scale == unit {
		return v.node
	}
	return graph.MulScalar(v.node, v.scale/unit)
}

func (a algebra) Const(value float64) scaled { return scaled{scale: value} }

func (a algebra) U() scaled {
	return scaled{a.u, a.step.Units.Deviation, a.step.Units.Mean / a.step.Units.Deviation}
}

func (a algebra) X() scaled { return a.coordinate(a.step.Grid, 3) }
func (a algebra) Y() scaled { return a.coordinate(a.step.Grid.Y.Grid(), 4) }

// coordinate returns the x of a grid, along an axis of the state.
func (a algebra) coordinate(grid field.Grid, axis int) scaled {
	x := field.Grid{N: grid.N, Period: 1, Origin: grid.Origin / grid.Period}.X()
	dims := slices.Repeat([]int{1}, a.u.Rank())
	dims[axis] = grid.N
	return scaled{node: spectral.Constant(a.u, x, dims...), scale: grid.Period}
}

func (a algebra) Coef(name string) scaled {
	c, ok := a.step.Coefs[name]
	if !ok {
		panic(fmt.Errorf("the coefficient %[1]s has no value: give it one with --coef %[1]s=VALUE or Equation.With", name))
	}
	return scaled{node: c.Relative, scale: c.Scale}
}

func (a algebra) Add(x, y scaled) scaled {
	unit := max(math.Abs(x.scale), math.Abs(y.scale))
	if unit == 0 {
		return scaled{}
	}
	return scaled{node: graph.Add(a.in(x, unit), a.in(y, unit)), scale: unit}
}

func (a algebra) Mul(x, y scaled) scaled {
	switch scale := x.scale * y.scale; {
	case x.node == nil:
		return scaled{y.node, scale, y.offset}
	case y.node == nil:
		return scaled{x.node, scale, x.offset}
	default:
		return scaled{node: graph.Mul(a.in(x, x.scale), a.in(y, y.scale)), scale: scale}
	}
}

func (a algebra) Pow(x scaled, p float64) scaled {
	switch {
	case x.node == nil || p == 0:
		return scaled{scale: math.Pow(x.scale, p)}
	case p != math.Trunc(p):
		return scaled{node: graph.PowScalar(a.in(x, math.Abs(x.scale)), p), scale: math.Pow(math.Abs(x.scale), p)}
	case p < 0:
		x = a.Pow(x, -p)
		return scaled{node: graph.Reciprocal(a.in(x, x.scale)), scale: 1 / x.scale}
	case math.Mod(p, 2) == 1:
		return a.Mul(x, a.Pow(x, p-1))
	default:
		return a.Pow(a.Mul(x, x), p/2)
	}
}

var functions = map[equation.Function]func(*graph.Node) *graph.Node{
	equation.Sin: graph.Sin, equation.Cos: graph.Cos, equation.Exp: graph.Exp,
	equation.Log: graph.Log, equation.Tanh: graph.Tanh, equation.Abs: graph.Abs,
}

func (a algebra) Apply(f equation.Function, x scaled) scaled {
	if f == equation.Abs && x.node != nil {
		return scaled{node: graph.Abs(a.in(x, x.scale)), scale: math.Abs(x.scale)}
	}
	return scaled{node: functions[f](a.in(x, 1)), scale: 1}
}

func (a algebra) Derivative(x scaled, order field.Order) scaled {
	if x.node == nil {
		return scaled{}
	}
	// Lengths are measured so that the period in x is 2π.
	grid, unit := a.step.Grid, field.Circle(a.step.Grid.N)
	if grid.Planar() {
		unit.Y = field.Axis{N: grid.Y.N, Period: unit.Period * (grid.Y.Period / grid.Period)}
	}
	// What holds only x, y or a coefficient has a length of 1 along the other axes.
	dims := slices.Concat(x.node.Shape().Dimensions[:3], grid.Dims())
	return scaled{
		node:  spectral.Partial(graph.BroadcastToDims(x.node, dims...), unit, order),
		scale: x.scale * math.Pow(unit.Period/grid.Period, float64(order.Total())),
	}
}
