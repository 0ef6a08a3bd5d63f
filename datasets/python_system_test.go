//go:build system

package datasets

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/table"
)

// python runs a script of testdata on a folder.
func python(t *testing.T, script, folder string) {
	t.Helper()
	program := os.Getenv("PDEKIT_TEST_PYTHON")
	if program == "" {
		t.Skip("set PDEKIT_TEST_PYTHON to a Python with numpy, scipy, pandas, h5py, xarray, netcdf4 and h5netcdf")
	}
	if output, err := exec.CommandContext(t.Context(), program, filepath.Join("testdata", script), folder).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestFilesFromTodaysPython(t *testing.T) {
	folder := t.TempDir()
	python(t, "make.py", folder)
	eachSample(t, func(t *testing.T, s sample) { s.check(t, folder) })
}

func TestFilesThatCouldBeMisreadInSilence(t *testing.T) {
	folder := t.TempDir()
	python(t, "traps.py", folder)
	for _, c := range []struct {
		name string
		opts Options
		want string
	}{
		{"no_y.npz", Options{}, "taken as time,trajectory,x"},
		{"mesh.npz", Options{}, "give --axes time,y,x"},
		{"traps.h5", Options{Var: "a/u"}, "nu [0.3"},
		{"traps.h5", Options{Var: "z/u"}, "nu [0.3"},
		{"traps.h5", Options{Var: "z/u"}, `counts "milliseconds"`},
		{"traps.h5", Options{Var: "crashed"}, "index [5 3 0] were never written"},
		{"traps.h5", Options{Var: "crashed", Trajectories: Slice{To: 5}}, "<nil>"},
		{"traps.h5", Options{Var: "holed"}, "trajectory 2"},
	} {
		file, err := Open(filepath.Join(folder, c.name), c.opts)
		if got := fmt.Sprintln(err, file.Notes, "nu", file.Parameters["nu"]); !strings.Contains(got, c.want) {
			t.Errorf("%s with %+v gave %s, want %q", c.name, c.opts, got, c.want)
		}
	}
}

func TestMasksFromPython(t *testing.T) {
	folder := t.TempDir()
	python(t, "masks.py", folder)
	masks := make([]float64, 3*12*8)
	for at := range masks {
		if n, x, y := at/96, at/8%12, at%8; 3+n <= x && x < 6+n && 2 <= y && y < 4 {
			masks[at] = 1
		}
	}
	for _, c := range []struct {
		name  string
		masks []float64
		says  string
	}{
		{"masks.npz", masks, "marks obstacles"}, {"masks.mat", masks, "marks obstacles"}, {"masks.h5", masks, "marks obstacles"},
		{"masks.nc", masks, "taken as 0"}, {"masks.csv", masks, "marks obstacles"}, {"shared.npz", slices.Repeat(masks[:96], 3), "marks obstacles"},
		{"fluid.npz", nil, "is not used"}, {"moving.npz", nil, "changes with time"}, {"image.npz", nil, "holds 255"}, {"turned.npz", nil, "does not have the axes"},
	} {
		file, err := Open(filepath.Join(folder, c.name), Options{})
		if got := fmt.Sprint(err, file.Notes); !slices.Equal(file.Masks, c.masks) || !strings.Contains(got, c.says) {
			t.Errorf("%s gave %d values of masks and %s, want %q", c.name, len(file.Masks), got, c.says)
		}
	}
}

func TestPythonReadsWhatWeWrite(t *testing.T) {
	folder := t.TempDir()
	results := table.Table{
		Caption: "Errors",
		Header:  []string{"arm", "ρ", "error"},
		Rows:    [][]string{{"=1+1", "−0.5", "1.7e-05"}, {`λ, "big"`, "", "+Inf"}},
	}
	for _, extension := range []string{".npz", ".csv"} {
		for name, grid := range map[string]field.Grid{"line": field.Circle(6), "plane": field.Torus(6, 4)} {
			data := field.NewTrajectories(grid, []float64{0, 0.1, 0.2}, 2)
			data.Coefs = map[string][]float64{"nu": {0.1, 0.3}}
			for n := range data.Len() {
				for j, time := range data.Times {
					copy(data.At(n, j).Values, grid.SampleXY(func(x, y float64) float64 { return math.Sin(x-time) + y + float64(n) }).Values)
				}
			}
			if err := Write(filepath.Join(folder, name+extension), data); err != nil {
				t.Fatal(err)
			}
		}
		if err := WriteTable(filepath.Join(folder, "results"+extension), results); err != nil {
			t.Fatal(err)
		}
	}
	python(t, "read.py", folder)
}
