package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGeometryTakesItsSettingsAndDrawsItsFigures(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	dir := filepath.Join(t.TempDir(), "new")
	type row struct {
		Arm                         string
		Points, Trajectories, Width int
	}
	rows := resultOf[struct{ Rows []row }](t, "run", "geometry", "--scale", "smoke", "--figures", dir,
		"--set", "points=12", "--set", "trajectories=2", "--set", "seeds=1", "--set", "width=2").Rows
	if len(rows) != 2 || rows[1] != (row{"CNN2d", 12, 2, 2}) {
		t.Errorf("got %+v", rows)
	}
	for _, name := range []string{"geometry-01.png", "geometry-03.png", "geometry-04.gif"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}
