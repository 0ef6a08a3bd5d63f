package solve

import (
	"math"
	"math/cmplx"
)

// weights are ETDRK4's coefficients for one bin and step h. With z = h·symbol, full is e^z and half is e^(z/2), and the
// next four are h times the [Coefficients] of z.
type weights [weightCount]complex128

const (
	full = iota
	half
	stage
	first
	middle
	last
	halfLessOne
	twoStages
	weightCount
)

// contour is a circle of radius 2, and halfExp is e^(r/2) at each of its points r.
var contour, halfExp = func() (points, exps [24]complex128) {
	for i := range points {
		points[i] = cmplx.Rect(2, 2*math.Pi*(float64(i)+0.5)/float64(len(points)))
		exps[i] = cmplx.Exp(points[i] / 2)
	}
	return points, exps
}()

// Coefficients returns the solver's own ETDRK4 weights for a step of 1 and a symbol z, accurate to rounding for any z:
//
//	stage  = (e^(z/2) − 1)/z
//	first  = (−4 − z + e^z·(4 − 3z + z²))/z³
//	middle = 2·(2 + z + e^z·(z − 2))/z³
//	last   = (−4 − 3z − z² + e^z·(4 − z))/z³
//
// A step ends with v = e^z·v + first·N(v) + middle·(N(a) + N(b)) + last·N(c), so middle includes the factor 2.
func Coefficients(z complex128) (stage, first, middle, last complex128) {
	return coefficientsOf(newWeights(z, 1))
}

func coefficientsOf(w weights) (_, _, _, _ complex128) { return w[stage], w[first], w[middle], w[last] }

func newWeights(symbol complex128, h float64) weights {
	z := complex(h*real(symbol), h*imag(symbol))
	root := cmplx.Exp(z / 2)
	w := weights{full: cmplx.Exp(z), half: root}
	if cmplx.Abs(z) >= 1 {
		w.add(z, root, h)
	} else {
		// The formulas cancel near zero, but they are analytic, so each equals its mean over a circle that keeps clear
		// of zero. It must be the whole circle, since z is complex for a dispersive equation.
		for i, r := range contour {
			w.add(z+r, root*halfExp[i], h/float64(len(contour)))
		}
	}
	w[halfLessOne], w[twoStages] = root-1, 2*w[stage]
	if imag(z) == 0 {
		for i := range w {
			w[i] = complex(real(w[i]), 0)
		}
	}
	return w
}

// add adds the four formulas at z, given root = e^(z/2). They are written in 1/z so that a stiff z cannot overflow.
func (w *weights) add(z, root complex128, h float64) {
	square := real(z)*real(z) + imag(z)*imag(z)
	e, r := root*root, complex(real(z)/square, -imag(z)/square)
	scale := complex(h, 0) * r
	w[stage] += scale * (root - 1)
	w[first] += scale * (e + r*(-1-3*e+4*r*(e-1)))
	w[middle] += 2 * scale * r * (1 + e - 2*r*(e-1))
	w[last] += scale * (-1 + r*(-3-e+4*r*(e-1)))
}
