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
	"regexp"

	"github.com/google/renameio/v2"
)

// IndexName is the name of the page that lists several reports.
const IndexName = "index.html"

// pageMark tells a report or an index from a page of the user's own. nbconvert may sort a tag's attributes.
var pageMark = regexp.MustCompile(`<meta (name="generator" content="pdekit report"|content="pdekit report" name="generator")/?>`)

//go:embed report/index.html.tmpl
var indexTemplate string

// CheckPage returns an error if writing a report or an index at path would replace some other page.
func CheckPage(path string) error {
	page, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !pageMark.Match(page) {
		return inTheWay(path)
	}
	return err
}

// CheckPDF is [CheckPage] for a PDF, which counts as pdekit's if a page of the same name is beside it.
func CheckPDF(base string) error {
	_, pdfErr := os.Stat(base + ".pdf")
	if _, pageErr := os.Stat(base + ".html"); pdfErr == nil && pageErr != nil {
		return inTheWay(base + ".pdf")
	}
	return nil
}

func inTheWay(path string) error {
	return fmt.Errorf("this would replace %s, which is not one of pdekit's reports: move it, or choose another folder with --out", path)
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
