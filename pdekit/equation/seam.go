package equation

import (
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/floats"
)

// seams tells of each coordinate in which the right side is not periodic, as sin(x) is not on a period of 22.
func (e Equation) seams(grid field.Grid) []string {
	if !e.Positioned() {
		return nil
	}
	const samples = 102
	across := func(g field.Grid) []float64 {
		return floats.Span(make([]float64, samples), g.Origin, g.Origin+g.Period)
	}
	inside := func(g field.Grid) []float64 { return slices.Repeat([]float64{g.Origin + 0.38*g.Period}, samples) }
	u, y := onGrid{field.Field{Values: slices.Repeat([]float64{0.37}, samples)}}, grid.Y.Grid()
	var warnings []string
	for _, c := range []struct {
		name string
		grid field.Grid
		line onLine
	}{{"x", grid, onLine{u, across(grid), inside(y)}}, {"y", y, onLine{u, inside(grid), across(y)}}} {
		f := Evaluate(e, c.line)
		if math.Abs(f[samples-1]-f[0]) > 0.01*(slices.Max(f)-slices.Min(f))+1e-12*math.Abs(f[0]) {
			warnings = append(warnings, fmt.Sprintf("%s is not periodic in %[2]s: it jumps where %[2]s = %.6[3]g meets %.6[4]g, and the solution will ripple there; "+
				"use a function with the grid's period, such as sin(2*pi*%[2]s/%.6[5]g)", e, c.name, c.grid.Origin+c.grid.Period, c.grid.Origin, c.grid.Period))
		}
	}
	return warnings
}

// onLine is the algebra of values along a line, with arbitrary numbers for u, its derivatives and open coefficients.
// What it computes varies only where the text has x or y.
type onLine struct {
	onGrid
	x, y []float64
}

func (l onLine) X() []float64          { return l.x }
func (l onLine) Y() []float64          { return l.y }
func (l onLine) Coef(string) []float64 { return l.Const(1) }

func (l onLine) Derivative(a []float64, _ field.Order) []float64 { return l.Mul(a, l.Const(0.61)) }
