package spectral_test

import (
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/spectral"
)

func TestAStencilOfOneTapShiftsEachMemberItsOwnWay(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		nx, ny := rapid.IntRange(1, 20).Draw(r, "nx"), rapid.IntRange(1, 20).Draw(r, "ny")
		h, kernel, want := graphtest.Normal(2*nx*ny, 1, 1), make([]float64, 2*25), make([]float64, 2*nx*ny)
		for m := range 2 {
			tap := rapid.IntRange(0, 24).Draw(r, "tap")
			kernel[25*m+tap] = 1
			for at := range nx * ny {
				want[m*nx*ny+at] = h[(m*nx+(at/ny+tap/5-2+2*nx)%nx)*ny+(at%ny+tap%5-2+2*ny)%ny]
			}
		}
		graphtest.Near(t, "the shifted states", graphtest.Eval(t, kernel, func(k *graph.Node) *graph.Node {
			return spectral.Stencil(spectral.Constant(k, h, 2, 1, 1, nx, ny), graph.Reshape(k, 2, 5, 5, 1, 1))
		}), want, 2e-6)
	})
}
