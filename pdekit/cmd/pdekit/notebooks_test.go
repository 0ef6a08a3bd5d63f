package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/gif"
	"os"
	"path/filepath"
	"regexp"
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
			checkFiguresStandAlone(t, reportOf(t, path))
		})
	}
}

var (
	imageSource = regexp.MustCompile(`<img [^>]*\bsrc="([^"]*)"`)
	// dependent matches what is blank with scripts or the network off.
	dependent = regexp.MustCompile(`<(script|canvas|iframe)|href="http`)
)

// checkFiguresStandAlone fails unless a report has figures, and each is a drawing within the page that needs no script.
func checkFiguresStandAlone(t *testing.T, page string) {
	_, cells, _ := strings.Cut(page, "<main>")
	images := imageSource.FindAllStringSubmatch(cells, -1)
	if len(images) == 0 || strings.Contains(cells, "<script") {
		t.Errorf("the report has %d figures, and must have some and no script", len(images))
	}
	for i, image := range images {
		if encoded, animated := strings.CutPrefix(image[1], "data:image/gif;base64,"); animated {
			if played, err := gif.DecodeAll(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))); err != nil || len(played.Image) < 2 {
				t.Errorf("figure %d is not an animation: %v", i+1, err)
			}
			continue
		}
		svg, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(image[1], "data:image/svg+xml;base64,"))
		if err != nil || !bytes.Contains(svg, []byte("<path")) || dependent.Match(svg) {
			t.Errorf("figure %d is not a drawing that stands alone: %v", i+1, err)
		}
	}
}

// The tour teaches two rules. Cells that break them must get the messages that it leads a user to expect.
func TestToursRulesForCellsHold(t *testing.T) {
	tour := notebooktest.Read(t, "../../../notebooks/01-tour.ipynb")
	var prose string
	for _, cell := range tour {
		if cell.Type == "markdown" {
			prose += string(cell.Source)
		}
	}
	wantAll(t, prose, "`%%`", "`expected declaration`", "Values made with `:=` do not", "declare a function")
	mistake := func(source string) notebooktest.Cell {
		cell := notebooktest.Code(source)
		cell.Metadata.Tags = []string{"raises-exception"}
		return cell
	}
	const statement = `show.Text("Reused in all: %d.", trained().Reused)`
	cells := []notebooktest.Cell{tour[notebooktest.Tagged(t, tour, "settings")], notebooktest.Code(`func trained() study.Model {
	data := show.Must(datasets.Generate(show.Context(), burgers, datasets.Headline))
	return show.Must(study.Train(show.Context(), data, fno, nil, fit.Settings{Updates: 10}))
}
%%
mine := trained()
show.Text("Reused at first: %d.", mine.Reused)`), mistake("%%\nshow.It(mine)"), mistake(statement), notebooktest.Code("%%\n" + statement)}
	path := filepath.Join(t.TempDir(), "rules.ipynb")
	notebooktest.Write(t, path, cells...)
	notebooktest.Smoke(t)
	wantAll(t, reportOf(t, path), "Reused at first: 0.", "undefined: mine", "expected declaration", "Reused in all: 1.", ">one model<")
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
