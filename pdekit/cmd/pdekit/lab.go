package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/jupyter"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
)

func init() { register(newLabCommand) }

func newLabCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lab [DIR] [-- JUPYTER-ARGUMENT...]",
		Short: "Open JupyterLab with the Go kernel",
		Long: `Open JupyterLab on the first notebook in DIR, such as a workspace that pdekit init has made.
Without DIR it opens the working folder if that has notebooks, and else those of the checkout.
Jupyter and the Go kernel are installed first if they are missing. Ctrl-C stops the server.`,
		Example: "  pdekit lab\n  pdekit lab ~/study -- --no-browser --port=8890",
		RunE: func(cmd *cobra.Command, args []string) error {
			var jupyterArgs []string
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, jupyterArgs = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return usagef("lab takes one folder, not %d; put Jupyter's arguments after --", len(args))
			}
			checkout, err := kernel.FindCheckout()
			if err != nil {
				return err
			}
			dir, err := labFolder(checkout, args)
			if err == nil && checkout.Packaged && within(checkout.Root, dir) {
				err = errors.New("that folder is part of the install, and an upgrade would delete your edits: make a workspace with pdekit init work, and open it with pdekit lab work")
			}
			if err != nil {
				return err
			}
			j, err := prepareJupyter(cmd.Context(), checkout)
			if err != nil {
				return err
			}
			return j.Lab(cmd.Context(), dir, jupyterArgs, cmd.ErrOrStderr())
		},
	}
}

// within reports whether dir is root or lies under it, by whatever links it is reached.
func within(root, dir string) bool {
	top, rootErr := os.Stat(root)
	for below := os.FileInfo(nil); rootErr == nil; dir += string(filepath.Separator) + ".." {
		here, err := os.Stat(dir)
		if err != nil || os.SameFile(here, below) {
			break
		}
		if below = here; os.SameFile(here, top) {
			return true
		}
	}
	return false
}

// labFolder returns the folder to open.
func labFolder(checkout kernel.Checkout, args []string) (string, error) {
	if len(args) == 1 {
		if info, err := os.Stat(args[0]); err != nil || !info.IsDir() {
			return "", fmt.Errorf("%s is not a folder: name one that holds notebooks, or make one with pdekit init", args[0])
		}
		return args[0], nil
	}
	if here, _ := filepath.Glob("*.ipynb"); len(here) > 0 {
		return ".", nil
	}
	if checkout.Packaged {
		return "", errors.New("there are no notebooks here: make a workspace with pdekit init work, and open it with pdekit lab work")
	}
	return filepath.Join(checkout.Root, "notebooks"), nil
}

// cellsLinkXLA reports whether there is a plugin for XLA to load, without which it only slows each cell.
func cellsLinkXLA() bool { return backend.Plugin() != "" }

// prepareJupyter sets up Jupyter and the kernel.
func prepareJupyter(ctx context.Context, checkout kernel.Checkout) (jupyter.Jupyter, error) {
	return jupyter.Prepare(ctx, checkout, cellsLinkXLA())
}
