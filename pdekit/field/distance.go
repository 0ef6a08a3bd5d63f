package field

import "gonum.org/v1/gonum/floats"

// Distance returns the relative L2 distance ‖got − want‖ / ‖want‖ of two fields with the same number of points.
// Equal fields are at distance 0 even if they are zero. Any other field is infinitely far from zero.
func Distance(got, want Field) float64 {
	gap := floats.Distance(got.Values, want.Values, 2)
	if gap == 0 {
		return 0
	}
	return gap / floats.Norm(want.Values, 2)
}
