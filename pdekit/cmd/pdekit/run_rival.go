package main

import "github.com/pdekit/lab/pdekit/paper"

func init() {
	experiments = append(experiments, residualExperiment("rival", "whether FiLM and attention read a support set that is the only clue to the task",
		paper.RivalAt, paper.Rival.Run, func(r *paper.Rival) setters {
			return setters{"seeds": one(&r.Seeds, parseCount), "updates": one(&r.Updates, parseCount), "width": one(&r.Width, parseCount)}
		}))
}
