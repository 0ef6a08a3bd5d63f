package show

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/pdekit/lab/pdekit/progress"
)

// grace is how long an interrupted cell has to save its work. GoNB kills it after five seconds.
const grace = 4 * time.Second

// Context returns the cell's context. Calls that are given it show their progress and notes, and
// stop when the user interrupts the cell, or Slurm its task. A cell that is still running four
// seconds later is ended.
func Context() context.Context {
	return cellContext()
}

var cellContext = sync.OnceValue(func() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		stop()
		Check(ctx.Err())
	})
	if gonbui.IsNotebook {
		return progress.With(ctx, newLiveListener(display))
	}
	return progress.With(ctx, Log(os.Stderr))
})

// Must returns value, or fails the cell as Check does.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check does nothing if err is nil. Otherwise it shows the message, with no stack trace, and fails
// the cell by exiting with status 1. Deferred calls do not run.
func Check(err error) {
	if err == nil {
		return
	}
	message := "Error: " + err.Error()
	if errors.Is(err, context.Canceled) {
		message = "Interrupted."
	}
	_, _ = fmt.Fprintln(os.Stderr, message)
	os.Exit(1)
}
