package solve

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/floats"
)

// RandomFields returns count smooth fields, Σ (aₖ cos kθ + bₖ sin kθ)/k for k from 1 to modes, where θ goes once round
// the grid and each a and b is standard normal. Each is scaled so that its largest |u| on the grid is the amplitude.
// Waves that the grid cannot hold, those with k ≥ N/2, are left out. Field i depends on the seed and i, not on count.
func RandomFields(grid field.Grid, count, modes int, amplitude float64, seed uint64) []field.Field {
	var fields []field.Field
	for i := range count {
		if grid.N < 1 {
			fields = append(fields, field.Field{Grid: grid})
			continue
		}
		var key [32]byte
		binary.LittleEndian.PutUint64(key[:], seed)
		binary.LittleEndian.PutUint64(key[8:], uint64(i))
		rng := rand.New(rand.NewChaCha8(key))
		bins := make([]complex128, grid.Bins())
		for k := 1; k <= modes && 2*k < grid.N; k++ {
			bins[k] = complex(rng.NormFloat64()/float64(k), -rng.NormFloat64()/float64(k))
		}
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
