// Command pdekit solves PDEs, compares neural surrogates with and without a physics prior, and
// runs the lab's notebooks.
//
// Results go to standard output, as one JSON object with --json, and progress goes to standard
// error. A failure exits 1 with one message, and wrong usage exits 2.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/show"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// commands holds a constructor for each subcommand, so that every execution has fresh flags.
var commands []func() *cobra.Command

func register(newCommand func() *cobra.Command) {
	commands = append(commands, newCommand)
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int) {
	root := &cobra.Command{
		Use:           "pdekit",
		Short:         "Find out whether a PDE's residual helps a neural surrogate",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool(jsonFlag, false, "print the result as one JSON object")
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	started := false
	onStart(root, func() { started = true })
	root.SetArgs(append([]string{}, args...)) // Cobra reads os.Args in place of nil.
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(progress.With(ctx, show.Log(stderr)))
	if err == nil {
		return 0
	}
	message, code := err.Error(), exitFailure
	if _, usage := errors.AsType[usageError](err); usage || !started {
		message, code = fmt.Sprintf("%s\nRun '%s --help' for usage.", message, cmd.CommandPath()), exitUsage
	} else if errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	_, _ = fmt.Fprintln(stderr, "pdekit:", message)
	return code
}

// onStart has cmd and its subcommands call started as their work begins. Any error before that is
// cobra's, about the command line.
func onStart(cmd *cobra.Command, started func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			started()
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onStart(sub, started)
	}
}
