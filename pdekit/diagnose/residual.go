package diagnose

import (
	"cmp"
	"math"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// Residual returns the Crank–Nicolson residual of one pair, (after − before)/dt − (F(before) + F(after))/2, in float64.
// F is evaluated as in training: as written, with no dealiasing.
func Residual(eq equation.Equation, before, after field.Field, dt float64) (field.Field, error) {
	first, err := eq.Rate(before)
	second, secondErr := eq.Rate(after)
	if err = cmp.Or(err, secondErr); err != nil {
		return field.Field{}, err
	}
	return crankNicolson(before, after, first, second, dt), nil
}

func crankNicolson(before, after, rateBefore, rateAfter field.Field, dt float64) field.Field {
	return after.Sub(before).Scale(1 / dt).Sub(rateBefore.Add(rateAfter).Scale(0.5))
}

// EachResidual calls visit with the [Residual] of each pair of evenly spaced trajectories, in order.
// They supply any coefficient that eq leaves unbound.
func EachResidual(eq equation.Equation, t field.Trajectories, visit func(residual, before, after field.Field)) error {
	dt, err := t.Step()
	if err != nil {
		return err
	}
	for i := range t.Len() {
		bound := Bind(eq, t, i)
		var last field.Field
		for time := range t.Times {
			rate, err := bound.Rate(t.At(i, time))
			if err != nil {
				return err
			}
			if time > 0 {
				before, after := t.At(i, time-1), t.At(i, time)
				visit(crankNicolson(before, after, last, rate, dt), before, after)
			}
			last = rate
		}
	}
	return nil
}

// Floor is the residual that true data has, so that a model which enforces none is pulled away from the data.
type Floor struct {
	// Residual and Rate are the root mean squares of the residual and of (u₁ − u₀)/Δt, over all pairs.
	Residual, Rate float64
}

// Share is the residual as a share of the rate.
func (f Floor) Share() float64 { return f.Residual / f.Rate }

// ResidualFloor measures the [Residual] of evenly spaced trajectories. They supply any coefficient that eq leaves unbound.
func ResidualFloor(eq equation.Equation, t field.Trajectories) (Floor, error) {
	dt, err := t.Step()
	if err != nil {
		return Floor{}, err
	}
	var f Floor
	err = EachResidual(eq, t, func(r, before, after field.Field) {
		f = Floor{math.Hypot(f.Residual, r.Norm()), math.Hypot(f.Rate, after.Sub(before).Norm()/dt)}
	})
	if err != nil {
		return Floor{}, err
	}
	root := math.Sqrt(float64(t.Len() * (len(t.Times) - 1)))
	return Floor{f.Residual / root, f.Rate / root}, nil
}

// Bind returns eq with one trajectory's value for each unbound coefficient that t has.
func Bind(eq equation.Equation, t field.Trajectories, trajectory int) equation.Equation {
	for _, name := range eq.Unbound() {
		if values, ok := t.Coefs[name]; ok {
			eq = eq.With(name, values[trajectory])
		}
	}
	return eq
}
