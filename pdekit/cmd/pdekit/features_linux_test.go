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
			cell: fmt.Sprintf("r := datasets.Headline\nr.Train = %d\nshow.It(show.Must(datasets.Generate(ctx, burgers, r)))", r.Train)}
	}},
	{"generate-2d", func(w workload) routes {
		const text = "u_t = -u*u_x - u*u_y + 0.02*u_xx + 0.02*u_yy"
		eq, r := equation.MustParse(text), datasets.Headline
		r.Grid, r.Train, r.Validation, r.Test = field.Torus(64, 64), 8*w.times-2, 1, 1
		return routes{call: func() { must.M1(datasets.Generate(w.ctx, eq, r)) }, cell: fmt.Sprintf(`r := datasets.Headline
r.Grid, r.Train, r.Validation, r.Test = field.Torus(64, 64), %d, 1, 1
show.It(show.Must(datasets.Generate(ctx, equation.MustParse(%q), r)))`, r.Train, text)}
	}},
	{"generate-obstacles", func(w workload) routes {
		r := datasets.GeometryRecipe(64)
		r.Train, r.Validation, r.Test = 16*w.times-2, 1, 1
		return routes{call: func() { must.M1(datasets.GenerateObstacles(w.ctx, datasets.Drift, r)) }, cell: fmt.Sprintf(`r := datasets.GeometryRecipe(64)
r.Train, r.Validation, r.Test = %d, 1, 1
show.It(show.Must(datasets.GenerateObstacles(ctx, datasets.Drift, r)))`, r.Train)}
	}},
	{"solve", func(w workload) routes {
		out := filepath.Join(w.b.TempDir(), "out.npz")
		return routes{command: []string{"solve", w.file(), "--equation", burgersText, "--step", "0.005", "--out", out}, call: func() {
			data := w.data()
			must.M(datasets.Write(out, must.M1(solve.Run(w.ctx, burgers, data.Starts(), data.Times, solve.Options{Step: 0.005})).Trajectories))
		}, cell: fmt.Sprintf(`data := open(%q)
show.Check(datasets.Write(%q, show.Must(solve.Run(ctx, burgers, data.Starts(), data.Times, solve.Options{Step: 0.005})).Trajectories))`, w.file(), out)}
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
		return routes{call: func() { must.M1(datasets.OpenTable(path)) }, cell: fmt.Sprintf("show.It(show.Must(datasets.OpenTable(%q)))", path)}
	}},
	{"write-npz", func(w workload) routes { return w.writing("u.npz", 20*w.times) }},
	{"write-csv", func(w workload) routes { return w.writing("u.csv", 2*w.times) }},
	{"audit", func(w workload) routes {
		return routes{call: func() { must.M1(diagnose.Audit(w.ctx, burgers, w.data())) },
			command: []string{"audit", w.file(), "--equation", burgersText},
			cell:    fmt.Sprintf("show.It(show.Must(diagnose.Audit(ctx, burgers, open(%q))))", w.file())}
	}},
	{"floor", func(w workload) routes {
		data := w.data()
		return routes{call: func() { must.M1(diagnose.ResidualFloor(burgers, data)) },
			cell: fmt.Sprintf(`show.Text("%%v", show.Must(diagnose.ResidualFloor(burgers, open(%q))))`, w.file())}
	}},
	{"score", func(w workload) routes {
		model, data := must.M1(fit.Load(w.ctx, w.model())), w.data()
		return routes{call: func() { must.M1(diagnose.Measure(w.ctx, model.Step, data, 0)) },
			cell: fmt.Sprintf(`show.Text("%%v", show.Must(diagnose.Measure(ctx, show.Must(fit.Load(ctx, %q)).Step, open(%q), 0)))`, w.model(), w.file())}
	}},
	{"predict", func(w workload) routes {
		model, out := w.model(), filepath.Join(w.b.TempDir(), "out.npz")
		return routes{command: []string{"predict", model, w.file(), "--out", out}, call: func() {
			must.M(datasets.Write(out, must.M1(must.M1(fit.Load(w.ctx, model)).Rollout(w.ctx, w.data().Starts(), 0, 100))))
		}, cell: fmt.Sprintf("show.Check(datasets.Write(%q, show.Must(show.Must(fit.Load(ctx, %q)).Rollout(ctx, open(%q).Starts(), 0, 100))))", out, model, w.file())}
	}},
	{"compare", func(w workload) routes {
		r := w.comparing()
		r.fresh = true
		return r
	}},
	{"compare-stored", func(w workload) routes {
		r := w.comparing()
		r.call()
		r.warm = true
		return r
	}},
	{"solved-stored", func(w workload) routes {
		data := must.M1(datasets.Split(w.data()))
		call := func() {
			must.M1(study.Train(w.ctx, data, study.Smoke.FNO(), objective.SolverConsistent(burgers), fit.Settings{Weight: 1, Updates: 1, Batch: 1}))
		}
		call()
		return routes{warm: true, call: call, cell: fmt.Sprintf(`data := show.Must(datasets.Split(open(%q)))
show.It(show.Must(study.Train(ctx, data, study.Smoke.FNO(), objective.SolverConsistent(burgers), fit.Settings{Weight: 1, Updates: 1, Batch: 1})))`, w.file())}
	}},
	{"price", func(w workload) routes {
		path, q := w.fires(), price.Question{Target: "class", Monotone: []string{"precipitation_mm=-"}, Free: []string{"lat", "lon"}}
		return routes{fresh: true, command: []string{"price", path, "--target", "class", "--monotone", "precipitation_mm=-", "--free", "lat,lon"},
			call: func() { must.M1(must.M1(q.Study(must.M1(datasets.OpenTable(path)))).At(study.Smoke).Run(w.ctx)) },
			cell: fmt.Sprintf("q := %#v\nshow.It(show.Must(show.Must(q.Study(show.Must(datasets.OpenTable(%q)))).At(study.Smoke).Run(ctx)))", q, path)}
	}},
	{"intervals", func(w workload) routes {
		a, b := noisy(10_000*w.times), noisy(10_000*w.times + 1)[1:]
		return routes{call: func() { must.M1(stats.PairedRatio(a, b)); stats.BootstrapRatio(a, b, 0) },
			cell: fmt.Sprintf("a, b := noisy(%d), noisy(%[1]d+1)[1:]\nshow.It(show.Must(stats.PairedRatio(a, b)), stats.BootstrapRatio(a, b, 0))", len(a))}
	}},
	{"lines", func(w workload) routes {
		series := slices.Repeat([]figure.Series{{X: field.Circle(10_000).X(), Y: noisy(10_000)}}, 5*w.times)
		return routes{call: func() { must.M1(figure.Lines(figure.Axes{}, series...).SVG()) }, cell: fmt.Sprintf(
			"show.It(figure.Lines(figure.Axes{}, slices.Repeat([]figure.Series{{X: field.Circle(10_000).X(), Y: noisy(10_000)}}, %d)...))", len(series))}
	}},
	{"markers", func(w workload) routes {
		series := figure.Series{X: field.Circle(10_000 * w.times).X(), Y: noisy(10_000 * w.times), NoLine: true}
		return routes{call: func() { must.M1(figure.Lines(figure.Axes{}, series).SVG()) }, cell: fmt.Sprintf(
			"show.It(figure.Lines(figure.Axes{}, figure.Series{X: field.Circle(%d).X(), Y: noisy(%[1]d), NoLine: true}))", len(series.X))}
	}},
	{"animation", func(w workload) routes {
		data := must.M1(datasets.GenerateObstacles(w.ctx, datasets.Drift, datasets.GeometryRecipe(32))).Test
		return routes{call: func() {
			frames := make([]figure.Figure, 10*w.times)
			for i := range frames {
				frames[i] = figure.Picture("", data.At(i/20, i%20))
			}
			must.M1(figure.Animate(frames...).GIF())
		}, cell: fmt.Sprintf(`data, frames := open(%q), make([]figure.Figure, %d)
for i := range frames {
	frames[i] = figure.Picture("", data.At(i/20, i%%20))
}
show.It(figure.Animate(frames...))`, w.written(data), 10*w.times)}
	}},
	{"space-time", func(w workload) routes {
		data := w.data()
		data.Times = field.Circle(data.Len() * len(data.Times)).X() // All of it as one trajectory.
		return routes{call: func() { must.M1(figure.SpaceTime("", data, 0).SVG()) }, cell: fmt.Sprintf(`data := open(%q)
data.Times = field.Circle(data.Len() * len(data.Times)).X()
show.It(figure.SpaceTime("", data, 0))`, w.file())}
	}},
	{"table", func(w workload) routes {
		t := table.Table{Rows: slices.Repeat([][]string{{"burgers", "physics", "3", "1.25e-03", "0.5"}}, 10_000*w.times)}
		return routes{call: func() { _, _ = t.HTML(), t.CSV() }, cell: fmt.Sprintf("show.It(table.Table{Rows: slices.Repeat(%#v, %d)})", t.Rows[:1], len(t.Rows))}
	}},
	{"audit-figure", func(w workload) routes {
		return routes{command: []string{"audit", w.file(), "--equation", burgersText, "--figure", filepath.Join(w.b.TempDir(), "audit.png")}}
	}},
	{"store", func(w workload) routes {
		dir := w.kept("store", func(path string) {
			w.b.Setenv("PDEKIT_STORE", path)
			for i := range 300 * w.times { // A run of the default FNO, and two scores.
				must.M(store.Put(must.M1(store.Default()), store.KeyOf(strconv.Itoa(i)), make([]byte, []int{600_000, 300, 300}[i%3])))
			}
		})
		w.b.Setenv("PDEKIT_STORE", dir)
		return routes{call: func() { must.M1(must.M1(store.Default()).List(w.ctx)) }, command: []string{"store"},
			cell: fmt.Sprintf("os.Setenv(\"PDEKIT_STORE\", %q)\nshow.It(show.Must(show.Must(store.Default()).List(ctx)))", dir)}
	}},
	{"report", func(w workload) routes {
		cell := fmt.Sprintf("%%%%\ndata := show.Must(datasets.Generate(show.Context(), equation.MustParse(%q), datasets.Headline))\nfor i := range %d {\n\tshow.It(figure.SpaceTime(\"\", data.Train, i))\n}", burgersText, 5*w.times)
		return routes{command: []string{"report", scratchNotebook(w.b, cell), "--out", w.b.TempDir()}}
	}},
}, modelFeatures()...)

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
