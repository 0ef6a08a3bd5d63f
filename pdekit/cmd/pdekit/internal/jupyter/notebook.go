package jupyter

import (
	"encoding/json"
	"fmt"
	"os"
)

// Notebook is a notebook file that has been found to be well formed.
type Notebook struct {
	Path  string
	cells int
}

// OpenNotebook checks that path is a Go notebook.
func OpenNotebook(path string) (Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Notebook{}, err
	}
	var file struct {
		Format   int `json:"nbformat"`
		Cells    []struct{}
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
	return Notebook{Path: path, cells: len(file.Cells)}, nil
}
