package batch

// In all of these the slices must come from this package, dst sets the length, and dst may be one of the operands.
// Values just past the end of dst are computed too, from what follows the operands.

// Mul sets dst to a·b.
func Mul(dst, a, b []float64) { active.mul(dst, a, b) }

// Blend sets dst to α·a + β·b.
func Blend(dst []float64, alpha float64, a []float64, beta float64, b []float64) {
	active.blend(dst, alpha, a, beta, b)
}

// Product sets dst to w·x.
func Product(dst, w, x Complex) { active.product(dst, w, x) }

// ProductSum sets dst to w·x + y.
func ProductSum(dst, w, x, y Complex) { active.productSum(dst, w, x, y) }
