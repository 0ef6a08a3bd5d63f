//go:build ignore

// This program writes the pages of the manual that come from the shipped records.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/pdekit/lab/pdekit/paper"
)

func main() {
	pages, err := paper.Pages()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join("..", "..", "docs", name), []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
