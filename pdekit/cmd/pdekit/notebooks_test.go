package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

func TestNotebooks(t *testing.T) {
	const dir = "../../../notebooks"
	paths, err := filepath.Glob(filepath.Join(dir, "*.ipynb"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no notebooks in %s: %v", dir, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			for i, cell := range notebooktest.Read(t, path) {
				if len(cell.Outputs) > 0 {
					t.Errorf("cell %d holds outputs: clear them with Edit > Clear Outputs of All Cells", i+1)
				}
			}
			notebooktest.Smoke(t)
			if !strings.Contains(reportOf(t, path), `src="data:image/svg+xml;base64,`) {
				t.Error("the report has no figure")
			}
		})
	}
}

// BenchmarkCell times two cells of the tour in a warm kernel, as Jupyter runs them: unchanged, and
// with an edit that has them compiled and linked again but changes no result.
func BenchmarkCell(b *testing.B) {
	tour := notebooktest.Read(b, "../../../notebooks/01-tour.ipynb")
	for _, tag := range []string{"picture", "train"} {
		upTo := tour[:notebooktest.Tagged(b, tour, tag)+1]
		source := string(upTo[len(upTo)-1].Source)
		b.Run(tag+"/unchanged", func(b *testing.B) {
			timeCells(b, upTo, func() string { return source })
		})
		b.Run(tag+"/edited", func(b *testing.B) {
			timeCells(b, upTo, func() string { return fmt.Sprintf("%s\nprintln(%d)", source, time.Now().UnixNano()) })
		})
	}
}

// timeCells reports the mean time of b.N cells that follow those in before.
func timeCells(b *testing.B, before []notebooktest.Cell, next func() string) {
	notebooktest.Smoke(b)
	cells := append(slices.Clone(before), notebooktest.Code("!touch start"))
	for range b.N {
		cells = append(cells, notebooktest.Code(next()))
	}
	dir := b.TempDir()
	notebooktest.Write(b, filepath.Join(dir, "timed.ipynb"), append(cells, notebooktest.Code("!touch end"))...)
	reportOf(b, filepath.Join(dir, "timed.ipynb"))
	touched := func(name string) time.Time {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			b.Fatal(err)
		}
		return info.ModTime()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(touched("end").Sub(touched("start")).Seconds()/float64(b.N), "s/cell")
}
