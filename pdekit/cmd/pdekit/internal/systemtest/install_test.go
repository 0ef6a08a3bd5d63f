//go:build system

package systemtest

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/internal/build"
)

// publish commits the source under test, edits and all, to a repository of the account's, and returns its address and commit.
func publish(a account) (address, commit string) {
	archive := filepath.Join(a.dir, "source.tar")
	output(a.t, exec.Command("tar", "-cf", archive, "-C", notebooktest.Root(a.t), "--anchored",
		"--exclude=./.git", "--exclude=./.cache", "--exclude=./bin", "--exclude=./dist", "--exclude=./reports", "."))
	origin := a.in(makeOwnFolder(a.t, filepath.Join(a.cwd, "origin")))
	origin.run("tar", "-xf", archive)
	origin.run("git", "init")
	origin.run("git", "add", ".")
	origin.run("git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-m", "Release")
	return (&url.URL{Scheme: "file", Path: origin.cwd}).String(), origin.run("git", "rev-parse", "--short=12", "HEAD")
}

// release runs make install and make dist in a clone, deletes the clone, and returns the two installs, read-only.
func release(a account) (prefixes map[string]string, commit string) {
	t := a.t
	address, commit := publish(a)
	a.run("git", "clone", address, "my clone")
	clone := a.in(filepath.Join(a.cwd, "my clone"))
	prefix, unpacked := filepath.Join(a.cwd, "Ada's programs"), makeOwnFolder(t, filepath.Join(a.cwd, "my downloads"))
	clone.run("make", "install", "dist", "PREFIX="+prefix)

	// An upgrade replaces a read-only install, and deletes nothing that is not one.
	left := filepath.Join(prefix, "share", "pdekit", "left.go")
	a.run("touch", left)
	a.run("chmod", "-R", "a-w", filepath.Join(prefix, "share", "pdekit"))
	clone.run("make", "install", "PREFIX="+prefix)
	a.refused("No such file", "ls", left)
	a.run("mkdir", "-p", "mine/share/pdekit")
	for _, target := range []string{"install", "uninstall"} {
		clone.refused("is not an install of pdekit", "make", target, "PREFIX=../mine")
	}
	clone.refused("name a PREFIX that you can write to", "make", "install", "PREFIX="+filepath.Join(a.dir, "source.tar"))
	clone.run("make", "install", "DESTDIR="+a.home, "PREFIX=/opt")
	clone.run("make", "uninstall", "PREFIX=~/opt")
	if files := a.run("find", filepath.Join(a.home, "opt"), "-mindepth", "2"); files != "" {
		t.Errorf("make uninstall left %s", files)
	}

	name := "pdekit-" + build.Version + "-" + strings.ReplaceAll(a.run("go", "env", "GOOS", "GOARCH"), "\n", "-")
	clone.run("tar", "-xzf", filepath.Join("dist", name+".tar.gz"), "-C", unpacked)
	a.run("rm", "-rf", "my clone", "origin")
	a.run("chmod", "-R", "a-w", prefix, unpacked)
	return map[string]string{"install": prefix, "archive": filepath.Join(unpacked, name)}, commit
}

func TestInstalled(t *testing.T) {
	m := newMachine(t)
	builder := m.newAccount(t, "builder")
	if id := builder.run("id", "-u"); id == "0" {
		t.Fatal("the account is root")
	}
	prefixes, commit := release(builder)
	for half, route := range []string{"install", "archive"} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			a := m.newAccount(t, route)
			bin := filepath.Join(prefixes[route], "bin")
			if route == "archive" { // Its program is linked from a folder on PATH.
				a.run("ln", "-s", filepath.Join(bin, "pdekit"), makeOwnFolder(t, filepath.Join(a.cwd, "bin")))
				bin = filepath.Join(a.cwd, "bin")
			}
			a = a.withPath(append([]string{bin}, a.path...)...)
			work := filepath.Join(a.cwd, "my work")
			for _, step := range []struct {
				name string
				run  func(account)
			}{
				{"without Go", func(a account) { runsWithoutGo(a.withPath(bin), commit) }},
				{"report", func(a account) { reportsNotebooks(a.in(work), half) }},
				{"lab", func(a account) { opensLab(a, work, route == "archive") }},
				{"module", func(a account) { importsLibrary(a.in(work), prefixes[route], commit) }},
				{"own Jupyter", func(a account) { lendsKernel(a.in(work)) }},
			} {
				a.withPath(bin).run("pdekit", "init", "my work")
				t.Run(step.name, func(t *testing.T) {
					a := a
					a.t = t
					step.run(a)
				})
			}
		})
	}
}

func runsWithoutGo(a account, commit string) {
	t := a.t
	if got, want := a.run("pdekit", "version"), "pdekit version "+build.Version+" (commit "+commit+")"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	const burgers = "u_t = -u*u_x + 0.02*u_xx"
	data, err := datasets.Generate(t.Context(), equation.MustParse(burgers), datasets.Headline)
	check(t, err)
	check(t, datasets.Write(filepath.Join(a.cwd, "mine.npz"), data.Train))
	var result struct {
		Verdict string
		Trained int
	}
	check(t, json.Unmarshal([]byte(a.run("pdekit", "compare", "mine.npz", "--equation", burgers, "--json")), &result))
	if result.Verdict == "" || result.Trained == 0 {
		t.Errorf("compare gives %+v", result)
	}
	a.refused("install Go", "pdekit", "lab", "my work")
	a.refused("pdekit init", "pdekit", "lab")
}

// reportsNotebooks runs every second notebook, so that the two installs run each one between them. With -short it runs one.
func reportsNotebooks(a account, half int) {
	shipped, err := filepath.Glob(filepath.Join(notebooktest.Root(a.t), "notebooks", "*.ipynb"))
	check(a.t, err)
	var names []string
	for i := half; i < len(shipped) && (i == half || !testing.Short()); i += 2 {
		names = append(names, filepath.Base(shipped[i]))
	}
	a.run(append([]string{"pdekit", "report"}, names...)...)
	for _, name := range names {
		page, err := os.ReadFile(filepath.Join(a.cwd, "reports", strings.TrimSuffix(name, "ipynb")+"html"))
		if err != nil || !strings.Contains(string(page), `src="data:image/svg+xml;base64,`) {
			a.t.Errorf("the report of %s has no figure: %v", name, err)
		}
	}
}

// laxConfig moves Jupyter to another address and turns its token off, in each way that users are told to.
const laxConfig = `c.ServerApp.ip = c.NotebookApp.ip = "127.0.0.2"
c.IdentityProvider.token = c.ServerApp.token = c.NotebookApp.token = ""
`

func opensLab(a account, work string, lax bool) {
	t := a.t
	if lax {
		a.run("mkdir", "-p", filepath.Join(a.home, ".jupyter"))
		for _, app := range []string{"server", "lab", "notebook"} {
			a.in(a.home).write(".jupyter/jupyter_"+app+"_config.py", laxConfig)
		}
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	said := func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	// Two servers that start together could both choose Jupyter's usual port.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	_, port, err := net.SplitHostPort(free.Addr().String())
	check(t, errors.Join(err, free.Close()))
	cmd := a.command("pdekit", "lab", filepath.Base(work), "--", "--no-browser", "--expose-app-in-browser", "--port="+port)
	cmd.Stderr = log
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil || t.Failed() {
			t.Errorf("pdekit lab ended with %v:\n%s", err, said())
		}
		check(t, log.Close())
	})
	var address string
	if !eventually(func() bool {
		address = regexp.MustCompile(`http://127\.\S+\n`).FindString(said())
		return address != ""
	}) {
		t.Fatal("pdekit lab gave no address")
	}
	server, err := url.Parse(strings.TrimSpace(address))
	check(t, err)
	if server.Hostname() != "127.0.0.1" || len(server.Query().Get("token")) < 32 {
		t.Fatalf("the address is %s", server)
	}
	if !eventually(func() bool { // Jupyter prints its address just before it listens.
		response, err := http.Get("http://" + server.Host + "/api/contents")
		if err == nil && response.StatusCode != http.StatusForbidden {
			t.Errorf("without the token the server answers %s", response.Status)
		}
		return err == nil && response.Body.Close() == nil
	}) {
		t.Fatal("the server does not listen")
	}
	if _, err := net.Dial("tcp", "127.0.0.2:"+server.Port()); err == nil {
		t.Error("the server listens on more than 127.0.0.1")
	}

	b := newTab(t)
	check(t, b.Navigate(server.String()))
	b.await("the tour and its kernel", `() => `+panel+`.title.label == "01-tour.ipynb" && `+panel+`.sessionContext.session.kernel.status == "idle"`)
	tour := notebooktest.Read(t, filepath.Join(work, "01-tour.ipynb"))
	picture := notebooktest.Tagged(t, tour, "picture")
	for i, c := range tour[:picture+1] {
		if c.Type == "code" {
			b.run(i)
			b.mustSucceed(i)
		}
	}
	b.figure(picture)
	b.command("docmanager:save")
	if !eventually(func() bool { return strings.Contains(a.in(work).run("cat", "01-tour.ipynb"), "output_type") }) {
		t.Error("the notebook was not saved")
	}
}

const program = `package main

import (
	"fmt"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/paper"
)

func main() {
	record, err := paper.NewRecord("", nil)
	fmt.Println(equation.MustParse("u_t=u_xx"), record.Commit, err)
}
`

// importsLibrary runs a program in the workspace, and in a module that names the install as docs/install.md says.
func importsLibrary(a account, prefix, commit string) {
	module := a.in(makeOwnFolder(a.t, filepath.Join(a.home, "my module")))
	module.run("go", "mod", "init", "example.com/study")
	module.run("go", "work", "init", ".", filepath.Join(prefix, "share", "pdekit"))
	for _, a := range []account{a, module} {
		a.write("main.go", program)
		if got, want := a.run("GOEXPERIMENT=simd", "CGO_ENABLED=0", "go", "run", "."), "u_t = u_xx "+commit+" <nil>"; got != want {
			a.t.Errorf("in %s: got %q, want %q", a.cwd, got, want)
		}
	}
}

// lendsKernel runs a notebook, with a package of the workspace, in a Jupyter that pdekit did not start.
func lendsKernel(a account) {
	t := a.t
	a.in(makeOwnFolder(t, filepath.Join(a.cwd, "mine"))).write("mine.go", "package mine\n\nconst Text = \"u_t=u_xxx\"\n")
	notebooktest.Write(t, filepath.Join(a.cwd, "own.ipynb"), notebooktest.Code(`!*go work use "$GONB_DIR"`),
		notebooktest.Code("import \"workspace/mine\"\n%%\nshow.Text(\"%v\", equation.MustParse(mine.Text))"))
	execute := []string{"jupyter", "nbconvert", "--execute", "--to=markdown", "--stdout", "own.ipynb"}
	a.run("pdekit", "kernel", "install", "--no-completion")
	// An editor that is started from the desktop has neither Go nor pdekit on its PATH.
	if got := a.withPath(filepath.Join(a.jupyterPrefix, "bin"), "/bin").run(execute...); !strings.Contains(got, "u_t = u_xxx") {
		t.Errorf("the notebook gives %s", got)
	}
	a.run("sh", "-c", `rm -r "$XDG_CACHE_HOME/pdekit/kernels"`)
	if got := a.run(execute...); !strings.Contains(got, "u_t = u_xxx") {
		t.Errorf("with the cache cleared, the notebook gives %s", got)
	}
	a.run("pdekit", "kernel", "remove")
	a.refused("No such kernel", execute...)
}
