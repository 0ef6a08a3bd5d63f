package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/table"
)

// workload makes the inputs of some times the usual size.
type workload struct {
	b     *testing.B
	ctx   context.Context
	times int
}

// kept returns the path of an input that later runs share. If it is missing, write makes it.
func (w workload) kept(name string, write func(path string)) string {
	dir := filepath.Join(notebooktest.Root(w.b), ".cache", "features", strconv.Itoa(w.times))
	path, partial := filepath.Join(dir, name), filepath.Join(dir, "partial-"+name)
	if _, err := os.Stat(path); err != nil {
		must.M(os.MkdirAll(dir, 0o777))
		write(partial)
		must.M(os.Rename(partial, path))
	}
	return path
}

func (w workload) file() string {
	return w.kept("u.npz", func(path string) {
		r := datasets.Headline
		r.Grid, r.Snapshots, r.Train, r.Validation, r.Test, r.Step = field.Circle(1024), 101, 20*w.times, 1, 1, r.Dt/2
		must.M(datasets.Write(path, must.M1(datasets.Generate(w.ctx, burgers, r)).Train))
	})
}

func (w workload) data() field.Trajectories {
	return must.M1(datasets.Open(w.file(), datasets.Options{})).Trajectories
}

func (w workload) converted(name string) string {
	return w.kept(name, func(path string) {
		if output, err := exec.CommandContext(w.ctx, os.Getenv("PDEKIT_TEST_PYTHON"), "testdata/convert.py", w.file(), path).CombinedOutput(); err != nil {
			w.b.Fatalf("set PDEKIT_TEST_PYTHON to a Python with scipy, h5py, xarray and netcdf4: %v\n%s", err, output)
		}
	})
}

func (w workload) model() string {
	return w.kept("fno.model", func(path string) {
		trained := must.M1(study.Train(w.ctx, must.M1(datasets.Split(w.data().Select(0, 3))), surrogate.FNO{Width: 16}, nil, fit.Settings{Updates: 20, Batch: 8}))
		must.M(trained.Predictor().Save(w.ctx, path))
	})
}

// fires is a table with a class of two levels.
func (w workload) fires() string {
	return w.kept("fires.csv", func(path string) {
		fires := datasets.SyntheticFires(25_000*w.times, 0)
		t := table.Table{Header: fires.Header()[1:], Rows: make([][]string, fires.Len())}
		for j, name := range t.Header {
			for i, value := range must.M1(fires.Numbers(name)).Values {
				if j == 0 {
					value = math.Mod(value, 2)
				}
				t.Rows[i] = append(t.Rows[i], fmt.Sprint(value))
			}
		}
		t.Header[0] = "class"
		must.M(os.WriteFile(path, []byte(t.CSV()), 0o666))
	})
}

// reading has audit as its command, which is the least that one does with a file.
func (w workload) reading(path string, opts datasets.Options) routes {
	command := []string{"audit", path, "--equation", burgersText}
	if opts.Axes != "" {
		command = append(command, "--axes", opts.Axes, "--period", fmt.Sprint(opts.Period), "--dt", fmt.Sprint(opts.Dt))
	}
	return routes{command: command, call: func() { must.M1(datasets.Open(path, opts)) },
		cell: fmt.Sprintf("show.It(show.Must(datasets.Open(%q, %#v)))", path, opts)}
}

// writing writes the file's first n trajectories. Its cell has to read the file first.
func (w workload) writing(name string, n int) routes {
	path, data := filepath.Join(w.b.TempDir(), name), w.data().Select(0, n).Window(0, 101) // A copy, so that the rest is freed.
	return routes{call: func() { must.M(datasets.Write(path, data)) },
		cell: fmt.Sprintf("show.Check(datasets.Write(%q, open(%q).Select(0, %d)))", path, w.file(), n)}
}

// written returns the path of a file that holds data.
func (w workload) written(data field.Trajectories) string {
	path := filepath.Join(w.b.TempDir(), "u.npz")
	must.M(datasets.Write(path, data))
	return path
}

// comparing is at smoke scale, so that nearly all of the time is what surrounds training.
func (w workload) comparing() routes {
	return routes{command: []string{"compare", w.file(), "--equation", burgersText}, call: func() {
		must.M1(study.Compare(w.ctx, must.M1(datasets.Split(w.data())), study.Smoke.FNO(), must.M1(study.Arms(burgers))...))
	}, cell: fmt.Sprintf(`data := show.Must(datasets.Split(open(%q)))
show.It(show.Must(study.Compare(ctx, data, study.Smoke.FNO(), show.Must(study.Arms(burgers))...)))`, w.file())}
}

func noisy(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = 2 + math.Sin(float64(i*i))
	}
	return values
}
