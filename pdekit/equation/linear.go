package equation

import "github.com/pdekit/lab/pdekit/field"

// Factors returns the factor of each derivative of u among the terms of [Equation.Symbol], for a solver that works on
// points and not on waves. A derivative whose factor is zero is left out. Every coefficient needs a value.
func (e Equation) Factors() (map[field.Order]float64, error) {
	if err := e.Complete(); err != nil {
		return nil, err
	}
	factors := map[field.Order]float64{}
	for order, scale := range split(e.rate).linear.all() {
		if value, _ := scale.fold(e.values); value != 0 {
			factors[order] = value
		}
	}
	return factors, nil
}
