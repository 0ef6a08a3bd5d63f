package main

import (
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
