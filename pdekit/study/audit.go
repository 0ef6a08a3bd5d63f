package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// ResidualKind is a way to make a residual of an equation.
type ResidualKind string

// The kinds of residual.
const (
	CrankNicolson    ResidualKind = "Crank–Nicolson"
	SolverConsistent ResidualKind = "solver-consistent"
)

// audit audits the physics arm's equation on the training split, and gives the arm the valid residual if it left that open.
func (p *plan) audit(ctx context.Context) error {
	physics, _ := p.physics()
	if physics.equation == nil || p.DataUnits {
		return nil
	}
	if f, ok := cmp.Or(physics.Model, p.Model).(surrogate.FNO); ok && !f.Positioned && physics.equation.Positioned() {
		return errors.New("the equation depends on position, and an FNO that commutes with shifts cannot learn that: set Positioned in surrogate.FNO")
	}
	findings, err := diagnose.Audit(ctx, *physics.equation, p.Data.Train)
	if err != nil {
		return fmt.Errorf("the audit failed: %w", err)
	}
	if findings.Verdict != diagnose.Valid {
		progress.Note(ctx, fmt.Sprintf("The audit's verdict is %s. Training goes on, and the result says why.", findings.Verdict))
	}
	// The solver's steps are computed from the data's own snapshots, so they suit only one-step training on those.
	oneExactStep := !slices.ContainsFunc(p.configs(physics), func(c Config) bool {
		s := c.Apply(p.Training)
		return s.Steps > 1 || s.Noise > 0
	})
	if p.findings = &findings; physics.open && findings.NeedsSolver() && oneExactStep {
		physics.Penalty, physics.kind = objective.SolverConsistent(*physics.equation), SolverConsistent
		p.Arms = slices.Clone(p.Arms)
		p.Arms[slices.IndexFunc(p.Arms, isPhysics)] = physics
	}
	return nil
}
