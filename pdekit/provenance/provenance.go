// Package provenance notes what a program ran, so that a report can end with it.
//
// The library records each data set that it makes or reads, and each study, whether its runs are trained or found in
// the store. Outside a report, recording does nothing and costs nothing.
package provenance

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Variable is the environment variable that names the log: an existing file, to which every cell adds its steps.
const Variable = "PDEKIT_PROVENANCE"

// Step is one thing that a program did. A field that does not apply stays empty.
type Step struct {
	// What is the kind of step, such as "comparison", and Data says what it worked on.
	What, Data string
	// Hash is the data's SHA-256, in hexadecimal.
	Hash           string
	Scale, Backend string
	Seeds          []uint64
}

// Record adds a step to the log. It calls step, which may be slow, only if there is a log.
// A failure to write is said on standard error, which a report shows, and stops no work.
func Record(step func() Step) {
	log, err := os.OpenFile(os.Getenv(Variable), os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err == nil {
		err = errors.Join(json.NewEncoder(log).Encode(step()), log.Close()) // One write, so steps never interleave.
	}
	if err != nil {
		_, _ = fmt.Fprintln(os.Stderr, "This step is missing from the report's provenance:", err)
	}
}

// SeedsFrom returns count seeds, counting up from first.
func SeedsFrom(first uint64, count int) []uint64 {
	seeds := make([]uint64, count)
	for i := range seeds {
		seeds[i] = first + uint64(i)
	}
	return seeds
}

// Log is steps in the order in which they first ran.
type Log []Step

// Read returns the steps of a log, each once.
func Read(r io.Reader) (Log, error) {
	var log Log
	seen := map[string]bool{}
	for decoder := json.NewDecoder(r); ; {
		var step Step
		if err := decoder.Decode(&step); errors.Is(err, io.EOF) {
			return log, nil
		} else if err != nil {
			return nil, fmt.Errorf("the log of provenance is damaged, perhaps by a full disk: %w", err)
		}
		if key := fmt.Sprintf("%#v", step); !seen[key] {
			log, seen[key] = append(log, step), true
		}
	}
}
