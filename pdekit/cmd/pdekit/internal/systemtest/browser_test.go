//go:build system

// Package systemtest drives the built program, and what it opens, in headless Chromium.
package systemtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

// patience bounds each wait, so that a fault fails the test instead of hanging it.
const patience = 5 * time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually reports whether ready returned true before patience ran out.
func eventually(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(100 * time.Millisecond) {
		if ready() {
			return true
		}
	}
	return false
}

// buildPdekit returns the path of the program as users build it.
func buildPdekit(t *testing.T) string {
	root := notebooktest.Root(t)
	if output, err := exec.Command("make", "-C", root, "build").CombinedOutput(); err != nil {
		t.Fatalf("make build: %v\n%s", err, output)
	}
	return filepath.Join(root, "bin", "pdekit")
}

// tab is a browser tab whose methods fail the test.
type tab struct {
	*rod.Page
	t *testing.T
}

// newTab starts Chromium with an empty profile and no network traffic of its own.
func newTab(t *testing.T) tab {
	browsers := []string{"chromium", "chromium-browser", "google-chrome"}
	i := slices.IndexFunc(browsers, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if i < 0 {
		t.Fatalf("none of %s is on PATH: install Chromium", strings.Join(browsers, ", "))
	}
	chromium := launcher.New().Bin(browsers[i]).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").
		Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
	address, err := chromium.Launch()
	check(t, err)
	t.Cleanup(func() {
		chromium.Kill()
		chromium.Cleanup()
	})
	browser := rod.New().ControlURL(address)
	check(t, browser.Connect())
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	return tab{page, t}
}

// await returns once the JavaScript function returns true.
func (b tab) await(what, function string, args ...any) {
	b.t.Helper()
	if !eventually(func() bool {
		result, err := b.Timeout(patience).Eval(function, args...)
		return err == nil && result.Value.Bool()
	}) {
		b.t.Fatalf("gave up waiting for %s. The page reads:\n%s", what, b.text(`() => document.body.innerText`))
	}
}

// text returns the result of a JavaScript function as a string.
func (b tab) text(function string, args ...any) string {
	b.t.Helper()
	result, err := b.Timeout(patience).Eval(function, args...)
	check(b.t, err)
	return result.Value.String()
}
