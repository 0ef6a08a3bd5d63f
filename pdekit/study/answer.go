package study

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Answer answers several questions from one sweep, which keeps every core busy until the last run.
// Each result carries the count of the whole sweep. A run that fails is reported in its result, unless all do.
func Answer(ctx context.Context, questions ...Question) ([]Result, error) {
	b, s, err := open(ctx)
	if err != nil {
		return nil, err
	}
	plans := make([]*plan, len(questions))
	var jobs []fit.Job
	for i, q := range questions {
		if plans[i], err = q.plan(ctx, b, s); err != nil {
			return nil, err
		}
		for _, c := range slices.Concat(plans[i].contests...) {
			jobs = append(jobs, c.jobs...)
		}
	}
	count, err := sweep.Train(ctx, s, jobs)
	failures, _ := errors.AsType[sweep.Failures](err)
	if err != nil && (failures == nil || !slices.ContainsFunc(jobs, func(j fit.Job) bool { return failures[j.Key] == nil })) {
		return nil, err
	}
	// A run that another kind of machine trained has come back with that machine's key.
	rest := jobs
	for _, p := range plans {
		for _, c := range slices.Concat(p.contests...) {
			rest = rest[copy(c.jobs, rest):]
		}
	}
	task := progress.Start(ctx, "Scoring", int64(len(jobs)))
	defer task.Finish()
	results := make([]Result, len(plans))
	for i, p := range plans {
		if results[i], err = p.judge(ctx, s, failures, task); err != nil {
			return nil, err
		}
		results[i].Count = count
	}
	return results, nil
}

var saySlow sync.Once

func open(ctx context.Context) (backend.Backend, store.Store, error) {
	b, err := backend.Default()
	if err != nil {
		return b, store.Store{}, err
	}
	if b.Info.Name == "go" && !b.Info.SIMD {
		saySlow.Do(func() {
			progress.Note(ctx, "This build has no SIMD, so it trains many times more slowly. Build with GOEXPERIMENT=simd.")
		})
	}
	s, err := store.Open(ctx)
	return b, s, err
}

// judge selects and tests the runs of a plan, each of which is in the store or among the failures.
func (p *plan) judge(ctx context.Context, s store.Store, failures sweep.Failures, task *progress.Task) (Result, error) {
	validation, test := validator{newScorer(s, p.Data.Validation, p.units)}, newScorer(s, p.Data.Test, p.units)
	first := p.contests[0][0].jobs[0]
	r := Result{Data: p.Data.Name, Protocol: p.Protocol, Audit: p.findings, Forecast: p.Data.Forecast, Notes: slices.Clone(p.Data.Notes)}
	r.Training.Updates, r.Training.Batch, r.Training.Density = first.Settings.Updates, first.Settings.Batch, first.Settings.Density
	for i, arm := range p.Arms {
		r.Arms = append(r.Arms, ArmResult{Name: arm.Name, Configs: p.contests[i][0].configs, Runs: make([]Run, p.Seeds), Residual: arm.kind, ownModel: arm.Model != nil})
		for _, note := range p.contests[i][0].jobs[0].Notes() {
			if !slices.Contains(r.Notes, note) {
				r.Notes = append(r.Notes, note)
			}
		}
		if gauge, ok := p.gauges[arm.Name]; ok {
			r.Arms[i].Prior = &gauge
		}
	}
	err := sweep.Each(ctx, len(p.Arms)*p.Seeds, func(ctx context.Context, i int) error {
		c, run := p.contests[i/p.Seeds][i%p.Seeds], &r.Arms[i/p.Seeds].Runs[i%p.Seeds]
		best, errs, err := validation.choose(ctx, c, failures)
		if err != nil {
			return err
		}
		*run = Run{Seed: c.jobs[best].Settings.Seed, Config: c.configs[best], Validation: errs, job: c.jobs[best], store: s}
		for k, e := range errs {
			if failure := failures[c.jobs[k].Key]; failure != nil {
				run.Failures = append(run.Failures, Failure{c.configs[k], failure})
			} else if math.IsInf(e, 1) {
				run.Diverged++
			}
		}
		if run.Failures == nil {
			run.Score, err = test.measure(ctx, run.job)
		} else {
			run.Score = test.unknown()
		}
		task.Add(int64(len(c.jobs)))
		return err
	})
	if err != nil {
		return Result{}, err
	}
	return r, p.addReferences(ctx, &r)
}

// addReferences scores the three references. The solver's failure says something of the equation, so it goes into the result.
func (p *plan) addReferences(ctx context.Context, r *Result) error {
	add := func(name string, step diagnose.Stepper) error {
		score, err := diagnose.Measure(ctx, step, p.Data.Test, p.units.Mean)
		if err == nil {
			r.References = append(r.References, Reference{name, score})
		}
		return err
	}
	if err := add(DoingNothing, diagnose.Persistence); err != nil {
		return err
	}
	if err := add(LinearFilter, diagnose.LinearFilter(p.Data.Train, p.units.Mean)); err != nil {
		return err
	}
	physics, _ := p.physics()
	if physics.equation == nil {
		return nil
	}
	r.Notes = append(r.Notes, physics.equation.Warnings()...)
	if r.Audit != nil && r.Audit.SolverFailure != nil {
		r.SolverFailure = r.Audit.SolverFailure
		return nil
	}
	ctx = progress.With(ctx, nil)
	step, err := diagnose.Solver(ctx, *physics.equation, p.Data.Validation)
	if err == nil {
		err = add(Solver, step)
	}
	r.SolverFailure = err
	return ctx.Err()
}
