package main

import "github.com/pdekit/lab/pdekit/paper"

func init() {
	experiments = append(experiments,
		residualExperiment("conditioning", "FiLM, attention and finetuning against an FNO and a U-Net from scratch (Figure 6)",
			paper.ConditioningAt, paper.Conditioning.Run, func(c *paper.Conditioning) setters { return transferSetters(&c.Transfer, paper.ConditioningArms) }),
		residualExperiment("relevance", "pretraining on related physics, a random operator or noise (Figure 7, Appendix G)",
			paper.RelevanceAt, paper.Relevance.Run, func(r *paper.Relevance) setters {
				set := transferSetters(&r.Transfer, paper.RelevanceArms)
				set["longer"] = one(&r.Longer, parseCount)
				return set
			}),
		residualExperiment("resolution", "an FNO trained on one grid and run on finer ones (Figure 8)",
			paper.ResolutionAt, paper.Resolution.Run, func(r *paper.Resolution) setters {
				return withOneConfig(&r.Setup, setters{"points": one(&r.Points, parseCount), "grids": several(&r.Grids, parseCount), "steps": one(&r.Steps, parseCount)})
			}),
	)
}

func transferSetters(t *paper.Transfer, arms []string) setters {
	return withOneConfig(&t.Setup, setters{
		"arms": several(&t.Arms, armOf(arms)), "trajectories": several(&t.Sizes, parseCount), "draws": one(&t.Draws, parseCount), "steps": one(&t.Steps, parseCount),
		"source-trajectories": one(&t.SourceTrajectories, parseCount), "source-epochs": one(&t.SourceEpochs, parseCount),
	})
}

// withOneConfig is withSetup for an experiment that tunes nothing, and whose arms are fixed unless it names them.
func withOneConfig(s *paper.Setup, own setters) setters {
	set := withSetup(s, own)
	if delete(set, "untuned"); own["arms"] == nil {
		delete(set, "arms")
	}
	return set
}
