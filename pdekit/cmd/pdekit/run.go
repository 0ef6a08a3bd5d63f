package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/study"
)

func init() { register(newRunCommand) }

// experiment is one that run knows.
type experiment struct {
	name, about string
	run         func(cmd *cobra.Command, scale study.Scale, flags *studyFlags) error
}

// experiments has those of each paper's file, which adds them in its init. They are listed in the files' order.
var experiments []experiment

func newRunCommand() *cobra.Command {
	var flags studyFlags
	cmd := &cobra.Command{
		Use:     "run [EXPERIMENT]",
		Short:   "Run one of the papers' experiments, or list them",
		Example: "  pdekit run headline --scale paper --set family=burgers --set density=1 --set seeds=3",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var names, lines []string
			for _, e := range experiments {
				names, lines = append(names, e.name), append(lines, fmt.Sprintf("%-16s %s", e.name, e.about))
			}
			if len(args) == 0 {
				return emit(cmd, map[string][]string{"experiments": names}, strings.Join(lines, "\n"))
			}
			i := slices.Index(names, strings.ToLower(args[0]))
			if i < 0 {
				return usagef("there is no experiment %q: the experiments are %s", args[0], strings.Join(names, ", "))
			}
			scale, err := flags.parseScale()
			if err != nil {
				return err
			}
			if err := checkRecord(cmd); err != nil {
				return err
			}
			if err := checkFigures(cmd); err != nil {
				return err
			}
			return experiments[i].run(cmd, scale, &flags)
		},
	}
	flags.add(cmd, "the experiment's own, such as family, density, seeds, epochs, width and arms;\nwildfire's are config, protocol, arms, folds, foldings, scaler and trees")
	cmd.Flags().String(recordFlag, "", "also write the result to a JSON `FILE`, with the commit, backend and hardware")
	cmd.Flags().String(figuresFlag, "", "also draw the result's figures into a `FOLDER`, as EXPERIMENT-01.png and so on")
	return spreadable(cmd)
}

func experimentName(cmd *cobra.Command) string { return strings.ToLower(cmd.Flags().Arg(0)) }
