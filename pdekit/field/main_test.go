package field_test

import (
	"flag"
	"log"
	"testing"
)

// TestMain seeds the property tests. The command line's -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
