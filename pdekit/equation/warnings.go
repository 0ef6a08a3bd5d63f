package equation

import (
	"fmt"
	"math"

	"github.com/pdekit/lab/pdekit/field"
)

// Warnings returns what a user should hear before relying on the equation: its [Equation.Err], or that it is ill-posed.
// It is ill-posed when its highest even derivative makes waves grow the faster the shorter they are, as in backward
// heat. A coefficient with no value yet is given the benefit of the doubt.
func (e Equation) Warnings() []string {
	if err := e.Err(); err != nil {
		return []string{err.Error()}
	}
	return e.illPosed(e.rate.has((*node).namesY))
}

// WarningsOn is [Equation.Warnings] on a grid. It also tells of a forcing or coefficient that lacks the grid's period,
// and of an equation that differentiates only in x on a grid that has y, since lap(u) may have been meant.
func (e Equation) WarningsOn(grid field.Grid) []string {
	if err := e.Fits(grid); err != nil {
		return []string{err.Error()}
	}
	warnings := append(e.illPosed(grid.Planar()), e.seams(grid)...)
	if grid.Planar() && e.rate.highest > 0 && !e.rate.has(func(n *node) bool { return n.namesY() || n.order.Laplacians > 0 }) {
		warnings = append(warnings, fmt.Sprintf("%s has no y, so on this %s grid it acts along x alone: for both directions write lap(u), u_y or u_yy", e, grid.Size()))
	}
	return warnings
}

// illPosed tries waves along x and, in the plane, along a fan of directions about 3° apart.
func (e Equation) illPosed(planar bool) []string {
	const fan = 16
	p := split(e.rate)
	culprit, grows := e.amplifier(p.linear, 1, 0)
	for i := -fan; planar && !grows && i <= fan; i++ {
		if culprit, grows = e.amplifier(p.linear, float64(i), fan); !grows {
			culprit, grows = e.amplifier(p.linear, fan, float64(i))
		}
	}
	if !grows {
		return nil
	}
	verdict := "is ill-posed"
	if p.rest != nil && p.rest.highest >= culprit.Total() {
		verdict = "is ill-posed unless its other terms outweigh this one"
	}
	scale, _ := p.linear[culprit].fold(e.values)
	return []string{fmt.Sprintf("%s %s: with a coefficient of %g, %s makes waves grow the faster the shorter they are, "+
		"so rounding errors soon swamp the solution; check its sign", e, verdict, scale, format(differentiate(theUnknown, culprit), nil, plain))}
}

// amplifier reports whether short waves in the direction (kx, ky) grow, and the term that is most to blame.
func (e Equation) amplifier(linear terms, kx, ky float64) (culprit field.Order, grows bool) {
	for total := MaxOrder &^ 1; total > 0; total -= 2 {
		var rate, size, worst float64
		for order, factor := range linear.all() {
			if order.Total() != total {
				continue
			}
			scale, known := factor.fold(e.values)
			if !known {
				return culprit, false
			}
			part := scale * math.Pow(-1, float64(total/2)) * math.Pow(kx, float64(order.X)) * math.Pow(ky, float64(order.Y)) *
				math.Pow(kx*kx+ky*ky, float64(order.Laplacians))
			if rate, size = rate+part, size+math.Abs(part); part > worst {
				culprit, worst = order, part
			}
		}
		if math.Abs(rate) > 1e-12*size {
			return culprit, rate > 0
		}
	}
	return culprit, false
}
