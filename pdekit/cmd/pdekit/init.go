package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
)

func init() { register(newInitCommand) }

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init DIR",
		Short: "Make a workspace of your own, with the notebooks in it",
		Long: `Copy the notebooks and the manual into DIR, and make it a Go module that can import pdekit.
Nothing is overwritten: a second run only adds the files that are missing.`,
		Example: "  pdekit init work\n  pdekit lab work",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return usagef("the folder's name is empty")
			}
			checkout, err := kernel.FindCheckout()
			if err != nil {
				return err
			}
			workspace, err := checkout.Init(args[0])
			if err != nil {
				return err
			}
			return emit(cmd, workspace, initText(workspace))
		},
	}
}

func initText(w kernel.Workspace) string {
	text := fmt.Sprintf("Files in %s: %d created, %d kept as they were.\n", w.Dir, len(w.Created), len(w.Kept))
	if !w.Linked {
		text += "Its go.mod does not point at this pdekit. Only Go files of your own need that. For them, run this there:\n" +
			"  go mod edit -replace " + shellWord("github.com/pdekit/lab="+w.Source) + " && go mod tidy\n"
	}
	return text + "Open it with: pdekit lab " + shellWord(w.Dir)
}

var plainWord = regexp.MustCompile(`^[\w./=-]+$`)

// shellWord returns text as one word of a command that the user can paste.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
