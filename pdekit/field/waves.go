package field

import (
	"cmp"
	"math"
)

// Bins is the length of a real field's spectrum. In one dimension the bins are the waves 0 to N/2. In two they are
// laid out as by NumPy's rfft2: [N, Y.N/2+1], with the negative waves in x after the others. Bin 0 is the mean.
func (g Grid) Bins() int {
	if g.Planar() {
		return g.N * (g.Y.N/2 + 1)
	}
	return g.N/2 + 1
}

// Wave returns how many times a bin's wave goes round the domain in x and in y. Only i can be negative.
func (g Grid) Wave(bin int) (i, j int) {
	if !g.Planar() {
		return bin, 0
	}
	half := g.Y.N/2 + 1
	if i, j = bin/half, bin%half; 2*i > g.N {
		i -= g.N
	}
	return i, j
}

// Wavenumber returns the length |k| of a bin's wave vector, which in one dimension is 2π·bin/Period.
func (g Grid) Wavenumber(bin int) float64 {
	i, j := g.Wave(bin)
	if !g.Planar() {
		return g.along(i)
	}
	return math.Hypot(g.along(i), g.Y.Grid().along(j))
}

// along returns the wavenumber of a wave that goes i times round x.
func (g Grid) along(i int) float64 { return float64(i) * (2 * math.Pi / g.Period) }

// Below reports whether a bin's wave goes round fewer than N/parts times, in each direction.
// With 2 parts it is not a Nyquist wave, and with 3 the two-thirds rule keeps it.
func (g Grid) Below(bin, parts int) bool {
	i, j := g.Wave(bin)
	return parts*max(i, -i) < g.N && parts*j < max(g.Y.N, 1)
}

// paired reports whether a bin also stands for the opposite wave, which is then not stored.
func (g Grid) paired(bin int) bool {
	i, j := g.Wave(bin)
	if g.Planar() {
		return 2*j%g.Y.N != 0
	}
	return 2*i%g.N != 0
}

// Order says which derivative is meant: X times in x and Y times in y, of the Laplacian taken Laplacians times.
// In one dimension the Laplacian is the second derivative in x, and nothing varies with y.
type Order struct{ X, Y, Laplacians int }

// Total counts the derivatives, of which a Laplacian is two.
func (o Order) Total() int { return o.X + o.Y + 2*o.Laplacians }

// Then returns the order of one derivative after the other.
func (o Order) Then(p Order) Order { return Order{o.X + p.X, o.Y + p.Y, o.Laplacians + p.Laplacians} }

// Compare sorts orders, the lowest total first.
func (o Order) Compare(p Order) int {
	return cmp.Or(o.Total()-p.Total(), o.Y-p.Y, o.Laplacians-p.Laplacians)
}

// DerivativeSymbol is [Grid.PartialSymbol] for a derivative in x.
func (g Grid) DerivativeSymbol(order int) []complex128 { return g.PartialSymbol(Order{X: order}) }

// PartialSymbol returns, for each bin, what the derivative multiplies a spectrum by: (ikₓ)^X·(ik_y)^Y·(−|k|²)^Laplacians.
// An odd order is 0 at its direction's Nyquist wave, whose odd derivatives are zero at every point.
func (g Grid) PartialSymbol(o Order) []complex128 {
	symbol := make([]complex128, g.Bins())
	if !g.Planar() {
		for bin := 0; o.Y == 0 && bin < len(symbol); bin++ {
			symbol[bin] = g.power(bin, o.Total())
		}
		return symbol
	}
	y, half := g.Y.Grid(), g.Y.N/2+1
	inY := y.DerivativeSymbol(o.Y)
	for row := 0; row < len(symbol); row += half {
		i, _ := g.Wave(row)
		inX, kx := g.power(i, o.X), g.along(i)
		for j, s := range inY {
			s *= inX
			for range o.Laplacians {
				s *= complex(-kx*kx-y.along(j)*y.along(j), 0)
			}
			symbol[row+j] = s
		}
	}
	return symbol
}

// power returns (ik)^order for the wave that goes i times round x.
func (g Grid) power(i, order int) complex128 {
	if order%2 == 1 && 2*i == g.N {
		return 0
	}
	return [4]complex128{1, 1i, -1, -1i}[order&3] * complex(math.Pow(g.along(i), float64(order)), 0)
}
