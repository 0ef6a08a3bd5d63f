package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type stored struct {
	Dir          string
	Count, Bytes int64
	Kinds        map[string]struct{ Count, Bytes int64 }
	Entries      []struct{ Path, Kind string }
}

func TestListAndPruneTheStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a store")
	t.Setenv("PDEKIT_STORE", dir)
	if got := resultOf[stored](t, "store"); got.Dir != dir || got.Count != 0 || got.Entries == nil {
		t.Errorf("with no folder, got %+v", got)
	}
	if err := os.CopyFS(dir, os.DirFS("../../sweep/testdata/store-1")); err != nil {
		t.Fatal(err)
	}
	held := resultOf[stored](t, "store")
	var bytes int64
	for _, e := range held.Entries {
		content, _ := os.ReadFile(e.Path)
		bytes += int64(len(content))
	}
	if held.Count != 3 || held.Bytes != bytes || held.Kinds["run"].Bytes+held.Kinds["checkpoint"].Bytes+held.Kinds["pointer"].Bytes != bytes || !strings.Contains(outcomeOf(t.Context(), "store").stdout, "checkpoint") {
		t.Errorf("got %+v for %d bytes", held, bytes)
	}
	for _, flags := range []string{"--unused-days 0", "--unused-days -1", "--unused-days NaN", "--unused-days 1e9", "--kind=", "--kind runs", "--all --kind run", "everything"} {
		if got := outcomeOf(t.Context(), strings.Fields("store prune "+flags)...); got.code == 0 || !strings.HasPrefix(got.stderr, "pdekit: ") {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
	for _, c := range []struct {
		flags         string
		removed, left int64
	}{{"", 0, 3}, {"--unused-days 1", 0, 3}, {"--all --dry-run", 3, 3}, {"--kind checkpoint,fit", 1, 2}, {"--all", 2, 0}} {
		removed := resultOf[stored](t, strings.Fields("store prune "+c.flags)...)
		if left := resultOf[stored](t, "store"); removed.Count != c.removed || left.Count != c.left {
			t.Errorf("%s: removed %+v and left %+v", c.flags, removed, left)
		}
	}
}
