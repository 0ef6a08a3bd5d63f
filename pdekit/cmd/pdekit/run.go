package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
)

func init() { register(newRunCommand) }

// experiment is one that run knows.
type experiment struct {
	name, about string
	run         func(cmd *cobra.Command, scale study.Scale, flags *studyFlags) error
}

var experiments = []experiment{
	{"headline", "the residual against the generic arm and the rescaled control, by family and density (Figure 2a, Appendix E)", runHeadline},
}

func newRunCommand() *cobra.Command {
	var flags studyFlags
	cmd := &cobra.Command{
		Use:     "run [EXPERIMENT]",
		Short:   "Run one of the paper's experiments, or list them",
		Example: "  pdekit run headline --scale paper --set family=burgers --set density=1 --set seeds=3",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var names, lines []string
			for _, e := range experiments {
				names, lines = append(names, e.name), append(lines, fmt.Sprintf("%s  %s", e.name, e.about))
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
			return experiments[i].run(cmd, scale, &flags)
		},
	}
	flags.add(cmd, "family, density, seeds, epochs, width and arms")
	return cmd
}

type headlineJSON struct {
	Settings string        `json:"settings"`
	Rows     []headlineRow `json:"rows"`
	sweep.Count
}

type headlineRow struct {
	Family   string  `json:"family"`
	Density  float64 `json:"density"`
	Arm      string  `json:"arm"`
	Seed     uint64  `json:"seed"`
	Error    number  `json:"error"`
	Rollout  number  `json:"rollout"`
	Chosen   string  `json:"chosen"`
	Diverged int     `json:"diverged"`
}

func runHeadline(cmd *cobra.Command, scale study.Scale, flags *studyFlags) error {
	h := paper.HeadlineAt(scale)
	err := flags.apply(map[string]setter{
		"family": several(&h.Families, datasets.FamilyNamed), "density": several(&h.Densities, parseShare), "arms": several(&h.Arms, parseArm),
		"seeds": one(&h.Seeds, parseCount), "epochs": one(&h.Epochs, parseCount), "width": one(&h.Width, parseCount),
	})
	if err != nil {
		return err
	}
	result, err := h.Run(cmd.Context())
	if err != nil {
		return err
	}
	out := headlineJSON{Settings: h.String(), Count: result.Count}
	for _, c := range result.Conditions {
		for _, arm := range c.Arms {
			for _, run := range arm.Runs {
				out.Rows = append(out.Rows, headlineRow{c.Family.Name, c.Density, arm.Name, run.Seed, number(run.OneStep), number(run.Rollout), run.Config.String(), run.Diverged})
			}
		}
	}
	return emit(cmd, out, result.String())
}
