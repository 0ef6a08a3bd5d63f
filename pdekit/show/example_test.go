package show_test

import (
	"time"

	"github.com/pdekit/lab/pdekit/show"
)

// Outside a notebook, each value is printed as plain text.
func Example() {
	budget := show.Must(time.ParseDuration("90s"))
	show.Text("%d seeds, each within:", 3)
	show.It(budget)
	// Output:
	// 3 seeds, each within:
	// 1m30s
}
