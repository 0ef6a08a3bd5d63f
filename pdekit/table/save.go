package table

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Save writes [Table.CSV] to a file that ends in .csv, or [Table.LaTeX] to one that ends in .tex.
func (t Table) Save(path string) error {
	render, known := map[string]func() string{".csv": t.CSV, ".tex": t.LaTeX}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return fmt.Errorf("cannot tell a format from the name %q: end it in .csv or .tex", path)
	}
	return os.WriteFile(path, []byte(render()), 0o666)
}
