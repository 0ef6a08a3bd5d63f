package main

import (
	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
)

func init() {
	experiments = append(experiments, experiment{"headline", "the residual against the generic arm and the rescaled control, by family and density (Figure 2a, Appendix E)", runHeadline})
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
