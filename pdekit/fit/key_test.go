package fit

import (
	"fmt"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// The first version gave this run this key. A change of ours or of a library's that moves it retrains all that users
// have stored: if the arithmetic is the same, name the release in computesAs.
func TestAReleasedRunKeepsItsKey(t *testing.T) {
	b := graphtest.Backend(t)
	if !b.Info.SIMD {
		t.Skip("the key is that of a build with GOEXPERIMENT=simd")
	}
	pairs := field.NewTrajectories(field.Circle(8), []float64{0, 0.25}, 2)
	for i := range pairs.Values {
		pairs.Values[i] = float64(i*i%7) / 8
	}
	residual := objective.CrankNicolson(equation.MustParse("u_t = -u*u_x + 0.02*u_xx"))
	jobs := must(Jobs(t.Context(), b, must(NewData(pairs, objective.AsGiven)), surrogate.FNO{Width: 4, Modes: 3}, residual, Settings{Weight: 0.1, Density: 0.5}))
	const want = "4efb732596fde722e899f83ae15f70caaf30dd55f506c98a72a913b2e0013c5b"
	if got := fmt.Sprintf("%x", [32]byte(PortableKeys(jobs)[0])); got != want {
		t.Errorf("got %s with the libraries %v", got, libraries())
	}
}
