package diagnose

import (
	"cmp"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// Closure returns τ = P[F(Pu) − F(u)] on the coarse grid, where P is [field.Field.LowPass].
// The true coarse field obeys (Pu)_t = P·F(Pu) − τ, and τ is zero for a linear F with constant coefficients.
// F is evaluated on u's own grid, which should be fine enough that its products do not alias.
func Closure(eq equation.Equation, u field.Field, coarse field.Grid) (field.Field, error) {
	whole, err := eq.Rate(u)
	low, lowErr := eq.Rate(u.LowPass(coarse))
	if err = cmp.Or(err, lowErr); err != nil {
		return field.Field{}, err
	}
	return low.Sub(whole).Truncate(coarse), nil
}

// Tail returns Qu = u − Pu, the part of u that the coarse grid misses, on u's own grid.
func Tail(u field.Field, coarse field.Grid) field.Field { return u.Sub(u.LowPass(coarse)) }
