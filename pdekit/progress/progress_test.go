package progress_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pdekit/lab/pdekit/progress"
)

type listener struct{ reports []progress.Report }

func (l *listener) Progress(r progress.Report) { l.reports = append(l.reports, r) }
func (l *listener) Note(text string)           { fmt.Println(text) }

func TestTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l listener
		ctx := progress.With(t.Context(), &l)
		brief := progress.Start(ctx, "brief", 1)
		brief.Add(1)
		brief.Finish()
		task := progress.Start(ctx, "long", 10)
		time.Sleep(time.Second)
		task.Add(2)
		task.Add(1)
		task.Finish()
		if want := []progress.Report{{Task: "long", Done: 2, Total: 10, Left: 4 * time.Second}, {Task: "long", Done: 3, Total: 10, Finished: true}}; !slices.Equal(l.reports, want) {
			t.Errorf("got %+v", l.reports)
		}
	})
}

func ExampleNote() {
	progress.Note(context.Background(), "nobody hears this")
	progress.Note(progress.With(context.Background(), &listener{}), "the last point repeats the first")
	// Output: the last point repeats the first
}
