package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/internal/build"
)

func init() { register(newVersionCommand) }

type versionResult struct {
	Version string `json:"version"`
	Commit  string `json:"commit"`
}

// version returns the release and its commit, such as "0.1.0 (commit 0123456789ab)".
func version() string { return fmt.Sprintf("%s (commit %s)", build.Version, build.Commit()) }

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the commit that it was built from",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return emit(cmd, versionResult{build.Version, build.Commit()}, "pdekit version "+version())
		},
	}
}
