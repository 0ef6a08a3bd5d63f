package jupyter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLinksLeadToReports(t *testing.T) {
	notebooks := []Notebook{{Path: "work/a.ipynb"}, {Path: "./more/b c.ipynb"}}
	for link, want := range map[string]string{
		"../more/b%20c.ipynb#Settings": `<a href="b%20c.html#Settings">`,
		"b%20c.ipynb":                  `<a>`,
		"notes.md?a=1&amp;b=2":         `<a href="notes.md?a=1&amp;b=2">`,
		"#Settings":                    `<a href="#Settings">`,
		"https://example.com/d.ipynb":  `<a href="https://example.com/d.ipynb">`,
	} {
		if got := relink(`<a href="`+link+`">`, toReports(notebooks[0], notebooks)); got != want {
			t.Errorf("%s: got %s, want %s", link, got, want)
		}
	}
}

func TestBrowserThatIsMissingOrPrintsNothingIsAnError(t *testing.T) {
	t.Setenv("PDEKIT_BROWSER", "")
	machineWith(t, map[string]string{"chromium": "exit 0"})
	browser, err := FindBrowser()
	if err != nil {
		t.Fatal(err)
	}
	work := t.TempDir()
	if err := printPDF(t.Context(), browser, "<p>", work, filepath.Join(work, "a.pdf")); err == nil || !strings.Contains(err.Error(), "printed no PDF") {
		t.Errorf("got %v", err)
	}
	t.Setenv("PDEKIT_BROWSER", "absent")
	if _, err := FindBrowser(); err == nil {
		t.Error("another browser stood in for the one that was named")
	}
}

func TestIndexMayReplaceAnEarlierOne(t *testing.T) {
	dir := t.TempDir()
	if _, err := WriteIndex(dir, nil); err != nil || CheckPage(filepath.Join(dir, IndexName)) != nil {
		t.Errorf("got %v, then %v", err, CheckPage(filepath.Join(dir, IndexName)))
	}
}

func TestSourceHashFollowsOnlyWhatCellsCompile(t *testing.T) {
	hashWith := func(edited string) string {
		root, tree := t.TempDir(), fstest.MapFS{"go.mod": {}, "datasets/a.go": {}, "pdekit/fit/a.go": {}}
		tree[edited] = &fstest.MapFile{Data: []byte("edit")}
		if err := os.CopyFS(root, tree); err != nil {
			t.Fatal(err)
		}
		hash, err := sourceHash(root)
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	clean := hashWith("README.md")
	for path, counts := range map[string]bool{
		"go.mod": true, "datasets/a.go": true, "pdekit/fit/b.go": true,
		"pdekit/fit/a_test.go": false, "pdekit/fit/testdata/a": false, "pdekit/cmd/a.go": false,
	} {
		if changed := hashWith(path) != clean; changed != counts {
			t.Errorf("an edit to %s changes the hash: %t", path, changed)
		}
	}
}
