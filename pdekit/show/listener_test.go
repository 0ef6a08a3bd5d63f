package show

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/progress"
)

func TestLogIsSparseButMissesNoEnding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		log := Log(&out)
		for done := range int64(15) {
			log.Progress(progress.Report{Task: "training", Done: done, Total: 100, Left: time.Duration(100-done) * time.Second})
			time.Sleep(time.Second)
		}
		log.Note("seed 2 diverged")
		log.Progress(progress.Report{Task: "training", Done: 15, Total: 100, Finished: true})
		log.Progress(progress.Report{Task: "solving", Done: 8, Total: 8, Finished: true})
		const want = `training: 0%, 1m40s left
training: 10%, 1m30s left
Note: seed 2 diverged
training: stopped at 15%
solving: done
`
		if out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	})
}

// cellOutput stands in for a notebook's output area.
type cellOutput struct {
	ids, blocks []string
}

func (c *cellOutput) display(id string, output forms) {
	block := fmt.Sprint(output[protocol.MIMETextHTML])
	for i := range c.ids {
		if id != "" && c.ids[i] == id {
			c.blocks[i] = block
			return
		}
	}
	c.ids, c.blocks = append(c.ids, id), append(c.blocks, block)
}

func TestEachTaskKeepsOneLine(t *testing.T) {
	var cell cellOutput
	live := newLiveListener(cell.display)
	live.Progress(progress.Report{Task: "training", Done: 1, Total: 4, Left: 9 * time.Second})
	live.Progress(progress.Report{Task: "solving", Done: 1, Total: 2})
	live.Progress(progress.Report{Task: "training", Done: 4, Total: 4, Finished: true})
	live.Progress(progress.Report{Task: "training", Done: 2, Total: 4, Left: 3 * time.Second})
	want := []struct {
		text string
		bar  bool
	}{{"training: done", false}, {"solving: 50%", true}, {"training: 50%, 3s left", true}}
	if len(cell.blocks) != len(want) {
		t.Fatalf("got %q, want %d lines", cell.blocks, len(want))
	}
	for i, w := range want {
		if !strings.Contains(cell.blocks[i], w.text) || strings.Contains(cell.blocks[i], "<progress") != w.bar {
			t.Errorf("line %d is %q, want %+v", i, cell.blocks[i], w)
		}
	}
}

func TestNotesAndTaskNamesStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText.Draw(t, "text")
		var cell cellOutput
		live := newLiveListener(cell.display)
		live.Note(text)
		live.Progress(progress.Report{Task: text, Finished: true})
		for i, want := range []string{text, text + ": done"} {
			var block struct {
				Text string `xml:"span"`
			}
			if err := xml.Unmarshal([]byte(cell.blocks[i]), &block); err != nil || block.Text != want {
				t.Fatalf("%q reads as %q, %v; want %q", cell.blocks[i], block.Text, err, want)
			}
		}
	})
}
