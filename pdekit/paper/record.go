package paper

import (
	"embed"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/internal/build"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Report is the result of any of the first paper's experiments.
type Report interface {
	fmt.Stringer
	Parts() []fmt.Stringer
	Found() Findings
}

// Record is the tables and the summary of a run that takes too long to repeat in a notebook, with what produced them.
type Record struct {
	// Format is the version of this layout, 1.
	Format                              int
	Settings, Commit, Backend, Hardware string
	Tables                              []table.Table
	Summary                             string
}

// NewRecord returns the record of the parts of a result that this program has just computed.
func NewRecord(settings string, parts []fmt.Stringer) (Record, error) {
	info, err := backend.Describe()
	r := Record{
		Format: 1, Settings: settings, Commit: build.Commit(), Backend: info.Name,
		Hardware: fmt.Sprintf("%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), info.Instructions),
	}
	for _, part := range parts {
		switch part := part.(type) {
		case table.Table:
			r.Tables = append(r.Tables, part)
		case study.Text:
			r.Summary += part.String()
		}
	}
	return r, err
}

//go:embed recorded
var recorded embed.FS

// Recorded returns the paper-scale record that pdekit ships of an experiment, by its name in pdekit run.
func Recorded(experiment string) (Record, error) {
	text, err := recorded.ReadFile("recorded/" + experiment + ".json")
	if err != nil {
		return Record{}, fmt.Errorf("pdekit has no record of %q: run it at paper scale yourself", experiment)
	}
	var r Record
	err = json.Unmarshal(text, &r)
	return r, err
}

// Parts returns what a notebook shows, each labelled as recorded.
func (r Record) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{study.Text(fmt.Sprintf("Recorded, and not computed now: commit %s, backend %s, %s. %s", r.Commit, r.Backend, r.Hardware, r.Settings))}
	for _, t := range r.Tables {
		t.Caption = "Recorded. " + t.Caption
		parts = append(parts, t)
	}
	return append(parts, study.Text("Recorded:\n"+r.Summary))
}

func (r Record) String() string { return asText(r.Parts()) }
