package study

import (
	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/provenance"
)

// record notes runs for a report's provenance. Those that the store holds had this backend too, since it is in their key.
func (p Protocol) record(what string, b backend.Backend, data datasets.Splits) {
	provenance.Record(func() provenance.Step {
		step := data.Step(what, provenance.SeedsFrom(p.Training.Seed, p.Seeds)...)
		step.Scale, step.Backend = string(p.Scale), b.Info.Name+" on "+b.Info.Instructions
		return step
	})
}
