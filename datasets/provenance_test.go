package datasets_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/provenance"
)

func TestProvenanceHashesFilesAndEverySplit(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(err)
	defer func() { _ = file.Close() }()
	t.Setenv(provenance.Variable, file.Name())
	data, err := datasets.Generate(t.Context(), equation.MustParse("u_t = 0.1*u_xx"), datasets.Headline)
	check(err)
	path := filepath.Join(t.TempDir(), "heat.npz")
	check(datasets.Write(path, data.Test))
	_, err = datasets.Open(path, datasets.Options{})
	check(err)
	saved, err := os.ReadFile(path)
	check(err)
	datasets.SyntheticFires(10, 1)
	datasets.SyntheticFires(10, 2)
	log, err := provenance.Read(file)
	check(err)
	if len(log) != 4 || log[1].Data != "heat.npz" || log[1].Hash != fmt.Sprintf("%x", sha256.Sum256(saved)) || log[2].Hash == log[3].Hash {
		t.Fatalf("got %+v", log)
	}
	hashes := []string{log[0].Hash}
	for _, split := range []field.Trajectories{data.Train, data.Validation, data.Test} {
		split.Values[len(split.Values)-1]++
		hash := data.Step("").Hash
		if slices.Contains(hashes, hash) {
			t.Error("a changed value left the hash as it was")
		}
		hashes = append(hashes, hash)
	}
}
