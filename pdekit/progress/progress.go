// Package progress carries a long call's reports, through its context, to whoever displays them.
package progress

import (
	"context"
	"sync"
	"time"
)

// Report is the state of one task.
type Report struct {
	Task        string
	Done, Total int64
	// Left is the estimated time to finish, or zero while there is no estimate.
	Left time.Duration
	// Finished marks a task's last report. Done is short of Total if the task was cut off.
	Finished bool
}

// Listener displays reports and notes. A task makes one call at a time.
type Listener interface {
	Progress(Report)
	// Note passes on something that the user should know, such as a warning.
	Note(string)
}

type listenerKey struct{}

// With returns a context whose long calls report to l, or to nobody if it is nil.
func With(ctx context.Context, l Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, l)
}

// Note passes text to the context's listener, if it has one.
func Note(ctx context.Context, text string) {
	if l, ok := ctx.Value(listenerKey{}).(Listener); ok {
		l.Note(text)
	}
}

// interval is the least time between two reports, and how long a task runs before its first.
const interval = 500 * time.Millisecond

// Task counts units of work. Its methods may be called from many goroutines.
type Task struct {
	mu          sync.Mutex
	listener    Listener
	report      Report
	start, last time.Time
}

// Start begins a task of total units. One that ends within half a second reports nothing.
func Start(ctx context.Context, name string, total int64) *Task {
	l, _ := ctx.Value(listenerKey{}).(Listener)
	now := time.Now()
	return &Task{listener: l, report: Report{Task: name, Total: total}, start: now, last: now}
}

// Add counts n more units as done.
func (t *Task) Add(n int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.report.Done += n
	if t.listener == nil || t.report.Done == 0 || time.Since(t.last) < interval {
		return
	}
	t.last = time.Now()
	t.report.Left = time.Duration(float64(t.last.Sub(t.start)) * float64(t.report.Total-t.report.Done) / float64(t.report.Done))
	t.listener.Progress(t.report)
}

// Finish sends the last report, if any was sent before.
func (t *Task) Finish() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last.After(t.start) {
		t.report.Left, t.report.Finished = 0, true
		t.listener.Progress(t.report)
	}
}
