package boost

import (
	"testing"

	"github.com/janpfeifer/must"
)

// BenchmarkKernels times a booster of the wildfire table's size on one core, with each set that this processor has.
func BenchmarkKernels(b *testing.B) {
	defer func(set *kernels) { active = set }(active)
	x, y, signs := noisyTable(26681, 6)
	fit := func() *Booster { return must.M1(Binary(b.Context(), x, events(y), Settings{Signs: signs, Workers: 1})) }
	booster := fit()
	for _, active = range supported {
		b.Run(active.name+"/fit", func(b *testing.B) {
			for b.Loop() {
				fit()
			}
		})
		b.Run(active.name+"/predict", func(b *testing.B) {
			for b.Loop() {
				booster.Predict(x)
			}
		})
	}
}
