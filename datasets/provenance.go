package datasets

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/store"
)

// Step describes a use of the splits, with a hash of all that they hold.
func (s Splits) Step(what string, seeds ...uint64) provenance.Step {
	key := store.KeyOf("splits", store.KeyOfTrajectories(s.Train), store.KeyOfTrajectories(s.Validation), store.KeyOfTrajectories(s.Test))
	data := fmt.Sprintf("%d + %d + %d trajectories on %s points", s.Train.Len(), s.Validation.Len(), s.Test.Len(), s.Train.Grid.Size())
	return provenance.Step{What: what, Data: strings.TrimPrefix(s.Name+": "+data, ": "), Hash: fmt.Sprintf("%x", key[:]), Seeds: seeds}
}

// largestHashed is the size of the largest file that is read whole for its hash, which takes about a second.
const largestHashed = 1 << 30

// recordFile notes a file that was read, with the hash that sha256sum gives, or else that of what was taken from it.
func recordFile(path string, source *io.SectionReader, file File) {
	provenance.Record(func() provenance.Step {
		if hash := sha256.New(); source.Size() <= largestHashed {
			if _, err := io.Copy(hash, source); err == nil {
				return fileStep(path, hash.Sum(nil))
			}
		}
		key := store.KeyOfTrajectories(file.Trajectories)
		return provenance.Step{What: "values read", Data: filepath.Base(path), Hash: fmt.Sprintf("%x", key[:])}
	})
}

// recordTable notes a table that was read, with the hash of its bytes.
func recordTable(name string, hash []byte) {
	provenance.Record(func() provenance.Step { return fileStep(name, hash) })
}

func fileStep(path string, hash []byte) provenance.Step {
	return provenance.Step{What: "file read", Data: filepath.Base(path), Hash: fmt.Sprintf("%x", hash)}
}

func recordSynthetic(t Table, seed uint64) {
	provenance.Record(func() provenance.Step {
		hash := sha256.New()
		_, _ = fmt.Fprintf(hash, "%q", t.sheet.Rows) // A hash does not fail.
		return provenance.Step{What: "data made", Data: fmt.Sprintf("%s: %d rows", t.Name, t.Len()), Hash: fmt.Sprintf("%x", hash.Sum(nil)), Seeds: []uint64{seed}}
	})
}
