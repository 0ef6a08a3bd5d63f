package batch

import "math/cmplx"

// Transform takes a batch of real fields to bins 0 to n/2 of their spectra and back, in O(n log n) for every n.
// It holds work space, so it serves one goroutine.
//
// An even field is transformed as n/2 complex numbers, with its even points as their real parts and its odd points as
// their imaginary parts. Its values are stored that way too, which no pointwise operation minds.
type Transform struct {
	n, width int
	size     int // of the complex FFT
	fft      fft
	work     Complex
	// zeros and discard stand for the imaginary part of an odd field, going in and coming out.
	zeros, discard []float64
}

// NewTransform returns the transform of width fields of n points. Both must be positive.
func NewTransform(n, width int) *Transform {
	t := &Transform{n: n, width: width, size: n / 2}
	if n%2 == 1 {
		t.size, t.zeros, t.discard = n, newPlane(n*width), newPlane(n*width)
	}
	t.fft, t.work = newFFT(t.size, width), NewComplex((t.size+1)*width)
	return t
}

// NewValues returns a batch of zero fields. [Transform.Put] and [Transform.Get] know its layout.
func (t *Transform) NewValues() []float64 {
	if t.n%2 == 1 {
		return newPlane(t.n * t.width)
	}
	return newPlane(2 * padded(t.size*t.width))
}

// NewSpectra returns a batch of zero spectra, laid out [bin, field].
func (t *Transform) NewSpectra() Complex { return NewComplex((t.n/2 + 1) * t.width) }

// Put makes field the given lane of values.
func (t *Transform) Put(values []float64, lane int, field []float64) {
	for point, v := range field {
		values[t.index(point)+lane] = v
	}
}

// Get copies the given lane of values into field.
func (t *Transform) Get(field, values []float64, lane int) {
	for point := range field {
		field[point] = values[t.index(point)+lane]
	}
}

func (t *Transform) index(point int) int {
	if t.n&1 == 1 {
		return point * t.width
	}
	return point>>1*t.width + point&1*padded(t.size*t.width)
}

func (t *Transform) asComplex(values, imaginary []float64) Complex {
	if t.n%2 == 1 {
		return Complex{values, imaginary}
	}
	return halves(values, t.size*t.width)
}

// Forward returns a function that sets spectra to gain[bin]·Σⱼ valuesⱼ·exp(−2πi·bin·j/n), and bins past the last gain
// to zero. The gains cost nothing, so they are the place for derivatives, filters and constant factors.
func (t *Transform) Forward(gain []complex128) func(spectra Complex, values []float64) {
	rows := make([]mixing, len(gain))
	for bin, g := range gain {
		rows[bin] = mixing{g, 0}
		if t.n%2 == 0 {
			turn := 1i * root(bin, t.n)
			rows[bin] = mixing{g * (1 - turn) * 0.5, g * (1 + turn) * 0.5}
		}
	}
	return func(spectra Complex, values []float64) {
		t.fft(t.work, t.asComplex(values, t.zeros))
		copy(t.work.Re[t.size*t.width:], t.work.Re)
		copy(t.work.Im[t.size*t.width:], t.work.Im)
		t.mix(spectra, t.work, rows)
	}
}

// Inverse returns a function that sets values to the fields whose spectra are gain[bin]·spectra[bin]. It needs a gain
// for every bin, real in the mean and Nyquist bins, and first zeroes the imaginary parts of the spectra in those two.
func (t *Transform) Inverse(gain []complex128) func(values []float64, spectra Complex) {
	scale := complex(1/float64(t.n), 0)
	rows := make([]mixing, (t.n+1)/2)
	for bin := range rows {
		switch g := scale * gain[bin]; {
		case t.n%2 == 0:
			turn := 1i * cmplx.Conj(root(bin, t.n))
			rows[bin] = mixing{g * (1 + turn), scale * cmplx.Conj(gain[t.size-bin]) * (1 - turn)}
		case bin == 0:
			rows[bin] = mixing{g, 0}
		default:
			// An odd field is the real part of the sum over one side of its spectrum, doubled.
			rows[bin] = mixing{2 * g, 0}
		}
	}
	return func(values []float64, spectra Complex) {
		clear(spectra.Im[:t.width])
		if t.n%2 == 0 {
			clear(spectra.Im[t.size*t.width:])
		}
		t.mix(t.work, spectra, rows)
		t.fft(t.asComplex(values, t.discard).swapped(), t.work.swapped())
	}
}

// mixing is a·x + b·conj(y), for two rows x and y.
type mixing struct{ a, b complex128 }

// mix sets row k of dst to the mixing of rows k and n/2−k of src, and the rows that have no mixing to zero.
func (t *Transform) mix(dst, src Complex, rows []mixing) {
	n := len(rows) * t.width
	active.mixRows(dst, src, rows, t.n/2, t.width)
	clear(dst.Re[n:])
	clear(dst.Im[n:])
}
