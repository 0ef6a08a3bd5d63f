// Package kernel sets up GoNB, the Jupyter kernel for Go, so that cells use a checkout of pdekit
// with no imports or set-up of their own. All of it stays in the checkout's .cache folder.
package kernel

import (
	"context"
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

const (
	experiment  = "simd"
	thisPackage = modulePath + "/pdekit/cmd/pdekit/internal/kernel"
)

//go:embed go.sh
var goScript []byte

// JupyterPath returns the folder in which Jupyter finds the kernel, when it is on JUPYTER_PATH.
func (c Checkout) JupyterPath() string { return filepath.Join(c.Root, ".cache", "jupyter") }

func (c Checkout) binDir() string { return filepath.Join(c.JupyterPath(), "bin") }
func (c Checkout) specPath() string {
	return filepath.Join(c.JupyterPath(), "kernels", Name, "kernel.json")
}

// Installed reports whether Install has ever finished in this checkout.
func (c Checkout) Installed() bool {
	_, err := os.Stat(c.specPath())
	return err == nil
}

// Install brings the kernel up to date, and compiles the library so that no cell waits for that.
// With xla, cells link the XLA backend, which slows each one and is of use only with a GPU plugin.
func (c Checkout) Install(ctx context.Context, xla bool) error {
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("%w: %s", err, GoRemedy)
	}
	if !c.Installed() {
		progress.Note(ctx, "building the Go kernel and compiling the library, which takes a few minutes the first time")
	}
	tags := "-tags="
	if xla {
		tags += "xla"
	}
	return setup.Locked(ctx, c.JupyterPath(), func() error {
		goroot, err := c.runGo(ctx, "env", "GOROOT")
		if err != nil {
			return err
		}
		if _, err := c.runGo(ctx, "build", "-o", c.binDir()+"/", "github.com/janpfeifer/gonb", thisPackage+"/goimports"); err != nil {
			return err
		}
		if err := renameio.WriteFile(filepath.Join(c.binDir(), "go"), goScript, 0o755); err != nil {
			return err
		}
		known, err := c.compileLibrary(ctx, tags)
		if err != nil {
			return err
		}
		if err := writeJSON(filepath.Join(c.binDir(), "imports.json"), known); err != nil {
			return err
		}
		return writeJSON(c.specPath(), c.spec(goroot, tags))
	})
}

// spec is Jupyter's description of a kernel.
type spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

func (c Checkout) spec(goroot, tags string) spec {
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in Env.
	return spec{
		Argv: []string{
			filepath.Join(c.binDir(), "gonb"), "--kernel", "{connection_file}", "-go_work=" + c.Root, "-raw_error",
			// GoNB's routine log is full of mock errors and stack traces. Only fatal errors reach the terminal.
			"-logtostderr=false", "-stderrthreshold=FATAL", "-log_file=" + os.DevNull, "-extra_log=" + os.DevNull,
		},
		DisplayName:   "Go (pdekit)",
		Language:      "go",
		InterruptMode: "message",
		Env: map[string]string{
			"PATH":                  literal(c.binDir()) + ":${PATH}",
			"GOROOT":                literal(goroot),
			"GOTOOLCHAIN":           "local",
			"GOEXPERIMENT":          experiment,
			"GOWORK":                "auto",
			"GOFLAGS":               "-buildvcs=false -ldflags=-s " + tags,
			"GOMLX_NO_AUTO_INSTALL": "1",
		},
	}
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
