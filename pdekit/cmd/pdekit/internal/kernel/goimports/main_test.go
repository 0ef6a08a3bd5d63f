package main

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"
)

func TestFixImports(t *testing.T) {
	known := map[string]string{"graph": "example.com/graph", "model": "example.com/model"}
	for name, c := range map[string]struct {
		source string
		want   []string
	}{
		"known name":       {"var x = graph.Sin", []string{`"example.com/graph"`}},
		"standard library": {"var x, y = rand.IntN, model.New", []string{`"example.com/model"`, `"math/rand/v2"`}},
		"own variable":     {"func f(model struct{ N int }) int { return model.N }", nil},
		"shadowed in part": {"func f(model T) int { return model.N }; var x = model.New", []string{`"example.com/model"`}},
		"own import":       {`import "example.org/graph/v2"; var x = graph.Sin`, []string{`"example.org/graph/v2"`}},
		"own named import": {`import graph "math"; var x = graph.Sin`, []string{`"math"`}},
		"unused import":    {`import "os"`, nil},
	} {
		fixed, err := fixImports(filepath.Join(t.TempDir(), "main.go"), []byte("package main\n"+c.source), known)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var got []string
		for _, spec := range file.Imports {
			got = append(got, spec.Path.Value)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: imports %v, want %v", name, got, c.want)
		}
	}
}
