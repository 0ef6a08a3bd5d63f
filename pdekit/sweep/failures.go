package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/store"
)

// Failures is the error of a sweep in which some runs panicked or met an error, and all the others finished.
// It holds the cause for each one's key. The store has no result for them, so the next sweep tries them again.
// A run that diverges is not among them: it has finished, and its outcome says that it diverged.
type Failures map[store.Key]error

// Causes returns the distinct messages, sorted.
func (f Failures) Causes() []string {
	causes := map[string]bool{}
	for _, err := range f {
		causes[err.Error()] = true
	}
	return slices.Sorted(maps.Keys(causes))
}

func (f Failures) Error() string {
	return fmt.Sprintf("%d of the runs failed, and any others are kept: %s", len(f), strings.Join(f.Causes(), "; "))
}

// Unwrap returns the causes.
func (f Failures) Unwrap() []error { return slices.Collect(maps.Values(f)) }
