package jupyter

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/table"
)

// origin is what produced a report.
type origin struct {
	notebook          Notebook
	options           ReportOptions
	toolchain, source string
	steps             provenance.Log
}

// html returns the section that ends a report.
func (o origin) html() string {
	facts := table.Table{Rows: [][]string{
		{"Notebook", fmt.Sprintf("%s, SHA-256 %x", filepath.Base(o.notebook.Path), o.notebook.hash[:8])},
		{"Date", time.Now().UTC().Format("2006-01-02 15:04 UTC")},
		{"Version", fmt.Sprintf("pdekit %s. Cells compiled by %s against source %s.", o.options.Version, o.toolchain, o.source)},
		{"Backend", cmp.Or(strings.Join(o.steps.Backends(), "; "), "none recorded")},
		{"Hardware", hardware()},
		{"Scale", cmp.Or(strings.Join(o.steps.Scales(), ", "), o.options.Scale+" was asked for, and no study names one")},
	}}
	steps := "<p>No data set or study was recorded.</p>"
	if t := o.steps.Table(); len(t.Rows) > 0 {
		t.Caption = "What the cells ran. A study is listed alike whether it was trained now or found in the store."
		steps = t.HTML()
	}
	return "<section id=\"provenance\" class=\"jp-RenderedHTMLCommon\">\n<h2>Provenance</h2>\n" + facts.HTML() + "\n" + steps + "\n</section>\n"
}

var modelName = regexp.MustCompile(`(?m)^model name\s*: (.+)$`)

// hardware describes this machine, with its processor's name where Linux gives one.
func hardware() string {
	text := fmt.Sprintf("%d cores, %s/%s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := modelName.FindSubmatch(info); match != nil {
		text = string(match[1]) + ", " + text
	}
	return text
}

// sourceHash identifies the library that cells are compiled against, which may have been edited since pdekit was built.
func sourceHash(root string) (string, error) {
	hash, tree := sha256.New(), os.DirFS(root)
	for _, top := range []string{"go.mod", "datasets", "pdekit"} {
		err := fs.WalkDir(tree, top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case path == "pdekit/cmd" || entry.Name() == "testdata":
				return fs.SkipDir
			case !entry.Type().IsRegular() || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(entry.Name(), "."):
				return nil
			}
			data, err := fs.ReadFile(tree, path)
			_, _ = fmt.Fprintf(hash, "%x %s\n", sha256.Sum256(data), path)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}
