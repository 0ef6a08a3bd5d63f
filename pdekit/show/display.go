package show

import (
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// forms holds one output in each of its media types.
type forms = map[protocol.MIMEType]any

// display adds an output to the cell, or replaces the one that was sent with the same non-empty id.
// It returns when the kernel has published it, so that it survives the cell's exit and precedes
// whatever is printed next.
func display(id string, output forms) {
	// What the cell printed reaches the kernel by another pipe, with no receipt: give it a head start.
	time.Sleep(3 * time.Millisecond)
	gonbui.Sync()
	gonbui.SendData(&protocol.DisplayData{Data: output, DisplayID: id})
	gonbui.Sync()
}
