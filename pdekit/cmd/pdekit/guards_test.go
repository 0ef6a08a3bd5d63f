package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWithinFollowsLinks(t *testing.T) {
	root, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	inner := filepath.Join(root, "notebooks")
	if os.Mkdir(inner, 0o755) != nil || os.Symlink(inner, link) != nil {
		t.Fatal("cannot make the folders")
	}
	for dir, want := range map[string]bool{root: true, inner: true, link: true, filepath.Dir(link): false, ".": false} {
		if within(root, dir) != want {
			t.Errorf("%s is within: %t", dir, !want)
		}
	}
}

func TestAReportReplacesNoFileOfTheUsers(t *testing.T) {
	for _, name := range []string{"01-tour.html", "01-tour.pdf"} {
		out := t.TempDir()
		if err := os.WriteFile(filepath.Join(out, name), []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := planReports([]string{"../../../notebooks/01-tour.ipynb"}, out, true); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("over %s, got %v", name, err)
		}
	}
}

func TestARecordReplacesOnlyARecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record.json")
	run := func(more ...string) int {
		args := append([]string{"run", "solvers", "--scale", "smoke", "--set", "family=heat", "--record", path}, more...)
		return execute(t.Context(), args, io.Discard, io.Discard)
	}
	if first, again, shard := run(), run(), run("--shard", "0/2"); first != 0 || again != 0 || shard != exitUsage {
		t.Errorf("the exit codes are %d, %d and %d", first, again, shard)
	}
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	code := run()
	if text, _ := os.ReadFile(path); code != exitFailure || string(text) != "notes" {
		t.Errorf("it exits %d and leaves %q", code, text)
	}
}
