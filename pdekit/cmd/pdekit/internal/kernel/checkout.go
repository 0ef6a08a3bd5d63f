package kernel

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

const modulePath = "github.com/pdekit/lab"

// Checkout is the copy of pdekit's source that cells are compiled against.
type Checkout struct {
	Root string
	// Toolchain is the Go release that go.mod asks for, such as "go1.27.3".
	Toolchain string
}

// FindCheckout returns the checkout that holds the working folder, or else the running program.
func FindCheckout() (Checkout, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return Checkout{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return Checkout{}, err
	}
	for _, start := range []string{cwd, self} {
		for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			path := filepath.Join(dir, "go.mod")
			if data, err := os.ReadFile(path); err == nil && modfile.ModulePath(data) == modulePath {
				return readCheckout(path, data)
			}
		}
	}
	return Checkout{}, fmt.Errorf("notebooks are compiled against pdekit's source, and neither %s nor %s is in a checkout of it: change to the checkout", cwd, self)
}

func readCheckout(goMod string, data []byte) (Checkout, error) {
	root := filepath.Dir(goMod)
	if strings.ContainsAny(root, ",:") {
		return Checkout{}, fmt.Errorf("the Go kernel cannot use a path with a comma or a colon in it: move %s", root)
	}
	file, err := modfile.ParseLax(goMod, data, nil)
	if err != nil {
		return Checkout{}, err
	}
	if file.Go == nil {
		return Checkout{}, fmt.Errorf("%s names no Go version: restore its go line", goMod)
	}
	return Checkout{Root: root, Toolchain: "go" + file.Go.Version}, nil
}

// goCommand returns a command of the checkout's toolchain, which the go on PATH fetches if need be.
func (c Checkout) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := setup.Command(ctx, "go", args...)
	cmd.Dir = c.Root
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN="+c.Toolchain, "GOEXPERIMENT="+experiment, "GOWORK=off", "GOFLAGS=-buildvcs=false")
	return cmd
}

func (c Checkout) runGo(ctx context.Context, args ...string) (string, error) {
	return setup.Output(ctx, c.goCommand(ctx, args...))
}
