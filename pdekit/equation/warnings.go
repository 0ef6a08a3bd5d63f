package equation

import "fmt"

// Warnings returns what a user should hear before relying on the equation: its [Equation.Err], or that it is ill-posed.
// It is ill-posed when its highest even derivative makes waves grow the faster the shorter they are, as in backward
// heat. A coefficient with no value yet is given the benefit of the doubt.
func (e Equation) Warnings() []string {
	if err := e.Err(); err != nil {
		return []string{err.Error()}
	}
	p := split(e.rate)
	for order := MaxOrder &^ 1; order > 0; order -= 2 {
		if p.linear[order] == nil {
			continue
		}
		scale, known := p.linear[order].fold(e.values)
		if known && scale == 0 {
			continue
		}
		// The real part of (ik)^order is positive for orders 4 and 8.
		if grows := (scale > 0) == (order%4 == 0); !known || !grows {
			return nil
		}
		verdict := "is ill-posed"
		if p.rest != nil && p.rest.highest >= order {
			verdict = "is ill-posed unless its other terms outweigh this one"
		}
		return []string{fmt.Sprintf("%s %s: with a coefficient of %g, %s makes waves grow the faster the shorter they are, "+
			"so rounding errors soon swamp the solution; check its sign", e, verdict, scale, format(differentiate(theUnknown, order), nil, plain))}
	}
	return nil
}
