package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// version stands in every key for what the traced graph does not show: the schedule, the draws of masks, batches and
// noise, and the arithmetic of the kernels. Raise it when a change to any of them changes a result.
const version = 2

// computesAs names, for a release of GoMLX, an earlier one whose arithmetic it has kept, so that an upgrade does not
// retrain what users have stored. Add a release only after reading what it changed.
var computesAs = map[string]string{
	"github.com/gomlx/compute v0.1.49": "v0.1.47",
	"github.com/gomlx/gomlx v0.28.57":  "v0.28.52",
}

// libraries names the versions of GoMLX in this program, since some operations run on its kernels.
var libraries = sync.OnceValue(func() (versions []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range info.Deps {
			if m.Path == "github.com/gomlx/gomlx" || m.Path == "github.com/gomlx/compute" {
				versions = append(versions, cmp.Or(computesAs[m.Path+" "+m.Version], m.Version))
			}
		}
	}
	return versions
})

// Job is one run, ready to train.
type Job struct {
	// Settings have their defaults filled in.
	Settings Settings
	// Key identifies everything that decides the trained weights.
	Key     store.Key
	program *program
	// start identifies the initial weights.
	start store.Key
}

// program is what the jobs that can be stacked have in common.
type program struct {
	backend backend.Backend
	data    *Data
	layout  *surrogate.Layout
	penalty objective.Loss
	form
	// supportPairs is the size of a prediction's support set.
	supportPairs int
	// update and predict identify the two graphs.
	update, predict store.Key
}

// form is the part of the settings that shapes the graph.
type form struct {
	batch, steps                             int
	stopGradient, noisy, sparse, noisyLabels bool
}

// Jobs returns a job for each of the settings. Each minimises [objective.Data] plus its Weight times penalty, which may be nil.
func Jobs(ctx context.Context, b backend.Backend, data *Data, model surrogate.Model, penalty objective.Loss, settings ...Settings) ([]Job, error) {
	layout, err := traceOn(b, model, data.grid, data.obstacles != nil)
	if err != nil {
		return nil, err
	}
	if data, err = data.forPenalty(ctx, b, penalty); err != nil {
		return nil, err
	}
	shared := program{backend: b, data: data, layout: layout, penalty: penalty, supportPairs: data.supportSize(layout)}
	if shared.predict, err = b.Digest(shared.buildStep); err != nil {
		return nil, fmt.Errorf("the model cannot be built: %w", err)
	}
	programs, starts := map[form]*program{}, map[uint64]store.Key{}
	jobs := make([]Job, len(settings))
	for i, s := range settings {
		if s, err = s.complete(data); err != nil {
			return nil, err
		}
		f := form{s.Batch, s.Steps, s.StopGradient, s.Noise > 0, s.Density < 1, s.LabelNoise > 0}
		if data.solved != nil && (f.steps > 1 || f.noisy) {
			return nil, errors.New("the solver's steps are computed once, from the data's own snapshots, so they do not apply to noisy inputs or to K-step training: use the Crank–Nicolson residual there")
		}
		if programs[f] == nil {
			p := shared
			p.form = f
			if p.update, err = b.Digest(p.buildUpdates(1, 1)); err != nil {
				return nil, fmt.Errorf("the loss cannot be built: %w", err)
			}
			programs[f] = &p
		}
		if _, ok := starts[s.Seed]; !ok {
			initial, err := layout.Initial(s.Seed)
			if err != nil {
				return nil, err
			}
			starts[s.Seed] = store.KeyOfValues(initial)
		}
		jobs[i] = Job{Settings: s, program: programs[f], start: starts[s.Seed]}
		jobs[i].Key = store.KeyOf(fmt.Sprintf("run %+v", s), jobs[i].Stack(), jobs[i].start)
	}
	return jobs, nil
}

func traceOn(b backend.Backend, model surrogate.Model, grid field.Grid, masked bool) (*surrogate.Layout, error) {
	if masked {
		return surrogate.TraceMasked(b, model, 1, grid.Dims()...)
	}
	return surrogate.Trace(b, model, 1, grid.Dims()...)
}

// Stack is the same for the jobs that [Train] can take together.
func (j Job) Stack() store.Key {
	p := j.program
	return store.KeyOf(fmt.Sprintln("trainer", version, libraries(), p.backend.Info.Name, p.backend.Info.Instructions, j.Settings.Updates), p.update, p.dataKey())
}

// ModelKey identifies the function that the trained job computes, from a state in the data's units to the next.
func (j Job) ModelKey() store.Key {
	units := j.program.data.units
	return store.KeyOf(fmt.Sprint("model ", units.Mean, units.Deviation), j.Key, j.program.predict)
}

// Stacks says whether the job is better trained with others than alone on a core.
func (j Job) Stacks() bool { return j.program.backend.Info.Accelerator && !j.program.layout.Alone }

// Notes say where the model departs from what was asked for.
func (j Job) Notes() []string {
	p := j.program
	if !p.layout.Masked && p.data.source.HasObstacles() {
		return append(slices.Clip(p.layout.Notes), "The data has obstacles, and a model ignores their mask. One that starts from w.Inputs(u) reads it.")
	}
	return p.layout.Notes
}
