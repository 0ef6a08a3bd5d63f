package paper

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

//go:embed recorded/*.json
var recorded embed.FS

// Records holds records by name. That is the experiment's name in pdekit run, with a suffix for a variant of it.
type Records map[string]Record

// Of returns an experiment's records, in the order of their names.
func (all Records) Of(experiment string) (records []Record) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name == experiment || all[name].Experiment == experiment {
			records = append(records, all[name])
		}
	}
	return records
}

// Shipped returns the records that come with pdekit.
func Shipped() (Records, error) {
	files, err := fs.ReadDir(recorded, "recorded")
	records := Records{}
	for i := 0; i < len(files) && err == nil; i++ {
		name := strings.TrimSuffix(files[i].Name(), ".json")
		records[name], err = Recorded(name)
	}
	return records, err
}

// Recorded returns the record that pdekit ships of an experiment, by its name in pdekit run.
func Recorded(experiment string) (Record, error) {
	text, err := recorded.ReadFile("recorded/" + experiment + ".json")
	if err != nil {
		return Record{}, fmt.Errorf("pdekit has no record of %q: run it at paper scale yourself", experiment)
	}
	return DecodeRecord(text)
}
