package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/table"
)

// feature readies the routes to one thing that pdekit does.
type feature struct {
	name  string
	ready func(w workload) routes
}

var burgers = equation.MustParse(burgersText)

// docs/performance.md gives the sizes of the features.
var features = append([]feature{
	{"generate", func(w workload) routes {
		r := datasets.Headline
		r.Train = 128*w.times - r.Validation - r.Test
		return routes{call: func() { must.M1(datasets.Generate(w.ctx, burgers, r)) },
			cell: fmt.Sprintf("r := datasets.Headline\nr.Train = %d\nshow.It(show.Must(datasets.Generate(show.Context(), burgers, r)))", r.Train)}
	}},
	{"generate-2d", func(w workload) routes {
		eq, r := equation.MustParse("u_t = -u*u_x - u*u_y + 0.02*u_xx + 0.02*u_yy"), datasets.Headline
		r.Grid, r.Train, r.Validation, r.Test = field.Torus(64, 64), 8*w.times-2, 1, 1
		return routes{call: func() { must.M1(datasets.Generate(w.ctx, eq, r)) }}
	}},
	{"generate-obstacles", func(w workload) routes {
		r := datasets.GeometryRecipe(64)
		r.Train, r.Validation, r.Test = 16*w.times-2, 1, 1
		return routes{call: func() { must.M1(datasets.GenerateObstacles(w.ctx, datasets.Drift, r)) }}
	}},
	{"solve", func(w workload) routes {
		out := filepath.Join(w.b.TempDir(), "out.npz")
		return routes{command: []string{"solve", w.file(), "--equation", burgersText, "--step", "0.005", "--out", out}, call: func() {
			data := w.data()
			must.M(datasets.Write(out, must.M1(solve.Run(w.ctx, burgers, data.Starts(), data.Times, solve.Options{Step: 0.005})).Trajectories))
		}}
	}},
	{"read-npz", func(w workload) routes { return w.reading(w.file(), datasets.Options{}) }},
	{"read-deflated", func(w workload) routes { return w.reading(w.converted("deflated.npz"), datasets.Options{}) }},
	{"read-npy", func(w workload) routes {
		return w.reading(w.converted("u.npy"), datasets.Options{Period: 2 * math.Pi, Dt: datasets.Headline.Dt, Axes: "trajectory,time,x"})
	}},
	{"read-mat5", func(w workload) routes { return w.reading(w.converted("v5.mat"), datasets.Options{}) }},
	{"read-mat73", func(w workload) routes { return w.reading(w.converted("v73.mat"), datasets.Options{}) }},
	{"read-hdf5", func(w workload) routes { return w.reading(w.converted("u.h5"), datasets.Options{}) }},
	{"read-netcdf", func(w workload) routes { return w.reading(w.converted("u.nc"), datasets.Options{}) }},
	{"read-csv", func(w workload) routes {
		return w.reading(w.kept("u.csv", func(path string) { must.M(datasets.Write(path, w.data().Select(0, 2*w.times))) }), datasets.Options{})
	}},
	{"read-table", func(w workload) routes {
		path := w.fires()
		return routes{call: func() { must.M1(datasets.OpenTable(path)) }}
	}},
	{"write-npz", func(w workload) routes { return w.writing("u.npz", w.data()) }},
	{"write-csv", func(w workload) routes { return w.writing("u.csv", w.data().Select(0, 2*w.times).Window(0, 101)) }},
	{"audit", func(w workload) routes {
		return routes{call: func() { must.M1(diagnose.Audit(w.ctx, burgers, w.data())) },
			command: []string{"audit", w.file(), "--equation", burgersText},
			cell:    fmt.Sprintf("show.It(show.Must(diagnose.Audit(show.Context(), burgers, show.Must(datasets.Open(%q, datasets.Options{})).Trajectories)))", w.file())}
	}},
	{"floor", func(w workload) routes {
		data := w.data()
		return routes{call: func() { must.M1(diagnose.ResidualFloor(burgers, data)) }}
	}},
	{"score", func(w workload) routes {
		model, data := must.M1(fit.Load(w.ctx, w.model())), w.data()
		return routes{call: func() { must.M1(diagnose.Measure(w.ctx, model.Step, data, 0)) }}
	}},
	{"predict", func(w workload) routes {
		model, out := w.model(), filepath.Join(w.b.TempDir(), "out.npz")
		return routes{command: []string{"predict", model, w.file(), "--out", out}, call: func() {
			must.M(datasets.Write(out, must.M1(must.M1(fit.Load(w.ctx, model)).Rollout(w.ctx, w.data().Starts(), 0, 100))))
		}, cell: fmt.Sprintf(`starts := show.Must(datasets.Open(%q, datasets.Options{})).Starts()
show.Check(datasets.Write(%q, show.Must(show.Must(fit.Load(show.Context(), %q)).Rollout(show.Context(), starts, 0, 100))))`, w.file(), out, model)}
	}},
	{"compare", func(w workload) routes {
		r := w.comparing()
		return routes{call: r.call, command: r.command, before: w.emptyStore}
	}},
	{"compare-stored", func(w workload) routes {
		r := w.comparing()
		r.call()
		return r
	}},
	{"solved-stored", func(w workload) routes {
		data := must.M1(datasets.Split(w.data()))
		call := func() {
			must.M1(study.Train(w.ctx, data, study.Smoke.FNO(), objective.SolverConsistent(burgers), fit.Settings{Weight: 1, Updates: 1, Batch: 1}))
		}
		call()
		return routes{call: call}
	}},
	{"price", func(w workload) routes {
		path, q := w.fires(), price.Question{Target: "class", Monotone: []string{"precipitation_mm=-"}, Free: []string{"lat", "lon"}}
		return routes{before: w.emptyStore, command: []string{"price", path, "--target", "class", "--monotone", "precipitation_mm=-", "--free", "lat,lon"},
			call: func() { must.M1(must.M1(q.Study(must.M1(datasets.OpenTable(path)))).At(study.Smoke).Run(w.ctx)) }}
	}},
	{"intervals", func(w workload) routes {
		a, b := noisy(10_000*w.times), noisy(10_000*w.times + 1)[1:]
		return routes{call: func() { must.M1(stats.PairedRatio(a, b)); stats.BootstrapRatio(a, b, 0) }}
	}},
	{"lines", func(w workload) routes {
		series := slices.Repeat([]figure.Series{{X: field.Circle(10_000).X(), Y: noisy(10_000)}}, 5*w.times)
		return routes{call: func() { must.M1(figure.Lines(figure.Axes{}, series...).SVG()) }}
	}},
	{"markers", func(w workload) routes {
		series := figure.Series{X: field.Circle(10_000 * w.times).X(), Y: noisy(10_000 * w.times), NoLine: true}
		return routes{call: func() { must.M1(figure.Lines(figure.Axes{}, series).SVG()) }}
	}},
	{"animation", func(w workload) routes {
		data := must.M1(datasets.GenerateObstacles(w.ctx, datasets.Drift, datasets.GeometryRecipe(32))).Test
		return routes{call: func() {
			frames := make([]figure.Figure, 10*w.times)
			for i := range frames {
				frames[i] = figure.Picture("", data.At(i/20, i%20))
			}
			must.M1(figure.Animate(frames...).GIF())
		}}
	}},
	{"space-time", func(w workload) routes {
		data := w.data()
		data.Times = field.Circle(data.Len() * len(data.Times)).X() // All of it as one trajectory.
		return routes{call: func() { must.M1(figure.SpaceTime("", data, 0).SVG()) }}
	}},
	{"table", func(w workload) routes {
		t := table.Table{Rows: slices.Repeat([][]string{{"burgers", "physics", "3", "1.25e-03", "0.5"}}, 10_000*w.times)}
		return routes{call: func() { _, _ = t.HTML(), t.CSV() }}
	}},
	{"store", func(w workload) routes {
		w.b.Setenv("PDEKIT_STORE", w.kept("store", func(path string) {
			w.b.Setenv("PDEKIT_STORE", path)
			for i := range 300 * w.times { // A run of the default FNO, and two scores.
				must.M(store.Put(must.M1(store.Default()), store.KeyOf(strconv.Itoa(i)), make([]byte, []int{600_000, 300, 300}[i%3])))
			}
		}))
		return routes{call: func() { must.M1(must.M1(store.Default()).List(w.ctx)) }, command: []string{"store"}}
	}},
	{"report", func(w workload) routes {
		cell := fmt.Sprintf("%%%%\ndata := show.Must(datasets.Generate(show.Context(), equation.MustParse(%q), datasets.Headline))\nfor i := range %d {\n\tshow.It(figure.SpaceTime(\"\", data.Train, i))\n}", burgersText, 5*w.times)
		return routes{command: []string{"report", scratchNotebook(w.b, cell), "--out", w.b.TempDir()}}
	}},
}, slices.Concat(
	modelFeatures("fno", surrogate.FNO{}, false), modelFeatures("unet", surrogate.UNetLike(surrogate.FNO{}), false),
	modelFeatures("film", surrogate.FiLM{}, false), modelFeatures("transformer", surrogate.Transformer{}, false),
	modelFeatures("fno2d", surrogate.FNO{Modes: 12}, true), modelFeatures("cnn2d", surrogate.CNN{}, true),
)...)

// modelFeatures are a model's updates and its rollouts. Ten times the size is ten times the points.
func modelFeatures(name string, model surrogate.Model, planar bool) []feature {
	// train returns the data, and a call that trains on it.
	train := func(w workload, updates int) (field.Trajectories, func() fit.Trained) {
		grid, batch := field.Circle(64*w.times), 64
		if planar {
			side := int(32 * math.Sqrt(float64(w.times)))
			grid, batch = field.Torus(side, side), 4
		}
		data := must.M1(solve.Run(w.ctx, equation.MustParse("u_t = u_xx"), solve.RandomFields(grid, batch, 4, 1, 0), []float64{0, 0.1}, solve.Options{})).Trajectories
		jobs := must.M1(fit.Jobs(w.ctx, must.M1(backend.Default()), must.M1(fit.NewData(data, objective.Natural)), model, nil, fit.Settings{Updates: updates, Batch: batch}))
		return data, func() fit.Trained { return fit.Trained{Job: jobs[0], Outcome: must.M1(fit.Train(w.ctx, jobs, nil))[0]} }
	}
	return []feature{
		{"update-" + name, func(w workload) routes {
			_, call := train(w, 5)
			return routes{warm: true, call: func() { call() }}
		}},
		{"rollout-" + name, func(w workload) routes {
			data, call := train(w, 1)
			predictor := call().Predictor()
			return routes{warm: true, call: func() { must.M1(predictor.Rollout(w.ctx, data.Starts(), 0, 10)) }}
		}},
	}
}

// BenchmarkFeatures times each route to each feature, at the usual size and at ten times that. Run it with make bench-features.
func BenchmarkFeatures(b *testing.B) {
	for _, feature := range features {
		b.Run(feature.name, func(b *testing.B) {
			for _, times := range []int{1, 10} {
				b.Run(fmt.Sprint("x", times), func(b *testing.B) {
					notebooktest.Smoke(b)
					w := workload{b, b.Context(), times}
					w.measure(feature.ready(w))
				})
			}
		})
	}
}
