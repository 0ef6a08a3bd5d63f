package kernel

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func ExampleCheckout_JupyterPath() {
	fmt.Println(Checkout{Root: "/home/ada/pdekit"}.JupyterPath())
	// Output: /home/ada/pdekit/.cache/jupyter
}

// enterCheckout makes a checkout of the given name, changes to another module inside it, and returns its root.
func enterCheckout(t *testing.T, name string) string {
	root := filepath.Join(t.TempDir(), name)
	inner := filepath.Join(root, "study")
	for dir, goMod := range map[string]string{root: "module " + modulePath + "\ngo 1.99.1\n", inner: "module study\n"} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(inner)
	return root
}

func TestFindCheckout(t *testing.T) {
	want := Checkout{Root: enterCheckout(t, "my lab"), Toolchain: "go1.99.1"}
	if got, err := FindCheckout(); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	enterCheckout(t, "a,b")
	if _, err := FindCheckout(); err == nil || !strings.Contains(err.Error(), "comma") {
		t.Errorf("in a path with a comma: got %v", err)
	}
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
