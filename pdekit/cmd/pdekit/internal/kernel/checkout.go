package kernel

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

const modulePath = "github.com/pdekit/lab"

// Checkout is the copy of pdekit's source that cells are compiled against. Nothing writes to it.
type Checkout struct {
	Root string
	// Toolchain is the Go release that go.mod asks for, such as "go1.27.5".
	Toolchain string
	// Packaged says that this is the copy in an install or an archive, which an upgrade replaces.
	Packaged bool
	// JupyterPath is the folder of this copy's kernel. Jupyter finds the kernel when it is on JUPYTER_PATH.
	JupyterPath string
}

// FindCheckout returns the first of: the source installed with the running program; the checkout that
// holds the working folder, or the program; and the source that the workspace around the working folder points at.
func FindCheckout() (Checkout, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return Checkout{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return Checkout{}, err
	}
	if self, err = filepath.EvalSymlinks(self); err != nil {
		return Checkout{}, err
	}
	return findCheckout(cwd, self)
}

func findCheckout(cwd, self string) (Checkout, error) {
	installed := filepath.Join(self, "..", "..", "share", "pdekit")
	candidates := []string{installed}
	for _, start := range []string{cwd, self} {
		for dir := range upFrom(start) {
			candidates = append(candidates, dir)
		}
	}
	for dir := range upFrom(cwd) {
		if root, ok := pointedAt(dir); ok {
			candidates = append(candidates, root)
		}
	}
	for _, root := range candidates {
		if data, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil && modfile.ModulePath(data) == modulePath {
			return OpenCheckout(root)
		}
	}
	return Checkout{}, fmt.Errorf("notebooks are compiled against pdekit's source, which is not in %s, and %s is not in a checkout of it: "+
		"change to the checkout, or install pdekit again and keep its bin and share folders together", installed, cwd)
}

// upFrom yields an absolute path and then each folder above it.
func upFrom(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

// OpenCheckout returns the source in the folder root, an absolute path.
func OpenCheckout(root string) (Checkout, error) {
	file, err := readGoMod(root)
	if err != nil {
		return Checkout{}, err
	}
	if file.Go == nil {
		return Checkout{}, fmt.Errorf("%s names no Go version: restore its go line", file.Syntax.Name)
	}
	if strings.ContainsAny(root, ",:") {
		return Checkout{}, fmt.Errorf("the Go kernel cannot use a path with a comma or a colon in it: move %s", root)
	}
	cache, err := setup.Cache()
	if err != nil {
		return Checkout{}, err
	}
	// Machines of two kinds may share a home folder.
	name := fmt.Sprintf("%s-%.6x", runtime.GOARCH, sha256.Sum256([]byte(root)))
	c := Checkout{Root: root, Toolchain: "go" + file.Go.Version, JupyterPath: filepath.Join(cache, "kernels", name)}
	if file.Toolchain != nil {
		c.Toolchain = file.Toolchain.Name
	}
	_, err = os.Stat(c.stampPath())
	c.Packaged = err == nil
	return c, nil
}

// stampPath names the file in which install.sh records the commit of a copy.
func (c Checkout) stampPath() string {
	return filepath.Join(c.Root, "pdekit", "internal", "build", "stamp.go")
}

func readGoMod(dir string) (*modfile.File, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(path, data, nil)
}

// goCommand returns a command of the checkout's toolchain, which the go on PATH fetches if need be.
func (c Checkout) goCommand(ctx context.Context, xla bool, args ...string) *exec.Cmd {
	cmd := setup.Command(ctx, "go", args...)
	cmd.Dir = c.Root
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN="+c.Toolchain, "GOWORK=off")
	cmd.Env = append(cmd.Env, compilerEnvironment(xla)...)
	return cmd
}

func (c Checkout) runGo(ctx context.Context, xla bool, args ...string) (string, error) {
	return setup.Output(ctx, c.goCommand(ctx, xla, args...))
}

// compilerEnvironment is shared by set-up and cells, so that cells find the library in the build cache.
// Only XLA needs cgo, with which the C linker runs for every cell.
func compilerEnvironment(xla bool) []string {
	const experiment, flags = "GOEXPERIMENT=simd", "GOFLAGS=-buildvcs=false -ldflags=-s"
	if xla {
		return []string{experiment, flags + " -tags=xla"}
	}
	return []string{experiment, flags, "CGO_ENABLED=0"}
}
