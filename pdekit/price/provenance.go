package price

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/store"
)

// record notes a complete study for a report's provenance.
func (s Study) record() {
	provenance.Record(func() provenance.Step {
		seeds := 1 // Given folds leave only the resamples to draw.
		if slices.ContainsFunc(s.Protocols, func(p Protocol) bool { return p.Folds == nil }) {
			seeds = s.Foldings
		}
		s.Auxiliary.BatchScaler = false // It is in the keys, and is no part of the data.
		keys := s.contentKeys(s.batch())
		key := store.KeyOf("columns", keys.target, keys.drivers, keys.free, keys.auxiliary)
		return provenance.Step{
			What: "price of a prior", Data: s.titled(fmt.Sprintf("%s on %d rows", s.Target.Name, s.rows())), Hash: fmt.Sprintf("%x", key[:]),
			Scale: string(s.scale), Backend: "boosted trees on the CPU", Seeds: provenance.SeedsFrom(s.Seed, seeds),
		}
	})
}
