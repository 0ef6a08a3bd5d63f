package jupyter

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// IndexName is the name of the page that lists several reports.
const IndexName = "index.html"

// indexMark tells an index of reports from a page of the user's own.
const indexMark = `<meta name="generator" content="pdekit report">`

//go:embed report/index.html.tmpl
var indexTemplate string

// CheckIndex returns an error if writing an index in dir would replace some other page.
func CheckIndex(dir string) error {
	path := filepath.Join(dir, IndexName)
	page, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !bytes.Contains(page, []byte(indexMark)) {
		return fmt.Errorf("the index of these reports would replace %s, which is not one: move it, or choose another folder with --out", path)
	}
	return err
}

// WriteIndex writes a page that links to reports in dir, and returns its path.
func WriteIndex(dir string, reports []Report) (string, error) {
	index := template.Must(template.New("").Funcs(template.FuncMap{
		"name": filepath.Base,
		"link": func(path string) string { return "./" + url.PathEscape(filepath.Base(path)) },
	}).Parse(indexTemplate))
	var page bytes.Buffer
	if err := index.Execute(&page, reports); err != nil {
		return "", err
	}
	path := filepath.Join(dir, IndexName)
	return path, renameio.WriteFile(path, page.Bytes(), 0o666)
}
