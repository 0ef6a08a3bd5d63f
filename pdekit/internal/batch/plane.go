package batch

import (
	"math/cmplx"
	"slices"
)

// Transformer takes a batch of real fields to their spectra and back. [Transform] documents the methods.
type Transformer interface {
	NewValues() []float64
	NewSpectra() Complex
	Put(values []float64, lane int, field []float64)
	Get(field, values []float64, lane int)
	Forward(gain []complex128) func(spectra Complex, values []float64)
	Inverse(gain []complex128) func(values []float64, spectra Complex)
}

// New returns the transform of width fields with the given numbers of points, along one direction or two.
func New(dims []int, width int) Transformer {
	if len(dims) == 1 {
		return NewTransform(dims[0], width)
	}
	nx, ny := dims[0], dims[1]
	p := &plane{Transform: NewTransform(ny, nx*width), nx: nx, half: ny/2 + 1, fields: width}
	ones := slices.Repeat([]complex128{1}, p.half)
	p.toLines, p.fromLines = p.Transform.Forward(ones), p.Transform.Inverse(ones)
	p.alongX, p.lines, p.turned = newFFT(nx, p.half*width), p.NewSpectra(), p.NewSpectra()
	return p
}

// plane transforms fields laid out [x, y] to spectra laid out [kx, ky, field], where ky goes up to ny/2.
//
// Each line of constant x is a lane of a real transform along y. The result is transposed, and each ky is then a lane
// of a complex one along x. So a single field already fills the vectors.
type plane struct {
	*Transform
	nx, half, fields int
	toLines          func(Complex, []float64)
	fromLines        func([]float64, Complex)
	alongX           fft
	// lines is [ky, x, field] and turned is [x, ky, field].
	lines, turned Complex
}

func (p *plane) Put(values []float64, lane int, field []float64) {
	for x := range p.nx {
		p.Transform.Put(values, x*p.fields+lane, field[x*p.n:][:p.n])
	}
}

func (p *plane) Get(field, values []float64, lane int) {
	for x := range p.nx {
		p.Transform.Get(field[x*p.n:][:p.n], values, x*p.fields+lane)
	}
}

func (p *plane) Forward(gain []complex128) func(spectra Complex, values []float64) {
	gains := p.spread(gain, 1)
	return func(spectra Complex, values []float64) {
		p.toLines(p.lines, values)
		p.transpose(p.turned, p.lines, p.half, p.nx)
		p.alongX(spectra, p.turned)
		Product(spectra, gains, spectra)
	}
}

func (p *plane) Inverse(gain []complex128) func(values []float64, spectra Complex) {
	gains := p.spread(gain, 1/float64(p.nx))
	return func(values []float64, spectra Complex) {
		p.makeReal(spectra)
		Product(p.lines, gains, spectra)
		p.alongX(p.turned.swapped(), p.lines.swapped())
		p.transpose(p.lines, p.turned, p.nx, p.half)
		p.fromLines(values, p.lines)
	}
}

// spread returns scale times the gains in every lane.
func (p *plane) spread(gain []complex128, scale float64) Complex {
	gains := p.NewSpectra()
	for bin, g := range gain {
		for lane := range p.fields {
			gains.Set(bin*p.fields+lane, complex(scale*real(g), scale*imag(g)))
		}
	}
	return gains
}

// makeReal removes what no real field has. Where ky is 0 or ny/2, the bins ±kx are both stored and must be conjugates.
// No nonlinear term sees a difference between them, so under an unstable symbol it would grow without limit.
func (p *plane) makeReal(spectra Complex) {
	for ky := 0; 2*ky <= p.n; ky += (p.n + 1) / 2 {
		for kx := 0; 2*kx <= p.nx; kx++ {
			i, j := (kx*p.half+ky)*p.fields, ((p.nx-kx)%p.nx*p.half+ky)*p.fields
			for lane := range p.fields {
				z := spectra.At(i+lane) + cmplx.Conj(spectra.At(j+lane))
				spectra.Set(j+lane, complex(real(z)/2, -imag(z)/2))
				spectra.Set(i+lane, complex(real(z)/2, imag(z)/2))
			}
		}
	}
}

// transpose sets dst, [column, row, field], to src, [row, column, field].
func (p *plane) transpose(dst, src Complex, rows, columns int) {
	for lane := range p.fields {
		transpose(dst.Re[lane:], src.Re[lane:], rows, columns, p.fields)
		transpose(dst.Im[lane:], src.Im[lane:], rows, columns, p.fields)
	}
}

// transpose moves every step-th number. It takes a few rows at a time, so that it writes whole cache lines.
func transpose(dst, src []float64, rows, columns, step int) {
	across, down := columns*step, rows*step
	row := 0
	for ; step == 1 && row+8 <= rows; row += 8 {
		line := func(i int) []float64 { return src[(row+i)*across:][:columns] }
		a, b, c, d, e, f, g, h := line(0), line(1), line(2), line(3), line(4), line(5), line(6), line(7)
		for i := range columns {
			out := (*[8]float64)(dst[i*down+row:])
			out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]
		}
	}
	for ; row < rows; row++ {
		for i := range columns {
			dst[i*down+row*step] = src[row*across+i*step]
		}
	}
}
