// Package study asks whether a prior helps, and answers fairly.
//
// Every arm trains the same model from the same initial weights, on the same observed points in the same order,
// unless it brings a model of its own, as a [ModelArm] does.
// For each seed, validation data chooses each arm's configuration, and only the chosen run meets the test data.
// The physics arm, or a [Prior] of your own, helps only if it beats both the generic arm and the rescaled control.
// Before any training, the equation is audited on the training split.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// MaxSeeds is the most seeds that a comparison may have.
const MaxSeeds = 1000

// Protocol is what all the arms of a comparison share. [Scale.Protocol] gives one to start from.
type Protocol struct {
	// Scale labels the result.
	Scale Scale
	// Seeds is their number. They count up from Training.Seed.
	Seeds    int
	Training fit.Settings
	// Optimisers, if there are any, are settings that every arm tunes: each fills in what each configuration leaves zero.
	Optimisers []Config
	// DataUnits trains and scores in the data's own units, as the papers do. The result then depends on them.
	// There is then no audit either, so the arms are exactly those that were given.
	DataUnits bool
}

// Question is one comparison.
type Question struct {
	Data  datasets.Splits
	Model surrogate.Model
	Arms  []Arm
	Protocol
}

// Compare answers one question, at the scale that PDEKIT_SCALE names.
func Compare(ctx context.Context, data datasets.Splits, model surrogate.Model, arms ...Arm) (Result, error) {
	scale, err := CurrentScale()
	if err != nil {
		return Result{}, err
	}
	return scale.Protocol(data).Compare(ctx, data, model, arms...)
}

// Compare answers one question under this protocol.
func (p Protocol) Compare(ctx context.Context, data datasets.Splits, model surrogate.Model, arms ...Arm) (Result, error) {
	results, err := Answer(ctx, Question{data, model, arms, p})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// contest is the runs among which one arm chooses for one seed.
type contest struct {
	configs []Config
	jobs    []fit.Job
}

// plan is a question's runs, by arm and then by seed.
type plan struct {
	Question
	units    objective.Units
	contests [][]contest
	// findings is nil if there was no audit, and gauges has an entry for each prior.
	findings *diagnose.Findings
	gauges   map[string]fit.Gauge
}

func (q Question) plan(ctx context.Context, b backend.Backend, s store.Store) (*plan, error) {
	if q.Seeds < 1 || q.Seeds > MaxSeeds {
		return nil, fmt.Errorf("a comparison takes 1 to %d seeds, not %d", MaxSeeds, q.Seeds)
	}
	if len(q.Arms) == 0 {
		return nil, errors.New("there is nothing to compare: pass arms, such as study.Residual(eq), study.Generic() and study.Rescaled()")
	}
	data, err := q.prepare(q.Data)
	if err != nil {
		return nil, err
	}
	data.KeepIn(s)
	p := &plan{Question: q, units: data.Units(), gauges: map[string]fit.Gauge{}}
	if err := diagnose.Scorable(q.Data.Validation, q.Data.Train, p.units.Mean); err != nil {
		return nil, fmt.Errorf("in the validation data, %w", err)
	}
	if err := diagnose.Scorable(q.Data.Test, q.Data.Train, p.units.Mean); err != nil {
		return nil, fmt.Errorf("in the test data, %w", err)
	}
	if err := p.audit(ctx); err != nil {
		return nil, err
	}
	for i, arm := range p.Arms {
		if slices.ContainsFunc(q.Arms[:i], func(other Arm) bool { return other.Name == arm.Name }) {
			return nil, fmt.Errorf("two arms are named %q: drop one, or give it another Name", arm.Name)
		}
		configs := q.configs(arm)
		if len(configs) == 0 {
			return nil, fmt.Errorf("the arm %q has no configurations: give it at least one", arm.Name)
		}
		if arm.Penalty != nil && slices.ContainsFunc(configs, func(c Config) bool { return cmp.Or(c.Weight, q.Training.Weight) == 0 }) {
			return nil, fmt.Errorf("the arm %q has a weight of 0, which would train it without its penalty: give weights above 0", arm.Name)
		}
		contests, err := p.contestsOf(ctx, b, data, arm, configs)
		if err != nil {
			return nil, err
		}
		job := contests[0].jobs[0]
		if err := cmp.Or(job.CheckTasks(q.Data.Validation), job.CheckTasks(q.Data.Test)); err != nil {
			return nil, err
		}
		p.contests = append(p.contests, contests)
	}
	q.record("comparison", b, q.Data)
	return p, nil
}

// contestsOf returns an arm's contest for each seed.
func (p *plan) contestsOf(ctx context.Context, b backend.Backend, data *fit.Data, arm Arm, configs []Config) ([]contest, error) {
	// The configurations of a group share a penalty. A prior's penalty differs with its weight.
	group := len(configs)
	if arm.prior {
		if arm.Penalty == nil || arm.Name == "" || slices.Contains(StandardArms, arm.Name) {
			return nil, fmt.Errorf("the prior %q needs a penalty, and a name other than physics, generic and rescaled", arm.Name)
		}
		gauge, err := data.Gauge(b, arm.Penalty)
		if err != nil {
			return nil, fmt.Errorf("the prior %q: %w", arm.Name, err)
		}
		group, p.gauges[arm.Name] = 1, gauge
	}
	contests := slices.Repeat([]contest{{configs: configs}}, p.Seeds)
	for some := range slices.Chunk(configs, group) {
		var settings []fit.Settings
		for seed := range p.Seeds {
			for _, c := range some {
				s := c.Apply(p.Training)
				s.Seed += uint64(seed)
				settings = append(settings, s)
			}
		}
		penalty := arm.Penalty
		if arm.prior {
			penalty = onControl(penalty, p.gauges[arm.Name], settings[0].Weight, some[0].Control)
		}
		jobs, err := fit.Jobs(ctx, b, data, cmp.Or(arm.Model, p.Model), penalty, settings...)
		if err != nil {
			return nil, err
		}
		for seed := range contests {
			contests[seed].jobs = append(contests[seed].jobs, jobs[seed*group:][:group]...)
		}
	}
	return contests, nil
}

// prepare checks that the splits belong together, and readies the training split.
func (p Protocol) prepare(data datasets.Splits) (*fit.Data, error) {
	if err := data.Validate(); err != nil {
		return nil, err
	}
	if p.DataUnits {
		return fit.NewData(data.Train, objective.AsGiven)
	}
	return fit.NewData(data.Train, objective.Natural)
}

// configs returns what an arm tunes under this protocol.
func (q Question) configs(arm Arm) []Config {
	own := arm.Configs
	if len(own) == 0 && arm.Name == RescaledArm {
		own = weighted(standardWeights)
		if physics, ok := q.physics(); ok {
			own = physics.Configs
		}
	}
	if arm.prior {
		own = crossed(own, q.controls())
	}
	if len(q.Optimisers) == 0 {
		return own
	}
	return crossed(own, q.Optimisers)
}

func (q Question) physics() (Arm, bool) {
	i := slices.IndexFunc(q.Arms, isPhysics)
	if i < 0 {
		return Arm{}, false
	}
	return q.Arms[i], true
}
