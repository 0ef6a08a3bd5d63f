package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/study"
)

// Evidence is what pdekit ships of one experiment: its record, and the rulings on its claims.
type Evidence struct {
	Experiment string
	// Record is nil if pdekit ships none under the experiment's own name. A variant's may still bear on the claims.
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
	if record, ok := shipped[experiment]; ok {
		e.Record = &record
	}
	return e, err
}

// Parts returns the record's, and then the ledger's.
func (e Evidence) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{study.Text(fmt.Sprintf("pdekit ships no record of %q in full. To make one: pdekit run %[1]s --scale paper --record FILE", e.Experiment))}
	if e.Record != nil {
		parts = e.Record.Parts()
		for i, drawn := range e.Record.figures() {
			parts = slices.Insert(parts, 1+i, fmt.Stringer(drawn))
		}
	}
	if len(e.Ledger) == 0 {
		return parts
	}
	return slices.Concat(parts, e.Ledger.Parts())
}

func (e Evidence) String() string { return asText(e.Parts()) }

// figures redraws the main figures of a shipped record, where they need no more than its numbers.
func (r Record) figures() []figure.Figure {
	f := r.Findings()
	f.Settings = "Recorded. " + f.Settings
	switch r.Experiment {
	case "headline":
		return []figure.Figure{HeadlineResult{Findings: f}.Figure2a()}
	case "pushforward":
		return []figure.Figure{PushforwardResult{Findings: f}.Figure1()}
	case "capacity":
		return []figure.Figure{CapacityResult{Findings: f}.Figure2b()}
	case "nonredundancy":
		return []figure.Figure{NonRedundancyResult{Findings: f}.Figure4()}
	case "underresolution":
		return []figure.Figure{UnderResolutionResult{Findings: f}.Advantage()}
	case "conditioning":
		return TransferFindings{f}.conditioningFigures()
	case "relevance":
		return []figure.Figure{TransferFindings{f}.Curves()}
	case "resolution":
		return []figure.Figure{ResolutionResult{Resolution{Points: f.Conditions[0].Points}, f}.Figure8()}
	case "geometry":
		return []figure.Figure{GeometryOf(r).Figure9(), GeometryOf(r).Horizon()}
	case "lossscale":
		return []figure.Figure{LossScaleResult{Findings: f}.Figure()}
	case "validity":
		return []figure.Figure{ValidityResult{Findings: f}.Figure(LongStepSeries), ValidityResult{Findings: f}.Figure(CoarseGridSeries)}
	}
	return nil
}
