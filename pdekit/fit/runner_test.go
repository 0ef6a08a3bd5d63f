package fit

import (
	"runtime"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func TestMemoryDoesNotGrowWithTheNumberOfModels(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	data := field.NewTrajectories(field.Torus(48, 48), []float64{0, 1}, 4)
	for i := range data.Values {
		data.Values[i] = float64(i % 7)
	}
	// liveAfter uses ever narrower models, and returns the bytes that stay in use.
	liveAfter := func(widths ...int) uint64 {
		for _, width := range widths {
			jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), surrogate.FNO{Width: width}, nil, Settings{Updates: 1}))
			must(Trained{Job: jobs[0], Outcome: must(Train(t.Context(), jobs, nil))[0]}.Step(t.Context(), data.Starts(), nil))
		}
		var m runtime.MemStats
		for range 3 {
			runtime.GC()
		}
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	if four, eight := liveAfter(25, 24, 23, 22), liveAfter(21, 20, 19, 18); eight > four {
		t.Errorf("%d MB stay in use after four models, and %d MB after eight", four>>20, eight>>20)
	}
}
