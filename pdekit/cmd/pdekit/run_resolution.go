package main

import "github.com/pdekit/lab/pdekit/paper"

func init() {
	experiments = append(experiments,
		residualExperiment("resolution", "an FNO trained on one grid and run on finer ones (Figure 8)",
			paper.ResolutionAt, paper.Resolution.Run, func(r *paper.Resolution) setters {
				return withOneConfig(&r.Setup, setters{"points": one(&r.Points, parseCount), "grids": several(&r.Grids, parseCount), "steps": one(&r.Steps, parseCount)})
			}),
	)
}

// withOneConfig is withSetup for an experiment that tunes nothing, and whose arms are fixed unless it names them.
func withOneConfig(s *paper.Setup, own setters) setters {
	set := withSetup(s, own)
	if delete(set, "untuned"); own["arms"] == nil {
		delete(set, "arms")
	}
	return set
}
