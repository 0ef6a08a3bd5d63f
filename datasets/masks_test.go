package datasets

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
)

// holedRows has two trajectories of tasks 4 and 5, whose third point is an obstacle. u is 2, or hole at one point.
func holedRows(t *testing.T, header, hole string, at int) string {
	rows := []string{header}
	for i := range 2 * 3 * 8 {
		u := "2"
		if i%8 == at {
			u = hole
		}
		rows = append(rows, fmt.Sprintf("%d,%d,%d,%s,%t,%d", i/24, i/8%3, i%8, u, i%8 == 2, 4+i/24))
	}
	path := filepath.Join(t.TempDir(), "holed.csv")
	if err := os.WriteFile(path, []byte(strings.Join(append(rows, rows[3]), "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLongRowsMayLeaveOutUOnlyInsideAnObstacle(t *testing.T) {
	for _, names := range []string{"obstacles,task", "Mask,tasks", "obstacles (0/1),task [id]"} {
		for _, hole := range []string{"", "NaN", "0"} {
			file, err := Open(holedRows(t, "trajectory,t,x,u,"+names, hole, 2), Options{Period: 8})
			if err != nil {
				t.Fatalf("%s with %q: %v", names, hole, err)
			}
			if !slices.Equal(file.At(1, 2).Values, []float64{2, 2, 0, 2, 2, 2, 2, 2}) ||
				!slices.Equal(file.Mask(1), []float64{0, 0, 1, 0, 0, 0, 0, 0}) || !slices.Equal(file.Tasks, []int{4, 5}) {
				t.Errorf("%s with %q: u is %v, the mask %v and the tasks %v", names, hole, file.At(1, 2).Values, file.Mask(1), file.Tasks)
			}
		}
	}
	_, err := Open(holedRows(t, "trajectory,t,x,u,obstacles,task", "", 3), Options{Period: 8})
	if err == nil || !strings.Contains(err.Error(), `line 5, column "u"`) {
		t.Errorf("a cell that is missing outside the obstacles gave %v", err)
	}
}

func TestTasksThatAreTextGetANote(t *testing.T) {
	path := filepath.Join(t.TempDir(), "named.npz")
	data := field.Trajectories{Grid: field.Circle(8), Times: []float64{0, 1, 2}, Channels: 1, Values: make([]float64, 2*3*8)}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(Write(path, data))
	plain, err := zip.OpenReader(path)
	check(err)
	var named bytes.Buffer
	archive := zip.NewWriter(&named)
	for _, entry := range plain.File {
		check(archive.Copy(entry))
	}
	check(plain.Close())
	entry, err := archive.Create("task.npy")
	check(err)
	_, err = fmt.Fprintf(entry, "\x93NUMPY\x01\x00\x76\x00%-117s\na\x00\x00\x00b\x00\x00\x00", "{'descr': '<U1', 'fortran_order': False, 'shape': (2,), }")
	check(err)
	check(archive.Close())
	check(os.WriteFile(path, named.Bytes(), 0o666))
	file, err := Open(path, Options{})
	if err != nil || file.Tasks != nil || !strings.Contains(strings.Join(file.Notes, "\n"), "needs a whole number for each") {
		t.Errorf("got the tasks %v and the notes %q (%v)", file.Tasks, file.Notes, err)
	}
}
