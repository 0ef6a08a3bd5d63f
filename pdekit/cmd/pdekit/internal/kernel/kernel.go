// Package kernel sets up GoNB, the Jupyter kernel for Go, so that cells use a copy of pdekit's source
// with no imports or set-up of their own, and makes workspaces that point at that copy.
package kernel

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
	"github.com/pdekit/lab/pdekit/progress"
)

// Name is the kernel's name in Jupyter and in notebooks' metadata.
const Name = "pdekit"

// GoRemedy tells a user who has no Go how to get it.
const GoRemedy = "cells need the compiler: install Go from https://go.dev/dl and put it on PATH"

const thisPackage = modulePath + "/pdekit/cmd/pdekit/internal/kernel"

//go:embed go.sh
var goScript []byte

func (c Checkout) binDir() string      { return filepath.Join(c.JupyterPath, "bin") }
func (c Checkout) receiptPath() string { return filepath.Join(c.JupyterPath, "receipt.json") }

// specPath returns where Jupyter looks for the kernel in one of its data folders.
func specPath(dataDir string) string { return filepath.Join(dataDir, "kernels", Name, "kernel.json") }

// receipt is what Install writes last.
type receipt struct {
	// Source is the digest of the source that the kernel was built from.
	Source string
	GOROOT string
}

// digest changes with an upgrade of an install, and with a checkout's dependencies.
func (c Checkout) digest() string {
	goMod, _ := os.ReadFile(filepath.Join(c.Root, "go.mod"))
	stamp, _ := os.ReadFile(c.stampPath()) // A checkout has none.
	return fmt.Sprintf("%x", sha256.Sum256(append(goMod, stamp...)))
}

// readReceipt returns the last receipt, and whether it still holds.
func (c Checkout) readReceipt() (r receipt, current bool) {
	data, err := os.ReadFile(c.receiptPath())
	if err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}, false
	}
	_, err = os.Stat(r.GOROOT)
	return r, err == nil && r.Source == c.digest()
}

// Installed reports whether Install has finished for this version of the source.
func (c Checkout) Installed() bool {
	_, current := c.readReceipt()
	return current
}

// Install brings the kernel up to date, and compiles the library so that no cell waits for that.
// With xla, cells link the XLA backend, which slows each one and is of use only with a GPU plugin.
func (c Checkout) Install(ctx context.Context, xla bool) error {
	if err := NeedGo(); err != nil {
		return err
	}
	if !c.Installed() {
		progress.Note(ctx, "building the Go kernel and compiling the library, which takes a few minutes the first time")
	}
	return setup.Locked(ctx, c.JupyterPath, func() error {
		goroot, err := c.runGo(ctx, xla, "env", "GOROOT")
		if err != nil {
			return fmt.Errorf("cannot start %s, which Go 1.21 or later downloads when it is first needed: %w", c.Toolchain, err)
		}
		if _, err := c.runGo(ctx, false, "build", "-o", c.binDir()+"/", "github.com/janpfeifer/gonb", thisPackage+"/goimports"); err != nil {
			return fmt.Errorf("cannot build the Go kernel, which needs the network the first time: %w", err)
		}
		if err := renameio.WriteFile(filepath.Join(c.binDir(), "go"), goScript, 0o755); err != nil {
			return err
		}
		known, err := c.compileLibrary(ctx, xla)
		if err != nil {
			return err
		}
		if err := writeJSON(filepath.Join(c.binDir(), "imports.json"), known); err != nil {
			return err
		}
		if err := writeJSON(specPath(c.JupyterPath), c.spec(goroot, xla)); err != nil {
			return err
		}
		return writeJSON(c.receiptPath(), receipt{c.digest(), goroot})
	})
}

// NeedGo returns an error with the remedy if there is no go command.
func NeedGo() error {
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("go is not on PATH, and %s", GoRemedy)
	}
	return nil
}

// spec is Jupyter's description of a kernel.
type spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env,omitempty"`
}

// connectionFile is the argument that Jupyter fills in.
const connectionFile = "{connection_file}"

func newSpec(argv ...string) spec {
	return spec{Argv: argv, DisplayName: "Go (pdekit)", Language: "go", InterruptMode: "message"}
}

func (c Checkout) spec(goroot string, xla bool) spec {
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in Env.
	s := newSpec(c.argv(connectionFile)...)
	s.Env = map[string]string{"PATH": literal(strings.Join(c.tools(), ":")) + ":${PATH}"}
	for _, entry := range environment(goroot, xla) {
		variable, value, _ := strings.Cut(entry, "=")
		s.Env[variable] = literal(value)
	}
	return s
}

func (c Checkout) argv(connection string) []string {
	return []string{
		filepath.Join(c.binDir(), "gonb"), "--kernel", connection, "-go_work=" + c.Root, "-raw_error",
		// GoNB's routine log is full of mock errors and stack traces. Only fatal errors reach the terminal.
		"-logtostderr=false", "-stderrthreshold=FATAL", "-log_file=" + os.DevNull, "-extra_log=" + os.DevNull,
	}
}

// tools returns the folders that come first on the kernel's PATH.
func (c Checkout) tools() []string {
	if gopls, _, err := Completion.Dir(); err == nil {
		return []string{c.binDir(), gopls}
	}
	return []string{c.binDir()}
}

// environment returns the kernel's variables, but for PATH.
func environment(goroot string, xla bool) []string {
	return append(compilerEnvironment(xla), "GOROOT="+goroot, "GOTOOLCHAIN=local", "GOWORK=auto", "GOMLX_NO_AUTO_INSTALL=1")
}

func writeJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o644)
}
