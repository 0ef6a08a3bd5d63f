package price

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pdekit/lab/pdekit/store"
)

// testdata/store-1 was written by format 1, and every later release must open it.
func TestAFitOfFormatOneOpens(t *testing.T) {
	t.Setenv("PDEKIT_STORE", "testdata/store-1")
	s, err := store.Default()
	if err != nil {
		t.Fatal(err)
	}
	want := outcome{Predictions: []float64{2, 0.5}, Moves: []Moves{{Up: 3, Down: 1}}, Effects: [][]float32{{-1, 0.25}}}
	if got, _, err := store.Get[outcome](s, store.KeyOf("sample")); err != nil || !cmp.Equal(got, want) || got.StoreKind() != store.Fit {
		t.Errorf("got %+v, %v", got, err)
	}
}
