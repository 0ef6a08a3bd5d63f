package main

import (
	"context"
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
		Long: `Open JupyterLab on the first notebook in DIR, which is the checkout's notebooks folder by default.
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
			dir := filepath.Join(checkout.Root, "notebooks")
			if len(args) == 1 {
				dir = args[0]
			}
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return fmt.Errorf("%s is not a folder: name the folder that holds the notebooks", dir)
			}
			j, err := prepareJupyter(cmd.Context(), checkout)
			if err != nil {
				return err
			}
			return j.Lab(cmd.Context(), dir, jupyterArgs, cmd.ErrOrStderr())
		},
	}
}

// prepareJupyter sets up Jupyter and a kernel that links XLA only if there is a plugin for it to load.
func prepareJupyter(ctx context.Context, checkout kernel.Checkout) (jupyter.Jupyter, error) {
	return jupyter.Prepare(ctx, checkout, backend.Plugin() != "")
}
