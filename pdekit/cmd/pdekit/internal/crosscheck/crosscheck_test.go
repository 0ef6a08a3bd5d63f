package crosscheck

import (
	"errors"
	"math"
	"testing"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
)

func TestTwoSoundBackendsAgree(t *testing.T) {
	stock, err := backend.Open("go:stock")
	if err != nil {
		t.Fatal(err)
	}
	stock.Info = graphtest.Accelerator(t).Info
	checks, err := Run(t.Context(), stock, graphtest.Backend(t))
	if err != nil || len(checks) != 8 {
		t.Fatal(checks, err)
	}
	t.Logf("%+v", checks)
	for _, c := range checks {
		if !c.Passed() {
			t.Errorf("%+v", c)
		}
	}
}

// coarse rounds every constant to TF32's ten bits.
type (
	coarse         struct{ compute.Backend }
	coarseBuilder  struct{ compute.Builder }
	coarseFunction struct{ compute.Function }
)

func (c coarse) Builder(name string) compute.Builder { return coarseBuilder{c.Backend.Builder(name)} }
func (c coarseBuilder) Main() compute.Function       { return coarseFunction{c.Builder.Main()} }

func (c coarseFunction) Constant(flat any, dims ...int) (compute.Value, error) {
	if values, ok := flat.([]float32); ok && len(dims) > 0 {
		rounded := make([]float32, len(values))
		for i, v := range values {
			rounded[i] = math.Float32frombits((math.Float32bits(v) + 1<<12) >> 13 << 13)
		}
		flat = rounded
	}
	return c.Function.Constant(flat, dims...)
}

func TestTF32WouldBeCaught(t *testing.T) {
	subject := graphtest.Backend(t)
	subject.Backend = coarse{subject.Backend}
	data, err := datasets.Burgers.Headline(t.Context())
	got, errSubject := passes(subject, data.Test.Select(0, 1))
	want, errReference := passes(graphtest.Backend(t), data.Test.Select(0, 1))
	if err := errors.Join(err, errSubject, errReference); err != nil {
		t.Fatal(err)
	}
	checks := compare(got, want)
	if t.Logf("%+v", checks); checks[0].Passed() || checks[1].Passed() {
		t.Errorf("got %+v", checks)
	}
}
