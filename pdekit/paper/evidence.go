package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/study"
)

// Evidence is what pdekit ships of one experiment: its record, and the rulings on its claims.
type Evidence struct {
	Experiment string
	// Record is nil if pdekit ships none.
	Record *Record
	Ledger Ledger
}

// Evidenced returns the evidence of an experiment, by its name in pdekit run. A notebook shows it beside what it has just computed.
func Evidenced(experiment string) (Evidence, error) {
	ledger, err := Claims()
	if err != nil {
		return Evidence{}, err
	}
	shipped, err := Shipped()
	e := Evidence{Experiment: experiment, Ledger: ledger.Of(experiment)}
	if records := shipped.Of(experiment); records != nil {
		e.Record = &records[0]
	} else if len(e.Ledger) == 0 && err == nil {
		err = fmt.Errorf("pdekit has no record or claim of %q: pdekit run lists the experiments", experiment)
	}
	return e, err
}

// Parts returns the record's, and then the ledger's.
func (e Evidence) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{study.Text(fmt.Sprintf("pdekit ships no record of this. To make one: pdekit run %s --scale paper --record FILE", e.Experiment))}
	if e.Record != nil {
		parts = e.Record.Parts()
	}
	if len(e.Ledger) == 0 {
		return parts
	}
	return slices.Concat(parts, e.Ledger.Parts())
}

func (e Evidence) String() string { return asText(e.Parts()) }
