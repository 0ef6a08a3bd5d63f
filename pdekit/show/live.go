package show

import (
	"crypto/rand"
	"fmt"
	"html"
	"sync"

	"github.com/pdekit/lab/pdekit/progress"
)

// liveListener gives each task one line of a cell's output, and rewrites it in place.
type liveListener struct {
	display func(id string, output forms)

	mu    sync.Mutex
	lines map[string]string // the display id of each unfinished task
}

func newLiveListener(display func(id string, output forms)) *liveListener {
	return &liveListener{display: display, lines: map[string]string{}}
}

func (l *liveListener) Progress(r progress.Report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, ok := l.lines[r.Task]
	if !ok {
		id = rand.Text()
		l.lines[r.Task] = id
	}
	text := describe(r)
	markup := `<span style="opacity:0.7">` + html.EscapeString(text) + `</span>`
	if r.Finished {
		delete(l.lines, r.Task)
	} else {
		markup = fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s`, r.Done, r.Total, markup)
	}
	l.display(id, withHTML(text, markup))
}

func (l *liveListener) Note(text string) {
	l.display("", withHTML("Note: "+text, `<b>Note:</b> <span style="white-space:pre-wrap">`+html.EscapeString(text)+`</span>`))
}
