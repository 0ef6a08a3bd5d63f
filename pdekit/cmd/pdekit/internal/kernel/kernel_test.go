package kernel

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func ExampleOpenCheckout() {
	_, err := OpenCheckout("/absent")
	fmt.Println(err)
	// Output: open /absent/go.mod: no such file or directory
}

const sourceGoMod = "module " + modulePath + "\ngo 1.21.0\n"

// tree writes the files, by path, into a new folder.
func tree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhichSourceIsUsed(t *testing.T) {
	dir := tree(t, map[string]string{
		"my lab/go.mod":           sourceGoMod,
		"my lab/study/go.mod":     "module study\n",
		"other/go.mod":            sourceGoMod + "toolchain go1.21.4\n",
		"a,b/go.mod":              sourceGoMod,
		"usr/share/pdekit/go.mod": sourceGoMod,
		"usr/share/pdekit/pdekit/internal/build/stamp.go": "",
		"work/go.mod":  "module w\nreplace " + modulePath + " => ../other\n",
		"stale/go.mod": "module w\nreplace " + modulePath + " => ../gone\n",
	})
	for _, c := range []struct{ cwd, self, want string }{
		{"my lab/study", "usr/bin/pdekit", "usr/share/pdekit go1.21.0 true"},
		{"stale", "usr/bin/pdekit", "usr/share/pdekit go1.21.0 true"},
		{"my lab/study", "other/bin/pdekit", "my lab go1.21.0 false"},
		{"work", "my lab/bin/pdekit", "my lab go1.21.0 false"},
		{"work/inner", "alone/bin/pdekit", "other go1.21.4 false"},
		{"stale", "alone/bin/pdekit", "install pdekit again"},
		{"a,b", "alone/bin/pdekit", "comma"},
	} {
		found, err := findCheckout(filepath.Join(dir, c.cwd), filepath.Join(dir, c.self))
		if got := fmt.Sprintln(found.Root, found.Toolchain, found.Packaged, err); !strings.Contains(got, c.want) {
			t.Errorf("%s in %s: got %s, want %s", c.self, c.cwd, got, c.want)
		}
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	root := filepath.Join(tree(t, map[string]string{
		"my [lab]/go.mod": sourceGoMod, "my [lab]/go.sum": "", "my [lab]/docs/data.md": "theirs",
		"my [lab]/notebooks/1.ipynb": "theirs", "my [lab]/notebooks/2.ipynb": "theirs", "my [lab]/notebooks/3.ipynb": "theirs",
		"my [lab]/lab.go": "package lab\nconst Answer = 42",
	}), "my [lab]")
	dir := tree(t, map[string]string{"1.ipynb": "mine", "main.go": "package main\nimport \"" + modulePath + "\"\nfunc main() { println(lab.Answer) }"})
	elsewhere := filepath.Join(t.TempDir(), "absent")
	check(t, os.Symlink(elsewhere, filepath.Join(dir, "2.ipynb")))

	w, err := Checkout{Root: root}.Init(dir)
	check(t, err)
	if !slices.Equal(w.Created, []string{"3.ipynb", "docs/data.md", "go.mod", "go.sum"}) || !slices.Equal(w.Kept, []string{"1.ipynb", "2.ipynb"}) || !w.Linked {
		t.Errorf("got %+v", w)
	}
	for path, want := range map[string]string{filepath.Join(dir, "1.ipynb"): "mine", elsewhere: "", filepath.Join(dir, "3.ipynb"): "theirs"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
	if got, err := exec.Command("go", "-C", dir, "run", ".").CombinedOutput(); err != nil || string(got) != "42\n" {
		t.Errorf("a program in the workspace gives %s, %v", got, err)
	}

	w, err = Checkout{Root: root}.Init(tree(t, map[string]string{"go.mod": "module mine\n"}))
	if err != nil || w.Linked || slices.Contains(w.Created, "go.sum") {
		t.Errorf("in the user's own module: got %+v, %v", w, err)
	}
	if _, err := (Checkout{Root: root}).Init(filepath.Join(dir, "main.go")); err == nil || !strings.Contains(err.Error(), "name a folder") {
		t.Errorf("over a file: got %v", err)
	}
}

func TestUpgradeCallsForNewKernel(t *testing.T) {
	c := Checkout{Root: tree(t, map[string]string{"go.mod": sourceGoMod, "pdekit/internal/build/stamp.go": "old"}), JupyterPath: t.TempDir()}
	goroot := t.TempDir()
	for name, change := range map[string]func() error{
		"an upgrade":     func() error { return os.WriteFile(c.stampPath(), []byte("new"), 0o644) },
		"a new go.mod":   func() error { return os.WriteFile(filepath.Join(c.Root, "go.mod"), nil, 0o644) },
		"a deleted Go":   func() error { return os.Remove(goroot) },
		"an empty cache": func() error { return os.RemoveAll(c.JupyterPath) },
	} {
		check(t, os.MkdirAll(goroot, 0o755))
		check(t, writeJSON(c.receiptPath(), receipt{c.digest(), goroot}))
		before := c.Installed()
		check(t, change())
		if !before || c.Installed() {
			t.Errorf("%s: the kernel counts as installed before: %t, and after: %t", name, before, c.Installed())
		}
	}
}

func TestUnregisterKeepsUsersFiles(t *testing.T) {
	dir := tree(t, map[string]string{"kernels/pdekit/logo-svg.svg": "mine"})
	t.Setenv("JUPYTER_DATA_DIR", dir)
	written, err := Register("pdekit")
	check(t, err)
	for _, want := range []string{written, ""} {
		if got, err := Unregister(); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	_, err = os.Stat(filepath.Join(dir, "kernels/pdekit/logo-svg.svg"))
	check(t, err)
}

func TestInstallWithoutGoNamesRemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := (Checkout{Root: t.TempDir()}).Install(t.Context(), false); err == nil || !strings.Contains(err.Error(), "install Go") {
		t.Errorf("got %v", err)
	}
}

func TestByNameKeepsOnlyWhatCellCanImport(t *testing.T) {
	got := byName(`fmt fmt
rand math/rand
rand crypto/rand
json encoding/json
json internal/json
bidi vendor/golang.org/x/text/unicode/bidi
main example.com/cmd
 example.com/broken`)
	if want := map[string]string{"fmt": "fmt", "json": "encoding/json"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
