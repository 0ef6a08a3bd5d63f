package bench_test

import (
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/bench"
)

// The figures are those of events() in peers.py.
func TestSyntheticIsThePeersTable(t *testing.T) {
	e := bench.Synthetic(1000, 7)
	events := len(slices.DeleteFunc(e.Y, func(event bool) bool { return !event }))
	if e.X[6][999] != 0.9905868308722987 || events != 605 {
		t.Errorf("the last cell is %v, and there are %d events", e.X[6][999], events)
	}
}
