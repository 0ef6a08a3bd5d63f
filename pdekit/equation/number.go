package equation

import (
	"fmt"
	"math"
)

// Number reads a finite number that is written as it would be in an equation, such as 1e-3, 2*pi or 0.01/pi.
func Number(text string) (float64, error) {
	if e, err := Parse("u_t = " + text); err == nil {
		if value, ok := e.rate.fold(nil); ok && !math.IsNaN(value) && !math.IsInf(value, 0) {
			return value, nil
		}
	}
	return 0, fmt.Errorf("%q is not a number, such as 0.5, 1e-3 or 2*pi", text)
}
