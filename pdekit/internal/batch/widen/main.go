// Command widen copies kernels.go in the current folder for each x86 vector width. Generics cannot do this job, since
// a method of a type parameter is an indirect call and not an instruction.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// instructionSets gives the float64 lanes of each.
var instructionSets = map[string]int{"AVX2": 4, "AVX512": 8}

// preamble takes the place of vector.go. Its arguments are the instruction set and its lanes.
const preamble = `// Code generated from kernels.go by widen. DO NOT EDIT.

//go:build goexperiment.simd

package batch

import "simd/archsimd"

type vector%[1]s = archsimd.Float64x%[2]d

const lanes%[1]s = %[2]d

func load%[1]s(c cursor, i int) vector%[1]s { return archsimd.LoadFloat64x%[2]d(c.at(i)[:]) }
func store%[1]s(c cursor, i int, v vector%[1]s) { v.Store(c.at(i)[:]) }
func broadcast%[1]s(x float64) vector%[1]s { return archsimd.BroadcastFloat64x%[2]d(x) }
`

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

// widen returns the kernels in dir, with the set's name added to every name that depends on the vector.
func widen(dir, set string) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, filepath.Join(dir, "kernels.go"), nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	renamed := map[string]bool{"kernels": true, "vector": true, "lanes": true, "load": true, "store": true, "broadcast": true}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			renamed[f.Name.Name] = true
			// A loop returns to SSE code, which Intel's processors run slowly until the upper lanes are cleared.
			if f.Type.Results == nil {
				f.Body.List = append(f.Body.List, &ast.ExprStmt{X: ast.NewIdent("archsimd.ClearAVXUpperBits()")})
			}
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && renamed[id.Name] {
			id.Name += set
		}
		return true
	})
	code := bytes.NewBufferString(fmt.Sprintf(preamble, set, instructionSets[set]))
	for _, decl := range file.Decls {
		code.WriteString("\n\n")
		if err := format.Node(code, files, decl); err != nil {
			return nil, err
		}
	}
	return format.Source(code.Bytes())
}
