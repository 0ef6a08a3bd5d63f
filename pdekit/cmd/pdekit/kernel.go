package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/progress"
)

func init() { register(newKernelCommand) }

// kernelResult names the kernelspec that was written or removed.
type kernelResult struct {
	Kernelspec string `json:"kernelspec"`
}

func newKernelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kernel install|remove",
		Short: "Add the Go kernel to your own Jupyter and VS Code, or remove it",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usagef("say kernel install or kernel remove") },
	}
	cmd.AddCommand(newKernelInstallCommand(), newKernelRemoveCommand(), newKernelStartCommand())
	return cmd
}

func newKernelInstallCommand() *cobra.Command {
	var noCompletion bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: `Make your own Jupyter and VS Code list the kernel "Go (pdekit)"`,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			checkout, err := kernel.FindCheckout()
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			if err := checkout.Install(ctx, cellsLinkXLA()); err != nil {
				return err
			}
			// The source is named, so that the folder of a notebook cannot choose what opening it runs.
			path, err := kernel.Register(self, "kernel", "start", checkout.Root)
			if err != nil {
				return err
			}
			if _, built, _ := kernel.Completion.Dir(); !built && !noCompletion {
				progress.Note(ctx, "the kernel is ready; building gopls for completion takes a few minutes more, and Ctrl-C skips it")
				if err := checkout.InstallCompletion(ctx); err != nil && ctx.Err() == nil {
					progress.Note(ctx, fmt.Sprintf("there is no completion until gopls builds, which this command tries again: %v", err))
				}
			}
			return emit(cmd, kernelResult{path}, "Wrote "+path+"\nIn Jupyter or VS Code, choose the kernel \"Go (pdekit)\".")
		},
	}
	cmd.Flags().BoolVar(&noCompletion, "no-completion", false, "do not build gopls, which completes names")
	return cmd
}

func newKernelRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove",
		Short: "Take the kernel off their list",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := kernel.Unregister()
			if err != nil {
				return err
			}
			if path == "" {
				return emit(cmd, kernelResult{}, "The kernel was not on their list.")
			}
			return emit(cmd, kernelResult{path}, "Removed "+path)
		},
	}
}

// newKernelStartCommand is what the registered kernelspec runs.
func newKernelStartCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "start SOURCE CONNECTION-FILE",
		Hidden: true,
		Args:   cobra.MinimumNArgs(2), // Some front ends add arguments of their own.
		RunE: func(cmd *cobra.Command, args []string) error {
			checkout, err := kernel.OpenCheckout(args[0])
			if err == nil {
				err = checkout.Start(cmd.Context(), args[1], cellsLinkXLA())
			}
			return fmt.Errorf("the kernel did not start (%w): run pdekit kernel install in a terminal", err)
		},
	}
}
