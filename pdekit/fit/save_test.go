package fit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/model"
	gonum "gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// warm returns smooth states around 50, where a model that lost its normaliser would be far out.
func warm(grid field.Grid, count int, seed uint64) []field.Field {
	states := solve.RandomFields(grid, count, 2, 3, seed)
	for _, state := range states {
		gonum.AddConst(50, state.Values)
	}
	return states
}

func cooled(grid field.Grid, starts []field.Field) field.Trajectories {
	eq := equation.MustParse("u_t = 0.3*u_xx")
	if grid.Planar() {
		eq = equation.MustParse("u_t = 0.3*(u_xx + u_yy)")
	}
	return must(solve.Run(context.Background(), eq, starts, []float64{0, 0.1, 0.2, 0.3}, solve.Options{})).Trajectories
}

func trainedOnHeat(t *testing.T, m surrogate.Model, grid field.Grid, updates int) Trained {
	data := must(NewData(cooled(grid, warm(grid, 12, 1)), objective.Natural))
	jobs := must(Jobs(t.Context(), must(backend.Default()), data, m, nil, Settings{Updates: updates, Batch: 8, Rate: 0.01}))
	return Trained{jobs[0], must(Train(t.Context(), jobs, nil))[0]}
}

func saved(t *testing.T, m Trained) string {
	path := filepath.Join(t.TempDir(), "heat.model")
	if err := m.Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	return path
}

func bitsOfRollout(m Predictor) string {
	rollout := must(m.Rollout(context.Background(), warm(m.Grid(), 3, 2), 1, 4))
	return fmt.Sprintf("%x", store.KeyOfTrajectories(rollout))
}

func gated(activation func(*graph.Node) *graph.Node, width int) surrogate.Model {
	return surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		h := activation(surrogate.Spectral(w.In("mix"), surrogate.Pointwise(w.In("lift"), u, width), width, 4))
		return graph.Add(u, surrogate.Readout(w.In("out"), h, 1))
	})
}

func TestASavedModelGivesTheSameBitsInAnotherProcess(t *testing.T) {
	if path := os.Getenv("SAVED_MODEL"); path != "" {
		fmt.Println(bitsOfRollout(must(Load(t.Context(), path))))
		return
	}
	for _, grid := range []field.Grid{{N: 21, Period: 5, Origin: -1}, field.Torus(10, 7)} {
		m := trainedOnHeat(t, surrogate.FNO{Width: 3, Depth: 2, Positioned: grid.Planar()}, grid, 20)
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
		child.Dir, child.Env = t.TempDir(), append(os.Environ(), "SAVED_MODEL="+saved(t, m), "PDEKIT_STORE="+t.TempDir())
		if out, err := child.CombinedOutput(); err != nil || !bytes.HasPrefix(out, []byte(bitsOfRollout(m.Predictor()))) {
			t.Errorf("on %s points the other process gave %s, %v", grid.Size(), out, err)
		}
	}
}

func TestASavedModelRollsOutOnOtherGrids(t *testing.T) {
	for _, c := range []struct {
		model  surrogate.Model
		grid   field.Grid
		others []field.Grid
	}{
		{surrogate.FNO{Width: 6, Modes: 4, Depth: 1}, field.Circle(16), []field.Grid{field.Circle(64), {N: 13, Period: 2 * math.Pi, Origin: 1}}},
		{gated(graph.Tanh, 6), field.Circle(16), []field.Grid{field.Circle(45)}},
		{surrogate.FNO{Width: 6, Modes: 3, Depth: 1}, field.Torus(10, 10), []field.Grid{{N: 21, Period: 2 * math.Pi, Y: field.Axis{N: 12, Period: 2 * math.Pi, Origin: 1}}}},
	} {
		m := must(LoadInto(t.Context(), saved(t, trainedOnHeat(t, c.model, c.grid, 300)), c.model))
		for _, grid := range c.others {
			starts := warm(grid, 1, 2)
			got, want := must(m.Rollout(t.Context(), starts, 0, 3)), cooled(grid, starts)
			if miss, change := got.At(0, 3).Sub(want.At(0, 3)).Norm(), starts[0].Sub(want.At(0, 3)).Norm(); miss > change/5 || math.Abs(got.Times[3]-0.3) > 1e-12 {
				t.Errorf("on %s points it misses a change of %g by %g, at t = %g", grid.Size(), change, miss, got.Times[3])
			}
		}
	}
}

func TestAModelIsNotMovedWhereItWouldBeWrong(t *testing.T) {
	stencil := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		n := u.Shape().Dim(3)
		rolled := func(by int) *graph.Node {
			return graph.Concatenate([]*graph.Node{graph.SliceAxis(u, 3, graph.AxisRange(by, n)), graph.SliceAxis(u, 3, graph.AxisRange(0, by))}, 3)
		}
		return graph.Add(u, surrogate.Readout(w, graph.Sub(graph.Add(rolled(1), rolled(n-1)), graph.Add(u, u)), 1))
	})
	perPoint := surrogate.Func(func(w surrogate.Weights, u *graph.Node) *graph.Node {
		return graph.Add(u, w.Param("offset", 0, 1, 1, u.Shape().Dim(3)))
	})
	for want, c := range map[string]struct {
		model surrogate.Model
		grid  field.Grid
	}{
		"spacing of its 16 points": {stencil, field.Circle(32)}, "cannot leave its grid": {perPoint, field.Circle(32)},
		"what happens where":                         {surrogate.FNO{Width: 4, Positioned: true}, field.Grid{N: 16, Period: 2 * math.Pi, Origin: -math.Pi}},
		"period of 6.2831853, and the states have 1": {small, field.Grid{N: 16, Period: 1}}, "as many dimensions": {small, field.Torus(4, 4)},
	} {
		_, err := trainedOnHeat(t, c.model, field.Circle(16), 30).Step(t.Context(), warm(c.grid, 1, 2), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFunctionIsCheckedAgainstWhatWasSaved(t *testing.T) {
	for _, own := range []surrogate.Model{gated(graph.Tanh, 4), surrogate.Plain(dense)} {
		m := trainedOnHeat(t, own, field.Circle(16), 30)
		path := saved(t, m)
		if got := bitsOfRollout(must(LoadInto(t.Context(), path, own))); got != bitsOfRollout(m.Predictor()) {
			t.Error("the same function predicts other bits")
		}
		if _, err := Load(t.Context(), path); err == nil || !strings.Contains(err.Error(), "fit.LoadInto") {
			t.Errorf("got %v", err)
		}
	}
	path := saved(t, trainedOnHeat(t, gated(graph.Tanh, 4), field.Circle(16), 30))
	for want, other := range map[string]surrogate.Model{"predicts something else": gated(graph.Sin, 4), `"/lift/matrix" [1 5] where`: gated(graph.Tanh, 5)} {
		if _, err := LoadInto(t.Context(), path, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const sampleModel = "testdata/format-1.model"

// Each sample learnt u_t = 0.3*u_xx around u = 50, with a step of 0.1. The CNN also reads a mask, which makes no difference.
func TestTheSamplesOfEveryFormatOpen(t *testing.T) {
	paths := []string{sampleModel}
	for _, name := range surrogate.Names {
		paths = append(paths, "testdata/format-2/"+name+".model")
	}
	for _, path := range paths {
		m, err := Load(t.Context(), path)
		if err != nil {
			t.Error(err)
			continue
		}
		wave := func(amplitude float64) field.Field {
			u := m.Grid().Sample(func(x float64) float64 { return 50 + amplitude*math.Sin(2*x) })
			u.Mask = make([]float64, len(u.Values))
			return u
		}
		got, want := must(givenHeat(m).Step(t.Context(), []field.Field{wave(1)}, nil))[0], wave(math.Exp(-0.3*4*0.1))
		if miss := got.Sub(want).Norm(); miss > wave(1).Sub(want).Norm()/10 || m.Grid() != field.Circle(16) {
			t.Errorf("%v It misses by %g.", m, miss)
		}
	}
}

func TestDamagedModelsAreRefused(t *testing.T) {
	whole := must(os.ReadFile(sampleModel))
	// editor changes the file as another writer might, with a checksum that is right.
	editor := func(file []byte) func(old, replacement string) []byte {
		return func(old, replacement string) []byte {
			body := bytes.Replace(file[:len(file)-sha256.Size], []byte(old), []byte(replacement), 1)
			sum := sha256.Sum256(body)
			return append(body, sum[:]...)
		}
	}
	edited, transformer := editor(whole), editor(must(os.ReadFile("testdata/format-2/transformer.model")))
	files := map[string][][]byte{
		"not a saved pdekit model": {nil, whole[:5], []byte("PK\x03\x04 an archive of some length")},
		`format "3"`:               {edited("model 1", "model 3")},
		"not the model that was":   {edited(`"width":4`, `"width":5`), transformer(`"heads":2`, `"heads":4`), transformer(`"transformer"`, `"film"`)},
		`has no model "mamba"`:     {transformer(`"transformer"`, `"mamba"`)},
		"damaged or cut short": {
			append(slices.Clone(whole), 0), bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")), edited(`"points":16`, `"points":1600000000000`),
			edited(`"depth":1`, `"depth":1000000000`), edited(`"dt":`, `"dt":-`), edited(`"axes"`, `"grid"`), edited(`{`, `[`),
			transformer(`"step":`, `"step":-`), transformer(`"heads":2`, `"heads":9000000000000000000`),
		},
	}
	for at := len(modelMagic) + 3; at < len(whole); at += 37 {
		flipped := slices.Clone(whole)
		flipped[at] ^= 4
		files["damaged or cut short"] = append(files["damaged or cut short"], whole[:at], flipped)
	}
	path := filepath.Join(t.TempDir(), "damaged.model")
	for want, contents := range files {
		for i, content := range contents {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := Load(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
				t.Errorf("file %d: got %v, want %q", i, err, want)
			}
		}
	}
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	m := trainedOnHeat(t, small, field.Circle(16), 1)
	path := saved(t, m)
	before := must(os.ReadFile(path))
	if err := m.Save(t.Context(), filepath.Join(path, "inside")); err == nil || !strings.Contains(err.Error(), "folder that exists") {
		t.Errorf("got %v", err)
	}
	m.Diverged = true
	if m.Save(t.Context(), path) == nil || (Trained{}).Save(t.Context(), path) == nil {
		t.Error("a model that diverged, or was never trained, was saved")
	}
	if !bytes.Equal(before, must(os.ReadFile(path))) || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Error("the folder changed")
	}
}

func TestAnUnsupportedOperationIsNamed(t *testing.T) {
	viaFFT := func(u *graph.Node) *graph.Node { return graph.InverseRealFFT(graph.RealFFT(u)) }
	b, data := must(backend.Open("go")), prepared(burgers())
	penalty := objective.Penalty(func(_, prediction *graph.Node) *graph.Node { return viaFFT(prediction) })
	_, inFunc := Jobs(t.Context(), b, data, gated(viaFFT, 2), nil, Settings{})
	_, inPlain := Jobs(t.Context(), b, data, surrogate.Plain(func(s *model.Scope, u *graph.Node) *graph.Node {
		return viaFFT(dense(s, graph.Concatenate([]*graph.Node{u, u}, 2)))
	}), nil, Settings{})
	_, inPenalty := Jobs(t.Context(), b, data, small, penalty, Settings{Weight: 1})
	_, inPrior := data.Gauge(b, penalty)
	for i, err := range []error{inFunc, inPlain, inPenalty, inPrior} {
		if t.Log(err); err == nil || !strings.Contains(err.Error(), "FFT") || strings.Contains(err.Error(), ".go:") {
			t.Errorf("%d: got %v", i, err)
		}
	}
}

func ExampleLoad() {
	m, err := Load(context.Background(), "testdata/format-1.model")
	if err != nil {
		panic(err)
	}
	fmt.Println(m)
	// Output: An FNO of width 4, 3 modes and depth 1, with 149 weights, that takes steps of 0.1 on 16 points.
}
