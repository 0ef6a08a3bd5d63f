package datasets

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
)

func TestWrittenFilesReadBack(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		path := filepath.Join(folder, rapid.SampledFrom([]string{"out.npz", "out.CSV"}).Draw(t, "name"))
		count, times, grid := rapid.IntRange(1, 5).Draw(t, "count"), rapid.IntRange(2, 5).Draw(t, "times"), field.Grid{N: rapid.IntRange(4, 5).Draw(t, "points"), Period: 3, Origin: -1}
		if rapid.Bool().Draw(t, "planar") {
			grid.Y = field.Axis{N: 4, Period: 2, Origin: 7}
		}
		want := field.NewTrajectories(grid, evenTimes(times, 0.1), count)
		want.Values = rapid.SliceOfN(rapid.Float64(), len(want.Values), len(want.Values)).Draw(t, "values")
		if isCSV(path) { // It cannot say that its ends are distinct, so they must look it.
			for i := range want.Values {
				want.Values[i] = math.Sqrt(float64(i)) + float64(i)
			}
		}
		want.Coefs = map[string][]float64{"nu": want.Values[:count]}
		if rapid.Bool().Draw(t, "masked") {
			want.Masks = rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.5, 1}), count*grid.Points(), count*grid.Points()).Draw(t, "masks")
		}
		if rapid.Bool().Draw(t, "has tasks") {
			want.Tasks = rapid.SliceOfN(rapid.IntRange(0, 3), count, count).Draw(t, "tasks")
		}
		if err := Write(path, want); err != nil {
			t.Fatal(err)
		}
		got, err := Open(path, Options{Periodic: true})
		if !slices.Equal(got.Masks, want.Masks) || !slices.Equal(got.Tasks, want.Tasks) {
			t.Fatalf("got the masks %v and the tasks %v: %v, %v", got.Masks, got.Tasks, got.Notes, err)
		}
		if err != nil || !slices.Equal(got.Values, want.Values) || !slices.Equal(got.Times, want.Times) || !maps.EqualFunc(got.Coefs, want.Coefs, slices.Equal) ||
			got.Grid.N != grid.N || got.Grid.Origin != -1 || math.Abs(got.Grid.Period-3) > 1e-15 || got.Grid.Y != grid.Y {
			t.Fatalf("got %+v, %v", got.Trajectories, err)
		}
	})
}

func TestFailedWritesAndChecksChangeNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out.npz")
	if err := os.WriteFile(path, []byte("earlier"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := CheckWritable(path); err != nil {
		t.Error(err)
	}
	wantError(t, CheckWritable(filepath.Join(folder, "absent", "out.npz")), "no such file", "choose a folder")
	wantError(t, CheckWritable(folder), "not a plain file")

	data := field.NewTrajectories(field.Circle(4), []float64{0, 1}, 1)
	data.Coefs = map[string][]float64{string(make([]byte, 1<<16)): {1}} // fails once u has been written
	wantError(t, Write(path, data), "too long")
	wantError(t, WriteNPZ(filepath.Join(folder, "out.csv"), data), "this output is .npz")
	wantError(t, Write(filepath.Join(folder, "out.mat"), data), "ends in .npz or .csv")

	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	if content, err := os.ReadFile(path); err != nil || string(content) != "earlier" || len(entries) != 1 {
		t.Errorf("the folder holds %v, and the file %q: %v", entries, content, err)
	}
}
