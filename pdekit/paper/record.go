package paper

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/internal/build"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
	"github.com/pdekit/lab/pdekit/table"
)

// Report is the result of any of the first paper's experiments.
type Report interface {
	fmt.Stringer
	Parts() []fmt.Stringer
	Found() Findings
}

const recordFormat = 2

// Record is the result of a run that takes too long to repeat in a notebook, with what produced it.
type Record struct {
	// Format is the version of this layout, 2. A record of format 1 has no Invocation and no Numbers.
	Format int
	Invocation
	Settings, Commit, Backend, Hardware string
	// GPU says that the backend ran on one.
	GPU     bool `json:",omitempty"`
	Tables  []table.Table
	Summary string
	Numbers
}

// Invocation is what pdekit run was asked for.
type Invocation struct {
	Experiment string      `json:",omitempty"`
	Scale      study.Scale `json:",omitempty"`
	// Set has the value of each --set, by its name in lower case.
	Set map[string]string `json:",omitempty"`
}

// Command returns the command line that repeats the run.
func (i Invocation) Command() string {
	command := fmt.Sprintf("pdekit run %s --scale %s", i.Experiment, i.Scale)
	for _, name := range slices.Sorted(maps.Keys(i.Set)) {
		command += fmt.Sprintf(" --set %s=%s", name, i.Set[name])
	}
	return command
}

// NewRecord returns the record of the parts of a result that this program has just computed.
// The caller adds its Invocation and its Numbers, without which it settles no claim.
func NewRecord(settings string, parts []fmt.Stringer) (Record, error) {
	info, err := backend.Describe()
	r := Record{
		Format: recordFormat, Settings: settings, Commit: build.Commit(), Backend: info.Name, GPU: info.Accelerator,
		Hardware: fmt.Sprintf("%s, %d cores, %s", runtime.GOOS, runtime.NumCPU(), info.Instructions),
	}
	for _, part := range parts {
		switch part := part.(type) {
		case table.Table:
			r.Tables = append(r.Tables, part)
		case study.Text:
			r.Summary += either(r.Summary == "", "", "\n") + part.String()
		case sweep.Count:
			r.Hardware += either(part.Elsewhere == "", "", ", with runs trained by "+part.Elsewhere)
		}
	}
	return r, err
}

// deepBreak matches the line breaks inside a table, a condition or a curve. JSON's strings hold none.
var deepBreak = regexp.MustCompile(`\n\t{3,}|\n\t\t([}\]])`)

// Encode returns the record as JSON, with a line for each table, condition and measure.
func (r Record) Encode() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "\t")
	return append(deepBreak.ReplaceAll(text, []byte("$1")), '\n'), err
}

// DecodeRecord reads a record of format 1 or 2.
func DecodeRecord(text []byte) (Record, error) {
	var version struct{ Format int }
	err := json.Unmarshal(text, &version)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Record{}, fmt.Errorf("it is not a record, or is damaged at byte %d (%w): write one with pdekit run NAME --record FILE", syntax.Offset, err)
	}
	if err != nil || version.Format < 1 {
		return Record{}, errors.New("it is not a record: write one with pdekit run NAME --record FILE")
	}
	if version.Format > recordFormat {
		return Record{}, fmt.Errorf("it is a record of format %d, and this pdekit reads up to %d: upgrade pdekit", version.Format, recordFormat)
	}
	var r Record
	if err := json.Unmarshal(text, &r); err != nil {
		return Record{}, fmt.Errorf("the record is damaged, so write it again with pdekit run: %w", err)
	}
	return r, nil
}

// Origin gives the command, commit, backend and hardware that made the record.
func (r Record) Origin() string {
	return either(r.Experiment == "", "", "`"+r.Command()+"` at ") + fmt.Sprintf("commit %s, backend %s, %s", r.Commit, r.Backend, r.Hardware)
}

// Parts returns what a notebook shows, each labelled as recorded.
func (r Record) Parts() []fmt.Stringer {
	parts := []fmt.Stringer{study.Text(fmt.Sprintf("Recorded, and not computed now: %s. %s", r.Origin(), r.Settings))}
	for _, t := range r.Tables {
		t.Caption = "Recorded. " + t.Caption
		parts = append(parts, t)
	}
	return append(parts, study.Text("Recorded:\n"+r.Summary))
}

func (r Record) String() string { return asText(r.Parts()) }
