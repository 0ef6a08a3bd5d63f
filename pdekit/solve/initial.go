package solve

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/floats"
)

// RandomFields returns count smooth fields, Σ (aₖ cos kθ + bₖ sin kθ)/k for k from 1 to modes, where θ goes once round
// the grid and each a and b is standard normal. Each is scaled so that its largest |u| on the grid is the amplitude.
// Waves that the grid cannot hold, those with k ≥ N/2, are left out. Field i depends on the seed and i, not on count.
//
// In two dimensions the sum is over the whole wave vectors k with 0 < |k| ≤ modes, one of each opposite pair, and each
// term is divided by |k|.
func RandomFields(grid field.Grid, count, modes int, amplitude float64, seed uint64) []field.Field {
	var fields []field.Field
	for i := range count {
		if slices.Min(grid.Dims()) < 1 {
			fields = append(fields, field.Field{Grid: grid})
			continue
		}
		var key [32]byte
		binary.LittleEndian.PutUint64(key[:], seed)
		binary.LittleEndian.PutUint64(key[8:], uint64(i))
		rng := rand.New(rand.NewChaCha8(key))
		bins := make([]complex128, grid.Bins())
		eachWave(grid, modes, func(bin int, length float64) {
			z := complex(rng.NormFloat64()/length, -rng.NormFloat64()/length)
			if _, j := grid.Wave(bin); grid.Planar() && j == 0 {
				z *= 2 // Its opposite has a bin too, which stays empty, and the inverse takes their mean.
			}
			bins[bin] = z
		})
		f := field.FromSpectrum(grid, bins)
		if peak := floats.Norm(f.Values, math.Inf(1)); peak > 0 {
			for j, v := range f.Values {
				f.Values[j] = v / peak * amplitude
			}
		}
		fields = append(fields, f)
	}
	return fields
}

// eachWave visits one of each pair of opposite waves that the grid holds and whose length is from 1 to modes, in an
// order that does not depend on the number of points.
func eachWave(grid field.Grid, modes int, visit func(bin int, length float64)) {
	for bin := range grid.Bins() {
		i, j := grid.Wave(bin)
		if length := math.Sqrt(float64(i*i + j*j)); (j > 0 || i > 0) && length <= float64(modes) && grid.Below(bin, 2) {
			visit(bin, length)
		}
	}
}
