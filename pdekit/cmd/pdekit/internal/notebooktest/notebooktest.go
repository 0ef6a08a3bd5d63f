// Package notebooktest reads and writes notebooks for tests.
package notebooktest

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/jupyter"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
)

// Cell is one cell of a notebook.
type Cell struct {
	Type     string `json:"cell_type"`
	Source   Text   `json:"source"`
	Metadata struct {
		Tags []string `json:"tags,omitempty"`
	} `json:"metadata"`
	Outputs []json.RawMessage `json:"outputs,omitzero"`
	Count   json.RawMessage   `json:"execution_count,omitempty"`
}

// Text is a string that a notebook may store as a list of its lines.
type Text = jupyter.CellText

// Code returns a code cell that has not been run.
func Code(source string) Cell {
	return Cell{Type: "code", Source: Text(source), Outputs: []json.RawMessage{}, Count: json.RawMessage("null")}
}

// Markdown returns a cell of prose.
func Markdown(source string) Cell {
	return Cell{Type: "markdown", Source: Text(source)}
}

type file struct {
	Format   int    `json:"nbformat"`
	Minor    int    `json:"nbformat_minor"`
	Cells    []Cell `json:"cells"`
	Metadata struct {
		Kernelspec map[string]string `json:"kernelspec"`
	} `json:"metadata"`
}

// Read returns the cells of the notebook at path, which must name pdekit's kernel.
func Read(t testing.TB, path string) []Cell {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if name := f.Metadata.Kernelspec["name"]; name != kernel.Name {
		t.Fatalf("%s names the kernel %q, want %q", path, name, kernel.Name)
	}
	return f.Cells
}

// Write saves cells as a notebook for pdekit's kernel.
func Write(t testing.TB, path string, cells ...Cell) {
	t.Helper()
	f := file{Format: 4, Minor: 4, Cells: cells}
	f.Metadata.Kernelspec = map[string]string{"name": kernel.Name, "display_name": "Go", "language": "go"}
	data, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// Tagged returns the index of the first cell with the tag.
func Tagged(t testing.TB, cells []Cell, tag string) int {
	t.Helper()
	i := slices.IndexFunc(cells, func(c Cell) bool { return slices.Contains(c.Metadata.Tags, tag) })
	if i < 0 {
		t.Fatalf("no cell is tagged %q", tag)
	}
	return i
}

// Root returns the root of the checkout under test.
func Root(t testing.TB) string {
	t.Helper()
	checkout, err := kernel.FindCheckout()
	if err != nil {
		t.Fatal(err)
	}
	return checkout.Root
}

// Smoke makes the notebooks that the test runs use the smallest scale and an empty store.
func Smoke(t testing.TB) {
	t.Setenv("PDEKIT_SCALE", "smoke")
	t.Setenv("PDEKIT_STORE", t.TempDir())
}
