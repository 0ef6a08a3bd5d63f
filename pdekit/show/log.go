package show

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pdekit/lab/pdekit/progress"
)

// logInterval is the least time between two lines about unfinished tasks.
const logInterval = 10 * time.Second

// Log returns a listener that writes whole lines to w, which read as well in a batch job's log as
// in a terminal: every note, the end of every task, and the state of one every ten seconds.
func Log(w io.Writer) progress.Listener {
	return &logListener{w: w}
}

type logListener struct {
	mu   sync.Mutex
	w    io.Writer
	last time.Time
}

func (l *logListener) Progress(r progress.Report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r.Finished || time.Since(l.last) >= logInterval {
		l.last = time.Now()
		_, _ = fmt.Fprintln(l.w, describe(r))
	}
}

func (l *logListener) Note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = fmt.Fprintln(l.w, "Note:", text)
}

// describe puts a report into words.
func describe(r progress.Report) string {
	percent := 100 * r.Done / max(r.Total, 1)
	switch {
	case r.Finished && r.Done >= r.Total:
		return r.Task + ": done"
	case r.Finished:
		return fmt.Sprintf("%s: stopped at %d%%", r.Task, percent)
	case r.Left <= 0:
		return fmt.Sprintf("%s: %d%%", r.Task, percent)
	}
	return fmt.Sprintf("%s: %d%%, %s left", r.Task, percent, max(r.Left.Round(time.Second), time.Second))
}
