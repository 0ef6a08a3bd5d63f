package fit

import (
	"fmt"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/store"
)

// PortableKeys returns a key for each job that covers all that its Key does, except the backend and instruction set.
// By it, two kinds of machine know that they mean the same run.
func PortableKeys(jobs []Job) []store.Key {
	programs := map[*program]*program{}
	keys := make([]store.Key, len(jobs))
	for i, job := range jobs {
		if programs[job.program] == nil {
			programs[job.program] = job.program.portable()
		}
		job.program = programs[job.program]
		keys[i] = store.KeyOf(fmt.Sprintf("portable run %+v", job.Settings), job.Stack(), job.start)
	}
	return keys
}

// Machine names the backend and instruction set that the job would train on.
func (j Job) Machine() string {
	return j.program.backend.Info.Name + " on " + j.program.backend.Info.Instructions
}

// portable returns the program as the Go backend traces it, since backends fuse different operations.
// A graph that the Go backend cannot build keeps its own digest.
func (p program) portable() *program {
	if p.backend.Info.Name != "go" {
		if b, err := backend.Open("go"); err == nil {
			if update, err := b.Digest(p.buildUpdates(1, 1)); err == nil {
				p.update = update
			}
		}
	}
	p.backend.Info = backend.Info{}
	return &p
}
