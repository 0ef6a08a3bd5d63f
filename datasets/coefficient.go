package datasets

import "math"

// Coefficient returns the headline value of one of the family's named coefficients, or NaN if it has no such name.
func (f Family) Coefficient(name string) float64 {
	for _, c := range f.coefs {
		if c.name == name {
			return c.headline
		}
	}
	return math.NaN()
}
