// Command goimports stands in for the program of that name, which GoNB runs on every cell as
// "goimports -w FILE". It looks package names up in imports.json, beside its executable, before
// it searches the module cache. The search is slow, and many modules have a "graph" or a "stats".
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 || args[0] != "-w" {
		return errors.New("usage: goimports -w FILE")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	table, err := os.ReadFile(filepath.Join(filepath.Dir(self), "imports.json"))
	if err != nil {
		return err
	}
	var known map[string]string
	if err := json.Unmarshal(table, &known); err != nil {
		return err
	}
	source, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	if source, err = fixImports(args[1], source, known); err != nil {
		return err
	}
	return os.WriteFile(args[1], source, 0o600)
}

// fixImports returns source with the imports that it needs and no others. known maps package names
// to import paths. The source's own imports and declarations take precedence over it.
func fixImports(name string, source []byte, known map[string]string) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	used := qualifiers(file)
	for _, spec := range file.Imports {
		delete(used, importedName(spec))
	}
	for qualifier := range used {
		if importPath, ok := known[qualifier]; ok {
			astutil.AddImport(files, file, importPath)
		}
	}
	var withKnown bytes.Buffer
	if err := format.Node(&withKnown, files, file); err != nil {
		return nil, err
	}
	return imports.Process(name, withKnown.Bytes(), nil)
}

// qualifiers returns each x of an expression x.Y that the file does not declare.
func qualifiers(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
				names[x.Name] = true
			}
		}
	}
	return names
}

// importedName returns the name that an import declares, going by its path if it states none.
func importedName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	importPath, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
	withoutVersion, _, _ := module.SplitPathVersion(importPath)
	return path.Base(withoutVersion)
}
