//go:build system

package systemtest

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

// startLab serves dir until the test ends, and returns the address that it tells the user to open.
func startLab(t *testing.T, dir string) string {
	cmd := exec.Command(buildPdekit(t), "lab", dir, "--", "--no-browser", "--expose-app-in-browser")
	cmd.Env = cmd.Environ()
	for _, variable := range []string{"JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"} {
		cmd.Env = append(cmd.Env, variable+"="+t.TempDir())
	}
	stderr, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	addresses, ended := make(chan string, 1), make(chan struct{})
	var log strings.Builder
	go func() {
		defer close(ended)
		defer close(addresses)
		pattern, found := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*token=\w+`), ""
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			log.WriteString(lines.Text() + "\n")
			if address := pattern.FindString(lines.Text()); found == "" && address != "" {
				found = address
				addresses <- address
			}
		}
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		<-ended
		if err := cmd.Wait(); err != nil || t.Failed() {
			t.Errorf("pdekit lab ended with %v:\n%s", err, &log)
		}
	})
	select {
	case address, ok := <-addresses:
		if ok {
			return address
		}
	case <-time.After(3 * patience):
	}
	t.Fatal("pdekit lab gave no loopback address with a token")
	return ""
}

// JavaScript for the open notebook, and for its cell i.
const (
	panel = `jupyterapp.shell.currentWidget`
	cell  = panel + `.content.widgets[i]`
)

func (b tab) command(id string) {
	b.text(`id => { jupyterapp.commands.execute(id) }`, id)
}

// retype puts the cursor in cell i and types source over what is there.
func (b tab) retype(i int, source string) {
	b.text(`async i => { `+panel+`.content.activeCellIndex = i; await `+panel+`.content.scrollToItem(i); await `+cell+`.ready }`, i)
	b.command("notebook:enter-edit-mode")
	b.await("the editor", `i => `+cell+`.editor.hasFocus()`, i)
	b.text(`i => `+cell+`.editor.execCommand(view => view.dispatch({selection: {anchor: 0, head: view.state.doc.length}}))`, i)
	check(b.t, proto.InputInsertText{Text: source}.Call(b))
	b.await("the edit", `(i, source) => `+cell+`.model.sharedModel.source == source`, i, source)
}

// edit replaces text in cell i and presses Shift-Enter.
func (b tab) edit(i int, old, replacement string) {
	source := b.text(`i => `+cell+`.model.sharedModel.source`, i)
	if !strings.Contains(source, old) {
		b.t.Fatalf("cell %d does not hold %q:\n%s", i+1, old, source)
	}
	b.retype(i, strings.Replace(source, old, replacement, 1))
	b.run(i)
}

// run presses Shift-Enter in cell i.
func (b tab) run(i int) {
	b.text(`i => { `+panel+`.content.activeCellIndex = i; `+cell+`.model.executionCount = null; `+panel+`.content.activate() }`, i)
	check(b.t, b.KeyActions().Press(input.ShiftLeft).Type(input.Enter).Do())
}

// finished waits for cell i to end and returns its outputs, as JSON.
func (b tab) finished(i int) string {
	b.await("a cell to end", `i => `+cell+`.model.executionCount != null && `+panel+`.sessionContext.session.kernel.status == "idle"`, i)
	return b.text(`i => JSON.stringify(`+cell+`.model.outputs.toJSON())`, i)
}

// figure waits for cell i to end and returns the figure that the browser has drawn for it.
func (b tab) figure(i int) string {
	b.mustSucceed(i)
	b.text(`i => `+panel+`.content.scrollToItem(i)`, i)
	b.await("a figure", `i => `+cell+`.node.querySelector(".jp-OutputArea img")?.naturalWidth > 100`, i)
	return b.text(`i => `+cell+`.node.querySelector(".jp-OutputArea img").src`, i)
}

func (b tab) mustSucceed(i int) {
	if outputs := b.finished(i); strings.Contains(outputs, `"output_type":"error"`) {
		b.t.Fatalf("cell %d failed: %s", i+1, outputs)
	}
}

func TestTourInJupyterLab(t *testing.T) {
	notebooktest.Smoke(t)
	checkout, err := kernel.FindCheckout()
	check(t, err)
	check(t, checkout.InstallCompletion(t.Context())) // In the background it would come too late for this kernel.
	dir := filepath.Join(t.TempDir(), "my notebooks")
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(checkout.Root, "notebooks"))))
	cells := notebooktest.Read(t, filepath.Join(dir, "01-tour.ipynb"))
	settings := notebooktest.Tagged(t, cells, "settings")
	picture := notebooktest.Tagged(t, cells, "picture")
	train := notebooktest.Tagged(t, cells, "train")

	address := startLab(t, dir)
	server, _, _ := strings.Cut(address, "/lab")
	var response *http.Response
	if !eventually(func() bool { // Jupyter prints its address just before it listens.
		response, err = http.Get(server + "/api/contents")
		return err == nil
	}) {
		t.Fatal(err)
	}
	check(t, response.Body.Close())
	if response.StatusCode != http.StatusForbidden {
		t.Errorf("without the token the server answers %s", response.Status)
	}

	b := newTab(t)
	check(t, b.Navigate(address))
	b.await("the tour and its kernel", `() => `+panel+`.title.label == "01-tour.ipynb" && `+panel+`.sessionContext.session.kernel.status == "idle"`)
	b.command("notebook:run-all-cells")
	for i, c := range cells {
		if c.Type == "code" {
			b.mustSucceed(i)
		}
	}

	first := b.figure(picture)
	b.edit(picture, "seed := uint64(1)", "seed := uint64(2)")
	second := b.figure(picture)
	if second == first {
		t.Error("another seed left the figure as it was")
	}
	b.edit(settings, "0.02*u_xx", "0.05*u_xx")
	b.mustSucceed(settings)
	b.run(picture)
	third := b.figure(picture)
	if third == second {
		t.Error("another equation left the figure as it was")
	}

	b.edit(train, "Updates: updates", "Updates: 1000000")
	b.await("progress with the time left", `i => /%, .* left/.test(`+cell+`.node.querySelector("progress")?.parentNode.textContent)`, train)
	b.command("notebook:interrupt-kernel")
	if outputs := b.finished(train); !strings.Contains(outputs, "Interrupted.") || strings.Contains(outputs, "killed") || strings.Contains(outputs, "goroutine") {
		t.Errorf("the interrupted cell shows %s", outputs)
	}
	b.run(picture)
	if b.figure(picture) != third {
		t.Error("the kernel forgot the edited equation")
	}

	b.await("completion", `async code => {
		const reply = await `+panel+`.sessionContext.session.kernel.requestComplete({code, cursor_pos: code.length});
		return reply.content.matches.includes("MustParse")
	}`, "%%\nequation.MustP")
}
