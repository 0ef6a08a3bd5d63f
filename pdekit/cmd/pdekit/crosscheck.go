package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/crosscheck"
)

func init() { register(newCrosscheckCommand) }

func newCrosscheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "crosscheck",
		Short: "Check XLA's forward pass, gradients and training against the Go backend",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			subject, err := backend.Default()
			if err != nil {
				return err
			}
			if subject.Info.Name != "xla" {
				return fmt.Errorf("there is no GPU to check: %s", subject.Info.GPU)
			}
			reference, err := backend.Open("go")
			if err != nil {
				return err
			}
			checks, err := crosscheck.Run(cmd.Context(), subject, reference)
			if err != nil {
				return err
			}
			text := subject.Info.Instructions
			for _, c := range checks {
				text += fmt.Sprintf("\n%s: %.1e from the Go backend, and the limit is %.0e", c.Name, c.Distance, c.Limit)
			}
			if slices.ContainsFunc(checks, func(c crosscheck.Check) bool { return !c.Passed() }) {
				return fmt.Errorf("the backends disagree, so set GOMLX_BACKEND=go until that is explained:\n%s", text)
			}
			return emit(cmd, map[string][]crosscheck.Check{"checks": checks}, text)
		},
	}
}
