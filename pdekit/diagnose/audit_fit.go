package diagnose

import (
	"cmp"
	"context"
	"maps"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/field"
)

// fitted is a least-squares fit of an equation's named coefficients.
type fitted struct {
	coefficients []Coefficient
	// shifts holds each one's change, for [pairs.shifted].
	shifts []float64
	// before and after are the shares left with the given and the fitted values, or +Inf if there is none.
	before, after float64
	// left holds the residuals that the fitted values leave.
	left []field.Field
}

// shifted returns the pairs with each named coefficient multiplied by 1 + its shift. One that is 0 becomes the shift.
func (p pairs) shifted(shifts []float64) pairs {
	p.Coefs = maps.Clone(p.Coefs)
	for i, name := range p.eq.Names() {
		if value, bound := p.eq.Value(name); bound {
			p.eq = p.eq.With(name, value+shifts[i]*cmp.Or(value, 1))
		} else {
			p.Coefs[name] = floats.ScaleTo(make([]float64, p.Len()), 1+shifts[i], p.Coefs[name])
		}
	}
	return p
}

// value is a coefficient's value, or its mean over the pairs.
func (p pairs) value(name string) float64 {
	if value, bound := p.eq.Value(name); bound {
		return value
	}
	return stat.Mean(p.Coefs[name], nil)
}

// fitCoefficients minimises a residual within a band by Gauss–Newton, from the given values or else from a better guess.
func fitCoefficients(ctx context.Context, p pairs, band field.Grid, residual func(pairs) ([]field.Field, error), guess []float64) fitted {
	names, unit := p.eq.Names(), p.rate()*math.Sqrt(float64(p.Len()*p.Grid.Points()))
	// at returns the residuals as a vector whose length is their share. Where they have no value, it is nil and +Inf.
	at := func(shifts []float64) (vector []float64, share float64) {
		fields, err := residual(p.shifted(shifts))
		if err != nil || ctx.Err() != nil {
			return nil, math.Inf(1)
		}
		for _, f := range lowPassed(fields, band) {
			vector = append(vector, f.Scale(1/unit).Values...)
		}
		return vector, floats.Norm(vector, 2)
	}
	f := fitted{shifts: make([]float64, len(names))}
	var vector []float64
	vector, f.before = at(f.shifts)
	f.after = f.before
	try := func(shifts []float64) bool {
		v, share := at(shifts)
		better := share < f.after
		if better {
			f.shifts, f.after, vector = shifts, share, v
		}
		return better
	}
	if guess != nil {
		try(guess)
	}
	const iterations, halvings = 12, 5
	for i := 0; i < iterations && len(names) > 0 && vector != nil; i++ {
		step, last := gaussNewton(at, f.shifts, vector), f.after
		for range halvings {
			if try(floats.SubTo(make([]float64, len(step)), f.shifts, step)) || floats.Norm(step, 2) < 1e-4 {
				break
			}
			floats.Scale(0.5, step)
		}
		if f.after > 0.999*last || floats.Norm(step, 2) < 1e-4 {
			break
		}
	}
	for _, name := range names {
		f.coefficients = append(f.coefficients, Coefficient{name, p.value(name), p.shifted(f.shifts).value(name)})
	}
	if f.decisive() {
		f.left, _ = residual(p.shifted(f.shifts)) // It has just been computed with no error.
	}
	return f
}

// gaussNewton returns the step to subtract from the shifts, where the residual is vector.
// It does not move a coefficient, or a combination of them, that the data says nothing of.
func gaussNewton(at func([]float64) ([]float64, float64), shifts, vector []float64) []float64 {
	jacobian, norms := mat.NewDense(len(vector), len(shifts), nil), make([]float64, len(shifts))
	for j := range shifts {
		nudged, h := append([]float64{}, shifts...), 1e-5*max(math.Abs(1+shifts[j]), 1e-3)
		nudged[j] += h
		column, _ := at(nudged)
		if column == nil {
			continue
		}
		floats.Sub(column, vector)
		if norm := floats.Norm(column, 2); norm > 1e-13 {
			floats.Scale(1/norm, column)
			jacobian.SetCol(j, column)
			norms[j] = norm / h
		}
	}
	step := make([]float64, len(shifts))
	var svd mat.SVD
	if svd.Factorize(jacobian, mat.SVDThin) && svd.Rank(1e-4) > 0 {
		svd.SolveVecTo(mat.NewVecDense(len(step), step), mat.NewVecDense(len(vector), vector), svd.Rank(1e-4))
	}
	for j, norm := range norms {
		step[j] /= cmp.Or(norm, math.Inf(1))
	}
	return step
}
