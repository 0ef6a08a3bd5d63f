package jupyter

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Notebook is a notebook file that has been found to be well formed.
type Notebook struct {
	Path string
	// Title is its first heading, or else its name.
	Title            string
	hash             [sha256.Size]byte
	cells, codeCells int
}

// Name is that of the notebook's file, without the folder and the extension.
func (n Notebook) Name() string { return strings.TrimSuffix(filepath.Base(n.Path), ".ipynb") }

// CellText is a cell's source, which a notebook may store as a list of its lines.
type CellText string

// UnmarshalJSON reads either form.
func (t *CellText) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = CellText(strings.Join(lines, ""))
	return nil
}

var heading = regexp.MustCompile(`^\s*#+ +(.*\S)`)

// OpenNotebook checks that path is a Go notebook.
func OpenNotebook(path string) (Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Notebook{}, err
	}
	var file struct {
		Format int `json:"nbformat"`
		Cells  []struct {
			Type   string `json:"cell_type"`
			Source CellText
		}
		Metadata struct{ Kernelspec struct{ Language string } }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return Notebook{}, fmt.Errorf("%s is not a notebook (%w): give an .ipynb file", path, err)
	}
	if file.Format != 4 {
		return Notebook{}, fmt.Errorf("%s is not a notebook of format 4: give an .ipynb file saved by JupyterLab", path)
	}
	if language := file.Metadata.Kernelspec.Language; language != "" && language != "go" {
		return Notebook{}, fmt.Errorf("%s is a %s notebook: only Go notebooks can be run", path, language)
	}
	notebook := Notebook{Path: path, hash: sha256.Sum256(data), cells: len(file.Cells)}
	for _, cell := range file.Cells {
		if cell.Type == "code" && strings.TrimSpace(string(cell.Source)) != "" {
			notebook.codeCells++
		}
		if match := heading.FindStringSubmatch(string(cell.Source)); cell.Type == "markdown" && match != nil {
			notebook.Title = cmp.Or(notebook.Title, match[1])
		}
	}
	notebook.Title = cmp.Or(notebook.Title, notebook.Name())
	return notebook, nil
}
