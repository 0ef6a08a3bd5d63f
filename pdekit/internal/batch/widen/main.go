// Command widen copies kernels.go in the current folder for each x86 vector width. Generics cannot do this job, since
// a method of a type parameter is an indirect call and not an instruction.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// instructionSets gives the float64 lanes of each.
var instructionSets = map[string]string{"AVX2": "4", "AVX512": "8"}

const preamble = `// Code generated from kernels.go by widen. DO NOT EDIT.

//go:build goexperiment.simd

package batch

import (
	"simd/archsimd"
	"unsafe"
)`

// intrinsics take the place of the names in vector.go. N stands for the lanes, and the verbs for a call's arguments.
// They are written out in full because each inlined call would leave a no-op in the loop.
var intrinsics = map[string]string{
	"vector":    "archsimd.Float64xN",
	"lanes":     "N",
	"broadcast": "archsimd.BroadcastFloat64xN(%s)",
	"load":      "archsimd.LoadFloat64xNArray((*[N]float64)(unsafe.Add(%s, 8*(%s))))",
	"store":     "%[3]s.StoreArray((*[N]float64)(unsafe.Add(%[1]s, 8*(%[2]s))))",
}

func main() {
	for set := range instructionSets {
		code, err := widen(".", set)
		if err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(fileName(set), code, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func fileName(set string) string { return "kernels_" + strings.ToLower(set) + "_amd64.go" }

// widen returns the kernels in dir, on the set's vectors and with its name added to theirs.
func widen(dir, set string) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, filepath.Join(dir, "kernels.go"), nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	replacements := map[string]string{"kernels": "kernels" + set}
	for name, text := range intrinsics {
		replacements[name] = strings.ReplaceAll(text, "N", instructionSets[set])
	}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			replacements[f.Name.Name] = f.Name.Name + set
			// A kernel returns to SSE code, which Intel's processors run slowly until the upper lanes are cleared.
			f.Body.List = append(f.Body.List, &ast.ExprStmt{X: ast.NewIdent("archsimd.ClearAVXUpperBits()")})
		}
	}
	astutil.Apply(file, nil, func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.Ident:
			n.Name = cmp.Or(replacements[n.Name], n.Name)
		case *ast.CallExpr:
			if f, ok := n.Fun.(*ast.Ident); ok && strings.Contains(f.Name, "%") {
				var args []any
				for _, arg := range n.Args {
					args = append(args, types.ExprString(arg))
				}
				c.Replace(&ast.Ident{NamePos: n.Pos(), Name: fmt.Sprintf(f.Name, args...)})
			}
		}
		return true
	})
	code := bytes.NewBufferString(preamble)
	for _, decl := range file.Decls {
		code.WriteString("\n\n")
		if err := format.Node(code, files, decl); err != nil {
			return nil, err
		}
	}
	return format.Source(code.Bytes())
}
