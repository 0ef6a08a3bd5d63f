//go:build system

package systemtest

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/jupyter"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

// nobody is the user that a test run by root becomes.
const nobody = 65534

// machine is a computer that has Go and Jupyter, and has never seen pdekit. To stay off the network
// and save minutes, it borrows the tester's downloads, read-only, and the tester's compiled packages.
// Go keys those by their source and its folder, so none of them can stand in for an install's own.
type machine struct {
	dir                                   string
	goroot, modules, buildCache, compiled string
	jupyterPrefix, mathJax                string
}

func newMachine(t *testing.T) machine {
	dir, err := os.MkdirTemp("", "pdekit test ")
	check(t, err)
	t.Cleanup(func() {
		check(t, exec.Command("find", dir, "-type", "d", "-exec", "chmod", "u+w", "{}", "+").Run())
		check(t, os.RemoveAll(dir))
	})
	check(t, os.Chmod(dir, 0o755))

	// The tester's own first report fetches whatever is missing.
	notebook := filepath.Join(t.TempDir(), "first.ipynb")
	notebooktest.Write(t, notebook, notebooktest.Markdown("Nothing to run."))
	output(t, exec.Command(buildPdekit(t), "report", notebook, "--out", t.TempDir()))

	folders := strings.Split(output(t, exec.Command("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE")), "\n")
	m := machine{dir: dir, goroot: folders[0], modules: folders[1], buildCache: folders[2], compiled: folders[2]}
	m.jupyterPrefix = filepath.Join(jupyter.Find(t.Context()), "..", "..")
	m.mathJax, _, err = jupyter.MathJax.Dir()
	check(t, err)
	if os.Geteuid() == 0 {
		m.buildCache = filepath.Join(dir, "go-build")
		linkBuildCache(t, m.compiled, m.buildCache)
	}
	return m
}

// linkBuildCache makes a build cache that nobody can add to, with a link to each entry of root's.
func linkBuildCache(t *testing.T, from, to string) {
	check(t, fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			makeOwnFolder(t, filepath.Join(to, path))
		case filepath.Dir(path) != ".": // The files at the top are Go's bookkeeping.
			return os.Symlink(filepath.Join(from, path), filepath.Join(to, path))
		}
		return nil
	}))
}

// makeOwnFolder makes a folder that belongs to the accounts' user.
func makeOwnFolder(t *testing.T, path string) string {
	check(t, os.Mkdir(path, 0o755))
	if os.Geteuid() == 0 {
		check(t, os.Chown(path, nobody, nobody))
	}
	return path
}

// account is a user who is not root, with an empty home folder and none of the tester's variables.
type account struct {
	machine
	t         *testing.T
	home, cwd string
	path, env []string
}

func (m machine) newAccount(t *testing.T, name string) account {
	dir := makeOwnFolder(t, filepath.Join(m.dir, name))
	a := account{machine: m, t: t, home: makeOwnFolder(t, filepath.Join(dir, "my home")), cwd: dir}
	cache := makeOwnFolder(t, filepath.Join(dir, "cache"))
	tools := makeOwnFolder(t, filepath.Join(makeOwnFolder(t, filepath.Join(cache, "pdekit")), "tools"))
	check(t, os.Symlink(m.mathJax, filepath.Join(tools, string(jupyter.MathJax))))
	a.path = []string{filepath.Join(m.goroot, "bin"), filepath.Join(m.jupyterPrefix, "bin"), "/usr/bin", "/bin"}
	a.env = []string{
		"HOME=" + a.home, "XDG_CACHE_HOME=" + cache, "TMPDIR=" + makeOwnFolder(t, filepath.Join(dir, "tmp")), "PDEKIT_SCALE=smoke",
		"GOMODCACHE=" + m.modules, "GOCACHE=" + m.buildCache, "GOPROXY=off",
	}
	return a
}

// in returns the account with another working folder.
func (a account) in(dir string) account {
	a.cwd = dir
	return a
}

// withPath returns the account with only these folders on its PATH.
func (a account) withPath(dirs ...string) account {
	a.path = dirs
	return a
}

// becomeNobody runs in a mount namespace of its own. Others cannot enter root's home, so it puts
// there a view that holds only the folders before "--", and then runs the command after it.
const becomeNobody = `set -e
view=$1; shift
mount -t tmpfs -o mode=755 view "$view"
mkdir -p "$view$HOME"
until [ "$1" = -- ]; do mkdir -p "$view$1"; mount --bind -o ro "$1" "$view$1"; shift; done
mount --rbind "$view$HOME" "$HOME"
exec setpriv --reuid=%[1]d --regid=%[1]d --clear-groups "$@"`

func (a account) command(args ...string) *exec.Cmd {
	args = slices.Concat([]string{"env", "-i", "PATH=" + strings.Join(a.path, ":")}, a.env, args)
	if os.Geteuid() == 0 {
		args = slices.Concat([]string{
			"unshare", "--mount", "sh", "-c", fmt.Sprintf(becomeNobody, nobody), "sh", a.t.TempDir(),
			a.modules, a.goroot, a.compiled, a.jupyterPrefix, a.mathJax, "--",
		}, args)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = a.cwd
	return cmd
}

// run returns the output of a command that must succeed.
func (a account) run(args ...string) string {
	a.t.Helper()
	return output(a.t, a.command(args...))
}

// refused checks that a command fails with a message that holds want.
func (a account) refused(want string, args ...string) {
	a.t.Helper()
	if said, err := a.command(args...).CombinedOutput(); err == nil || !bytes.Contains(said, []byte(want)) {
		a.t.Errorf("%q: got %v and %s, want a failure with %q", args, err, said, want)
	}
}

// write makes a file that the account can read.
func (a account) write(name, text string) {
	check(a.t, os.WriteFile(filepath.Join(a.cwd, name), []byte(text), 0o644))
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}
