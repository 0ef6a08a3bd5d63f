package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const jsonFlag = "json"

// emit writes a command's result to standard output: as JSON with --json, and otherwise as text.
func emit[T any](cmd *cobra.Command, result T, text string) error {
	asJSON, err := cmd.Flags().GetBool(jsonFlag)
	if err != nil {
		return err
	}
	if !asJSON {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimRight(text, "\n"))
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// usageError is a mistake in the command line, as opposed to a failure of the work it asked for.
type usageError struct{ error }

// usagef returns an error that exits with the code for wrong usage.
func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}
