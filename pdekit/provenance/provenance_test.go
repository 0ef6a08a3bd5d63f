package provenance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pdekit/lab/pdekit/provenance"
)

func Example() {
	log, _ := provenance.Read(strings.NewReader(`
		{"What": "comparison", "Data": "heat", "Scale": "quick", "Seeds": [0, 1, 2, 3, 7, 8], "Hash": "0123456789abcdef0123"}
		{"What": "comparison", "Data": "heat", "Scale": "quick", "Seeds": [0, 1, 2, 3, 7, 8], "Hash": "0123456789abcdef0123"}`))
	fmt.Println(log.Table())
	// Output:
	// step        data  scale  seeds         SHA-256
	// ----------  ----  -----  ------------  ----------------
	// comparison  heat  quick  0 to 3, 7, 8  0123456789abcdef
}

func TestNothingIsComputedWithoutALog(t *testing.T) {
	for _, path := range []string{"", filepath.Join(t.TempDir(), "of a report that has ended")} {
		t.Setenv(provenance.Variable, path)
		provenance.Record(func() provenance.Step {
			t.Errorf("a step was described for the log %q", path)
			return provenance.Step{}
		})
	}
}

func TestStepsRecordedAtOnceAllArrive(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	t.Setenv(provenance.Variable, file.Name())
	var all sync.WaitGroup
	for i := range uint64(40) {
		all.Go(func() {
			provenance.Record(func() provenance.Step { return provenance.Step{Scale: "quick", Seeds: provenance.SeedsFrom(i/2, 1000)} })
		})
	}
	all.Wait()
	if log, err := provenance.Read(file); err != nil || len(log) != 20 || fmt.Sprint(log.Scales(), log.Backends()) != "[quick] []" {
		t.Errorf("got %d steps at %v, %v; want 20 at one scale", len(log), log.Scales(), err)
	}
}

func TestCutLogIsAnError(t *testing.T) {
	if _, err := provenance.Read(strings.NewReader(`{"What": "compar`)); err == nil {
		t.Error("half a step was passed over")
	}
}
