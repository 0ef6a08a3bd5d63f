package jupyter

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
)

// Notebook is a notebook file that has been found to be well formed.
type Notebook struct {
	Path             string
	cells, codeCells int
}

// blank matches the JSON of a cell that has no text, which is not run.
var blank = regexp.MustCompile(`^([][",\s]|\\[nt])*$`)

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
			Source json.RawMessage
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
	notebook := Notebook{Path: path, cells: len(file.Cells)}
	for _, cell := range file.Cells {
		if cell.Type == "code" && !blank.Match(cell.Source) {
			notebook.codeCells++
		}
	}
	return notebook, nil
}
