package bench_test

import (
	"context"
	"errors"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/bench"
)

// On a fake clock, two copies that each take 3 ms a unit, after a slow start, make 1.5 ms of the machine.
func TestTimeLeavesOutTheStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ms, err := bench.Time(t.Context(), func(ctx context.Context, did func(int)) error {
			for time.Sleep(time.Minute); ctx.Err() == nil; did(10) {
				time.Sleep(30 * time.Millisecond)
			}
			return ctx.Err()
		}, 2, time.Second)
		if err != nil || math.Abs(ms-1.5) > 1e-9 {
			t.Errorf("got %g, %v", ms, err)
		}
	})
}

func TestWorkThatFailsGivesNoTime(t *testing.T) {
	for _, failure := range []error{errors.New("broken"), nil} {
		if ms, err := bench.Time(t.Context(), func(context.Context, func(int)) error { return failure }, 2, time.Second); err == nil {
			t.Errorf("got %g", ms)
		}
	}
}
