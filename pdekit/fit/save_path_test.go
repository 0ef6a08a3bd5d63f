package fit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pdekit/lab/pdekit/internal/graphtest"
)

func TestAModelReplacesOnlyAModel(t *testing.T) {
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(burgers()), small, nil, Settings{Updates: 1}))
	model, path := Trained{jobs[0], must(Train(t.Context(), jobs, nil))[0]}, filepath.Join(t.TempDir(), "file")
	for range 2 {
		if err := model.Save(t.Context(), path); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(path, []byte("data"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := model.Save(t.Context(), path); err == nil || string(must(os.ReadFile(path))) != "data" {
		t.Errorf("saving over data gave %v", err)
	}
}
