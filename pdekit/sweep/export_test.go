package sweep

import (
	"testing"
	"time"
)

type Roster = roster

// SetTimes changes, for one test, how often checkpoints are written and how long a sweep must be to say so.
func SetTimes(t *testing.T, checkpoint, said time.Duration) {
	oldCheckpoint, oldSaid := checkpointEvery, long
	checkpointEvery, long = checkpoint, said
	t.Cleanup(func() { checkpointEvery, long = oldCheckpoint, oldSaid })
}
