package field

import (
	"sync"

	"github.com/pdekit/lab/pdekit/internal/batch"
)

// transforms is what the spectral operations on one grid need. To make it takes ten times as long as to use it.
// It holds work space, so it serves one goroutine.
type transforms struct {
	batch.Transformer
	grid     Grid
	values   []float64
	spectrum batch.Complex
	forward  func(batch.Complex, []float64)
	inverses map[Order]func([]float64, batch.Complex)
}

// idle holds the transforms that no call is using, by grid. The garbage collector empties it.
var idle = sync.Pool{New: func() any { return &map[Grid]*transforms{} }}

// mostKept bounds the grids in a set of idle transforms, and the derivatives of each.
const mostKept = 8

// withTransforms lends use the grid's transforms.
func (g Grid) withTransforms(use func(*transforms)) {
	kept := idle.Get().(*map[Grid]*transforms)
	use(keep(*kept, g, func() *transforms {
		t := batch.New(g.Dims(), 1)
		return &transforms{t, g, t.NewValues(), t.NewSpectra(), t.Forward(g.DerivativeSymbol(0)), map[Order]func([]float64, batch.Complex){}}
	}))
	idle.Put(kept)
}

// keep returns what is under a key, and makes it first if it is missing.
func keep[K comparable, V any](kept map[K]V, key K, create func() V) V {
	value, ok := kept[key]
	if !ok {
		if len(kept) == mostKept {
			clear(kept)
		}
		value = create()
		kept[key] = value
	}
	return value
}

// analyse sets the spectrum to that of some values.
func (t *transforms) analyse(values []float64) {
	clear(t.values)
	t.Put(t.values, 0, values)
	t.forward(t.spectrum, t.values)
}

// synthesise returns a derivative of the field that has the spectrum.
func (t *transforms) synthesise(order Order) Field {
	inverse := keep(t.inverses, order, func() func([]float64, batch.Complex) { return t.Inverse(t.grid.PartialSymbol(order)) })
	inverse(t.values, t.spectrum)
	f := Field{Grid: t.grid, Values: make([]float64, t.grid.Points())}
	t.Get(f.Values, t.values, 0)
	return f
}
