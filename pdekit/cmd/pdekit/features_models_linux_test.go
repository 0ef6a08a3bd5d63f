package main

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// timedModel is a model as a call, a command and a cell name it.
type timedModel struct {
	surrogate.Model
	set, source string
	planar      bool
}

// modelFeatures are each model's updates, comparison and rollouts. Ten times the size is ten times the points.
func modelFeatures() (all []feature) {
	for _, m := range []timedModel{
		{surrogate.FNO{}, "fno", "FNO{}", false},
		{surrogate.UNetLike(surrogate.FNO{}), "unet", "UNetLike(surrogate.FNO{})", false},
		{surrogate.FiLM{}, "film", "FiLM{}", false},
		{surrogate.Transformer{}, "transformer", "Transformer{}", false},
		{surrogate.FNO{}, "fno", "FNO{}", true},
		{surrogate.CNN{}, "cnn", "CNN{}", true},
	} {
		name := m.set
		if m.planar {
			name += "2d"
		}
		all = append(all, feature{"update-" + name, m.updating}, feature{"compare-" + name, m.comparing}, feature{"rollout-" + name, m.rolling})
	}
	return all
}

const heatText = "u_t = 0.05*u_xx"

// batch returns one batch of trajectories with so many snapshots.
func (m timedModel) batch(w workload, snapshots int, seed uint64) field.Trajectories {
	grid, batch := field.Circle(64*w.times), 64
	if m.planar {
		side := int(32 * math.Sqrt(float64(w.times)))
		grid, batch = field.Torus(side, side), 4
	}
	times := make([]float64, snapshots)
	for i := range times {
		times[i] = 0.01 * float64(i)
	}
	return must.M1(solve.Run(w.ctx, equation.MustParse(heatText), solve.RandomFields(grid, batch, 4, 1, seed), times, solve.Options{})).Trajectories
}

func (m timedModel) trainer(w workload, data field.Trajectories, updates int) func() fit.Trained {
	jobs := must.M1(fit.Jobs(w.ctx, must.M1(backend.Default()), must.M1(fit.NewData(data, objective.Natural)), m.Model, nil, fit.Settings{Updates: updates, Batch: data.Len()}))
	return func() fit.Trained { return fit.Trained{Job: jobs[0], Outcome: must.M1(fit.Train(w.ctx, jobs, nil))[0]} }
}

func (m timedModel) updating(w workload) routes {
	train := m.trainer(w, m.batch(w, 2, 0), 5)
	return routes{warm: true, call: func() { train() }}
}

func (m timedModel) comparing(w workload) routes {
	path := w.written(m.batch(w, 11, 0))
	return routes{
		fresh: true, command: []string{"compare", path, "--equation", heatText, "--set", "model=" + m.set, "--set", "width=32"},
		call: func() {
			data := must.M1(datasets.Split(must.M1(datasets.Open(path, datasets.Options{})).Trajectories))
			must.M1(study.Compare(w.ctx, data, m.Model, must.M1(study.Arms(equation.MustParse(heatText)))...))
		},
		cell: fmt.Sprintf("show.It(show.Must(study.Compare(ctx, show.Must(datasets.Split(open(%q))), surrogate.%s, show.Must(study.Arms(equation.MustParse(%q)))...)))", path, m.source, heatText),
	}
}

func (m timedModel) rolling(w workload) routes {
	seen, unseen := m.batch(w, 2, 0), m.batch(w, 2, 1)
	predictor := m.trainer(w, seen, 1)().Predictor()
	saved, path, out := filepath.Join(w.b.TempDir(), "saved.model"), w.written(unseen), filepath.Join(w.b.TempDir(), "out.npz")
	must.M(predictor.Save(w.ctx, saved))
	command, load := []string{"predict", saved, path, "--steps", "10", "--out", out}, fmt.Sprintf("show.Must(fit.Load(ctx, %q))", saved)
	if predictor.ReadsSupport() {
		support := w.written(seen)
		command, load = append(command, "--support", support), fmt.Sprintf("show.Must(%s.Given(open(%q)))", load, support)
	}
	return routes{
		warm: true, command: command, call: func() { must.M1(predictor.Rollout(w.ctx, unseen.Starts(), 0, 10)) },
		cell: fmt.Sprintf("show.Check(datasets.Write(%q, show.Must(%s.Rollout(ctx, open(%q).Starts(), 0, 10))))", out, load, path),
	}
}
