// Package manual_test checks the documentation of the whole module.
package manual_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"
)

var module = os.DirFS("../../..")

// publicPackages returns the parsed files, tests included, of each package that another module can import.
func publicPackages(t *testing.T) map[string][]*ast.File {
	t.Helper()
	packages, positions := map[string][]*ast.File{}, token.NewFileSet()
	for _, top := range []string{"datasets", "pdekit"} {
		must.M(fs.WalkDir(module, top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && slices.Contains([]string{"cmd", "internal", "testdata"}, entry.Name()) {
				return fs.SkipDir
			}
			if path.Ext(name) == ".go" {
				file := must.M1(parser.ParseFile(positions, name, must.M1(fs.ReadFile(module, name)), parser.ParseComments|parser.SkipObjectResolution))
				packages[path.Dir(name)] = append(packages[path.Dir(name)], file)
			}
			return err
		}))
	}
	return packages
}

func TestEveryPublicPackageHasACheckedExample(t *testing.T) {
	for dir, files := range publicPackages(t) {
		if !slices.ContainsFunc(doc.Examples(files...), func(e *doc.Example) bool { return e.Output != "" }) {
			t.Errorf("%s has no Example with an Output comment", dir)
		}
	}
}

var (
	code        = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func prose(page string) string {
	return code.ReplaceAllString(string(must.M1(fs.ReadFile(module, page))), "")
}

func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(prose(page), -1), func(h []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
	})
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range append(must.M1(fs.Glob(module, "docs/*.md")), "README.md", "CHANGELOG.md") {
		for _, l := range link.FindAllStringSubmatch(prose(page), -1) {
			target := page
			file, anchor, _ := strings.Cut(l[1], "#")
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(module, target); err != nil || anchor != "" && !hasAnchor(target, anchor) {
				t.Errorf("%s links to %s, which is not there", page, l[1])
			}
		}
	}
}
