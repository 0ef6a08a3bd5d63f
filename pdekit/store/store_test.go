package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
)

func in(dir string) Store { return Store{dir, &notes{ctx: context.Background()}} }

func TestADamagedEntryIsNeverUsed(t *testing.T) {
	s, key := in(t.TempDir()), KeyOf("test")
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float32(), 1, 20).Draw(t, "values")
		if err := Put(s, key, values); err != nil {
			t.Fatal(err)
		}
		if got, found, err := Get[[]float32](s, key); !found || err != nil || !slices.Equal(got, values) {
			t.Fatalf("got %v, %v, %v", got, found, err)
		}
		entry, _ := os.ReadFile(s.path(key))
		if at := rapid.IntRange(0, len(entry)-1).Draw(t, "at"); rapid.Bool().Draw(t, "truncate") {
			entry = entry[:at]
		} else {
			entry[at] ^= 1
		}
		if err := os.WriteFile(s.path(key), entry, 0o600); err != nil {
			t.Fatal(err)
		}
		if found, err := s.Has(key); found || err != nil {
			t.Fatalf("got %v, %v", found, err)
		}
		if _, found, err := Get[[]float32](s, key); found || err != nil {
			t.Fatalf("got %v, %v", found, err)
		}
	})
}

func TestAStoreThatCannotBeWrittenSaysWhatToDo(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{in(file).Writable(), Put(in(file), KeyOf("test"), 1)} {
		if err == nil || !strings.Contains(err.Error(), "set PDEKIT_STORE") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEveryPartOfTrajectoriesIsInTheirKey(t *testing.T) {
	seen := map[Key]bool{}
	for i, change := range []func(*field.Trajectories){
		func(*field.Trajectories) {},
		func(t *field.Trajectories) { t.Values[7] = 1e-300 },
		func(t *field.Trajectories) { t.Times[1] = 2 },
		func(t *field.Trajectories) { t.Grid.Period++ },
		func(t *field.Trajectories) { t.Grid.Origin++ },
		func(t *field.Trajectories) { t.Coefs = map[string][]float64{"a": {1}} },
		func(t *field.Trajectories) { t.Coefs = map[string][]float64{"a": {2}} },
		func(t *field.Trajectories) { t.Coefs = map[string][]float64{"b": {1}} },
	} {
		data := field.NewTrajectories(field.Circle(4), []float64{0, 1}, 1)
		change(&data)
		if seen[KeyOfTrajectories(data)] = true; len(seen) != i+1 {
			t.Fatalf("change %d left the key as it was", i)
		}
	}
}

func ExampleMemo() {
	dir, _ := os.MkdirTemp("", "store")
	defer func() { _ = os.RemoveAll(dir) }()
	for range 2 {
		value, _ := Memo(in(dir), KeyOf("square of 12"), func() (int, error) {
			fmt.Println("computing")
			return 12 * 12, nil
		})
		fmt.Println(value)
	}
	// Output:
	// computing
	// 144
	// 144
}
