package main

import (
	"context"
	"errors"
	"maps"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// setters holds an experiment's --set names.
type setters = map[string]setter

func init() {
	experiments = append(experiments,
		residualExperiment("headline", "the residual against the generic arm and the rescaled control, by family and density (Figure 2a, Appendix E)",
			paper.HeadlineAt, paper.Headline.Run, headlineSetters),
		residualExperiment("solvers", "the solver's order, and what each family conserves (Appendix A)",
			paper.SolversAt, paper.Solvers.Run, func(s *paper.Solvers) setters {
				return setters{"family": families(&s.Families), "points": one(&s.Points, parseCount), "until": one(&s.Until, parsePositive)}
			}),
		residualExperiment("residual", "the residual's order in Δt, its floor on true data and its cost (Appendices B and C)",
			paper.ResidualAt, paper.Residual.Run, func(r *paper.Residual) setters {
				return setters{"family": families(&r.Families), "dt": several(&r.Intervals, parsePositive), "width": one(&r.Width, parseCount)}
			}),
		residualExperiment("pushforward", "one-step against K-step training on Burgers (Figure 1)",
			paper.PushforwardAt, paper.Pushforward.Run, func(p *paper.Pushforward) setters {
				return setters{
					"nu": several(&p.Viscosities, parsePositive), "steps": one(&p.Steps, parseCount), "stop-gradient": one(&p.StopGradient, parseSwitch),
					"seeds": one(&p.Seeds, parseCount), "epochs": one(&p.Epochs, parseCount), "width": one(&p.Width, parseCount),
				}
			}),
		residualExperiment("capacity", "the advantage as the FNO widens (Figure 2b)",
			paper.CapacityAt, paper.Capacity.Run, func(c *paper.Capacity) setters {
				return withSetup(&c.Setup, setters{"width": several(&c.Widths, parseCount)})
			}),
		residualExperiment("nonredundancy", "what a linear filter misses, against the advantage (Proposition 1, Figure 4)",
			paper.NonRedundancyAt, paper.NonRedundancy.Run, func(n *paper.NonRedundancy) setters { return withSetup(&n.Setup, setters{}) }),
		residualExperiment("underresolution", "the true residual and the advantage as the grid coarsens (Figure 5)",
			paper.UnderResolutionAt, paper.UnderResolution.Run, func(u *paper.UnderResolution) setters {
				return withSetup(&u.Setup, setters{"points": several(&u.Grids, parseCount)})
			}),
		residualExperiment("closure", "the closure term against the unresolved tail (Proposition 2, Figure 11)",
			paper.ClosureAt, paper.Closure.Run, func(c *paper.Closure) setters {
				return setters{"family": families(&c.Families), "points": several(&c.Grids, parseCount)}
			}),
		residualExperiment("bias", "whether more data removes the error that a coarse residual enforces (Corollary 1)",
			paper.BiasAt, paper.Bias.Run, func(b *paper.Bias) setters {
				return withSetup(&b.Setup, setters{"points": one(&b.Points, parseCount), "trajectories": several(&b.Sizes, parseCount)})
			}),
		residualExperiment("preregistration", "the four registered hypotheses, judged by their rules (Appendix D)",
			paper.PreregistrationAt, paper.Preregistration.Run, func(p *paper.Preregistration) setters { return headlineSetters(&p.Headline) }),
		residualExperiment("lossscale", "how much of the gain is only the size of the loss",
			paper.LossScaleAt, paper.LossScale.Run, func(l *paper.LossScale) setters {
				set := withSetup(&l.Setup, setters{"density": several(&l.Densities, parseShare), "arms": several(&l.Arms, armOf(paper.LossScaleArms))})
				delete(set, "untuned")
				return set
			}),
		residualExperiment("recipe", "the best of twelve optimisers for each arm, chosen on validation data",
			paper.RecipeAt, paper.Recipe.Run, func(r *paper.Recipe) setters {
				set := withSetup(&r.Setup, setters{})
				delete(set, "untuned")
				return set
			}),
		residualExperiment("validity", "the solver-consistent residual against Crank–Nicolson, for long steps and coarse grids",
			paper.ValidityAt, paper.Validity.Run, func(v *paper.Validity) setters {
				return withSetup(&v.Setup, setters{
					"density": one(&v.Density, parseShare), "noise": one(&v.Noise, parsePositive), "dt": several(&v.Intervals, parsePositive),
					"points": several(&v.Grids, parseCount), "arms": several(&v.Arms, armOf(paper.ValidityArms)),
				})
			}),
	)
}

func families(to *[]datasets.Family) setter { return several(to, datasets.FamilyNamed) }

func headlineSetters(h *paper.Headline) setters {
	return withSetup(&h.Setup, setters{"density": several(&h.Densities, parseShare)})
}

// withSetup returns the names that every setup has, and an experiment's own, which may replace them.
func withSetup(s *paper.Setup, own setters) setters {
	set := setters{
		"family": families(&s.Families), "arms": several(&s.Arms, parseArm), "untuned": one(&s.Untuned, parseSwitch),
		"seeds": one(&s.Seeds, parseCount), "epochs": one(&s.Epochs, parseCount), "width": one(&s.Width, parseCount),
	}
	maps.Copy(set, own)
	return set
}

// residualExperiment makes one of the first paper's experiments a command.
func residualExperiment[E any, R paper.Report](name, about string, at func(study.Scale) E, run func(E, context.Context) (R, error), names func(*E) setters) experiment {
	return experiment{name, about, func(cmd *cobra.Command, scale study.Scale, flags *studyFlags) error {
		e := at(scale)
		if err := flags.apply(names(&e)); err != nil {
			return err
		}
		result, err := run(e, cmd.Context())
		if err != nil {
			return err
		}
		return errors.Join(emitFindings(cmd, result), record(cmd, scale, flags, result.Found().Settings, result.Parts(), result.Found().Numbers()), saveFigures(cmd, result.Parts()))
	}}
}
