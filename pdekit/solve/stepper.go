package solve

import (
	"math"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/batch"
)

// stepper advances a few trajectories together, one in each lane of a batch.
type stepper struct {
	width     int
	transform batch.Transformer
	inverse   func(values []float64, spectra batch.Complex)
	symbols   [][]complex128 // by lane
	remainder *remainder     // nil for a linear equation

	h       float64
	weights [weightCount]batch.Complex
	// v is the state, and the rest is work space.
	v, halfway, a, b batch.Complex
	values           []float64
}

// newStepper returns a stepper that holds the starts of the given trajectories.
func newStepper(p *problem, trajectories []int) *stepper {
	grid, width := p.out.Grid, len(trajectories)
	t := batch.New(grid.Dims(), width)
	s := &stepper{width: width, transform: t, inverse: t.Inverse(grid.DerivativeSymbol(0)), values: t.NewValues(),
		v: t.NewSpectra(), halfway: t.NewSpectra(), a: t.NewSpectra(), b: t.NewSpectra()}
	for i := range s.weights {
		s.weights[i] = t.NewSpectra()
	}
	coefs := map[string][]float64{}
	for lane, i := range trajectories {
		t.Put(s.values, lane, p.out.At(i, 0).Values)
		s.symbols = append(s.symbols, p.symbols[i])
		for name, values := range p.out.Coefs {
			coefs[name] = append(coefs[name], values[i])
		}
	}
	t.Forward(grid.DerivativeSymbol(0))(s.v, s.values)
	if p.nonlinear {
		s.remainder = newRemainder(p, t, width, coefs)
	}
	return s
}

func (s *stepper) setStep(h float64) {
	if h == s.h {
		return
	}
	s.h = h
	for bin := range s.symbols[0] {
		var w weights
		for lane, symbol := range s.symbols {
			if lane == 0 || symbol[bin] != s.symbols[lane-1][bin] {
				w = newWeights(symbol[bin], h)
			}
			for i, z := range w {
				s.weights[i].Set(bin*s.width+lane, z)
			}
		}
	}
}

// step takes one ETDRK4 step, where N is the remainder:
//
//	a = half·v + stage·N(v)
//	b = half·v + stage·N(a)
//	c = half·a + stage·(2N(b) − N(v))
//	v = full·v + first·N(v) + middle·(N(a) + N(b)) + last·N(c)
func (s *stepper) step() {
	w := &s.weights
	if s.remainder == nil {
		batch.Product(s.v, w[full], s.v)
		return
	}
	v, halfway, a, b := s.v, s.halfway, s.a, s.b
	// N is zero beyond the bins that dealiasing keeps, so it need only be added to these.
	kept := s.remainder.kept * s.width
	lowV, lowB := v.Head(kept), b.Head(kept)

	n := s.remainder.of(v)
	batch.Product(halfway, w[half], v)
	batch.Product(v, w[full], v)
	batch.ProductSum(lowV, w[first], n, v)
	batch.ProductSum(a, w[stage], n, halfway)

	n = s.remainder.of(a)
	batch.ProductSum(lowV, w[middle], n, v)
	batch.ProductSum(b, w[stage], n, halfway)

	// Since stage·N(v) is a − half·v, c is half·v + (half − 1)·a + 2·stage·N(b). It takes b's place.
	n = s.remainder.of(b)
	batch.ProductSum(lowV, w[middle], n, v)
	batch.ProductSum(b, w[halfLessOne], a, halfway)
	batch.ProductSum(lowB, w[twoStages], n, b)

	batch.ProductSum(lowV, w[last], s.remainder.of(b), v)
}

// broken reports whether a lane's state has overflowed. The mean is enough to look at, since a transform carries a
// NaN or an infinity from any bin to all of them.
func (s *stepper) broken(lane int) bool {
	mean := s.v.Re[lane]
	return mean-mean != 0
}

// flush zeroes bins that have all but decayed away, before they become subnormal numbers, which are very slow.
func (s *stepper) flush() {
	for _, plane := range [][]float64{s.v.Re, s.v.Im} {
		for i, v := range plane {
			if math.Abs(v) < 0x1p-800 {
				plane[i] = 0
			}
		}
	}
}

// snapshot calls visit with each lane's field, which lasts only for the call.
func (s *stepper) snapshot(f field.Field, visit func(lane int)) {
	s.inverse(s.values, s.v)
	for lane := range s.width {
		s.transform.Get(f.Values, s.values, lane)
		visit(lane)
	}
}
