package study

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pdekit/lab/pdekit/store"
)

// testdata/store-1 was written by format 1, and every later release must open it.
func TestAScoreOfFormatOneOpens(t *testing.T) {
	t.Setenv("PDEKIT_STORE", "testdata/store-1")
	s, err := store.Default()
	if err != nil {
		t.Fatal(err)
	}
	want := storedScore{OneStep: 1e-3, Rollout: math.Inf(1), ByStep: []float64{1e-3, math.Inf(1)}, Cost: time.Microsecond}
	if got, _, err := store.Get[storedScore](s, store.KeyOf("sample")); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
