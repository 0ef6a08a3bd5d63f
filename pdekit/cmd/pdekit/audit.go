package main

import (
	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/diagnose"
)

func init() { register(newAuditCommand) }

func newAuditCommand() *cobra.Command {
	var problem problemFlags
	var figure string
	cmd := &cobra.Command{
		Use:     "audit FILE --equation E",
		Short:   "Say, without training, whether the equation's residual is valid on your data",
		Example: `  pdekit audit burgers_sine.mat --equation "u_t = -u*u_x + nu*u_xx" --coef nu=0.3 --figure audit.svg`,
		Args:    oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			eq, err := problem.equation(ctx)
			if err != nil {
				return err
			}
			file, err := problem.open(ctx, args[0])
			if err != nil {
				return err
			}
			findings, err := diagnose.Audit(ctx, eq, file.Trajectories)
			if err != nil {
				return err
			}
			if figure != "" {
				if err := findings.Figure().Save(figure); err != nil {
					return err
				}
			}
			return emit(cmd, newAuditJSON(findings), findings.String())
		},
	}
	problem.add(cmd)
	cmd.Flags().StringVar(&figure, "figure", "", "draw why in a `FILE` that ends in .svg, .png or .pdf")
	return cmd
}

// auditJSON is the JSON of audit.
type auditJSON struct {
	Verdict        diagnose.Verdict  `json:"verdict"`
	Summary        string            `json:"summary"`
	NonRedundancy  number            `json:"non_redundancy"`
	Coefficients   map[string]number `json:"coefficients"`
	Residual       number            `json:"residual"`
	SolverResidual number            `json:"solver_residual"`
	Closure        number            `json:"closure"`
	Noise          number            `json:"noise"`
	Pairs          int               `json:"pairs"`
}

func newAuditJSON(f diagnose.Findings) auditJSON {
	a := auditJSON{
		Verdict: f.Verdict, Summary: f.Summary(), NonRedundancy: number(f.NonRedundancy), Coefficients: map[string]number{},
		Residual: number(f.Residual), SolverResidual: number(f.SolverResidual), Closure: number(f.Closure), Noise: number(f.Noise), Pairs: f.Pairs,
	}
	for _, c := range f.Coefficients {
		a.Coefficients[c.Name] = number(c.Fitted)
	}
	return a
}
