// Package jupyter finds or installs Jupyter, opens JupyterLab, and turns notebooks into reports.
package jupyter

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

const private setup.Package = "jupyterlab-4"

// Remedy tells a user who has no Jupyter how to get one.
const Remedy = "install JupyterLab and nbconvert, or one of micromamba, mamba, conda or Python 3 with venv and pip, with which pdekit installs its own"

// Find returns the path of a jupyter program that has JupyterLab and nbconvert: the user's, or
// else the one that an earlier Prepare installed. It returns "" if there is neither.
func Find(ctx context.Context) string {
	if own, err := exec.LookPath("jupyter"); err == nil && complete(ctx, own) == nil {
		return own
	}
	if dir, installed, _ := private.Dir(); installed {
		return programIn(dir)
	}
	return ""
}

func programIn(dir string) string { return filepath.Join(dir, "bin", "jupyter") }

// complete checks that program has the two subcommands that pdekit uses.
func complete(ctx context.Context, program string) error {
	for _, subcommand := range []string{"lab", "nbconvert"} {
		if _, err := setup.Output(ctx, setup.Command(ctx, program, subcommand, "--version")); err != nil {
			return err
		}
	}
	return nil
}

// Jupyter is an installation of Jupyter, with the Go kernel of one checkout.
type Jupyter struct {
	program  string
	checkout kernel.Checkout
}

// Prepare installs whichever of Jupyter and the checkout's kernel is missing. With xla, cells link
// the XLA backend.
func Prepare(ctx context.Context, checkout kernel.Checkout, xla bool) (Jupyter, error) {
	if err := kernel.NeedGo(); err != nil { // Before Jupyter is downloaded in vain.
		return Jupyter{}, err
	}
	program, err := findOrInstall(ctx)
	if err != nil {
		return Jupyter{}, err
	}
	return Jupyter{program, checkout}, checkout.Install(ctx, xla)
}

func findOrInstall(ctx context.Context) (string, error) {
	if program := Find(ctx); program != "" {
		return program, nil
	}
	dir, err := install(ctx, private, Remedy,
		func(dir string) error { return complete(ctx, programIn(dir)) },
		fromConda("jupyterlab=4", "nbconvert-core=7"), fromPip("jupyterlab==4.*", "nbconvert==7.*"))
	return programIn(dir), err
}

// command returns a jupyter subcommand that can start the Go kernel.
func (j Jupyter) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := setup.Command(ctx, j.program, args...)
	cmd.Env = append(cmd.Environ(), setup.Prepend("JUPYTER_PATH", j.checkout.JupyterPath))
	return cmd
}
