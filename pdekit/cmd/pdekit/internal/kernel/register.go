package kernel

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

// userSpecPath returns where every Jupyter of this user, and VS Code, look for the kernel.
// The rule is that of jupyter_core.paths.jupyter_data_dir.
func userSpecPath() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return specPath(dir), nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return specPath(filepath.Join(home, "Library", "Jupyter")), err
	}
	return specPath(filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter")), err
}

// Register lists the kernel for the user's own Jupyter and VS Code, and returns the file that does so.
// They start it by the command, followed by a connection file. The command must call Start.
func Register(command ...string) (string, error) {
	path, err := userSpecPath()
	if err != nil {
		return "", err
	}
	return path, writeJSON(path, newSpec(append(command, connectionFile)...))
}

// Registered returns the file that Register wrote, or "" if there is none.
func Registered() string {
	path, err := userSpecPath()
	if _, missing := os.Stat(path); err != nil || missing != nil {
		return ""
	}
	return path
}

// Unregister removes the file that Register wrote, and returns it, or "" if there was none.
func Unregister() (string, error) {
	path := Registered()
	if path == "" {
		return "", nil
	}
	if err := os.Remove(path); err != nil {
		return "", err
	}
	// Anything else in the folder is the user's.
	if err := os.Remove(filepath.Dir(path)); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return path, nil
}

// Start replaces this process with the kernel, which it first builds again if an upgrade or a
// cleared cache calls for that. It returns only on failure.
func (c Checkout) Start(ctx context.Context, connection string, xla bool) error {
	if !c.Installed() {
		if err := c.Install(ctx, xla); err != nil {
			return err
		}
	}
	r, _ := c.readReceipt()
	argv := c.argv(connection)
	// Cmd.Environ keeps the last of each variable, where a program would read the first.
	kernel := exec.Cmd{Env: append(append(os.Environ(), environment(r.GOROOT, xla)...), setup.Prepend("PATH", c.tools()...))}
	return syscall.Exec(argv[0], argv, kernel.Environ())
}
