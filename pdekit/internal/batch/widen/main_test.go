package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedKernelsAreCurrent(t *testing.T) {
	for set := range instructionSets {
		want, err := widen("..", set)
		if err != nil {
			t.Fatal(err)
		}
		got, err := os.ReadFile(filepath.Join("..", fileName(set)))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("%s is older than kernels.go: run go generate in its folder", fileName(set))
		}
	}
}
