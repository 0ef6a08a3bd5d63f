package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
)

func solved(t *testing.T, args ...string) (solveResult, datasets.File) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.npz")
	got := outcomeOf(t.Context(), append([]string{"solve", "--json", "--out", out}, args...)...)
	var result solveResult
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || got.code != 0 {
		t.Fatalf("got %+v: %v", got, err)
	}
	written, err := datasets.Open(out, datasets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result, written
}

// decayingSines writes exact solutions of u_t = nu*u_xx, for nu = 0.1 and 0.3, at uneven times.
func decayingSines(t *testing.T, edit func(*field.Trajectories)) (path string, data field.Trajectories) {
	t.Helper()
	data = field.NewTrajectories(field.Circle(9), []float64{0, 0.1, 0.2, 0.4}, 2)
	data.Coefs = map[string][]float64{"nu": {0.1, 0.3}}
	for i, nu := range data.Coefs["nu"] {
		for j, time := range data.Times {
			for k, x := range data.Grid.X() {
				data.At(i, j).Values[k] = math.Exp(-nu*time) * math.Sin(x)
			}
		}
	}
	if edit != nil {
		edit(&data)
	}
	path = filepath.Join(t.TempDir(), "in.npz")
	if err := datasets.WriteNPZ(path, data); err != nil {
		t.Fatal(err)
	}
	return path, data
}

func TestSolveLandsOnPublicSolutions(t *testing.T) {
	folder := filepath.Join(os.Getenv("PDEKIT_DATA"), "chebfun")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("set PDEKIT_DATA to a folder that holds chebfun/")
	}
	for name, c := range map[string]struct {
		equation string
		within   float64
	}{
		"KdV.mat":          {"u_t = -u*u_x - 0.0025*u_xxx", 1e-8},
		"burgers_sine.mat": {"u_t = -u*u_x + 0.1*u_xx", 1e-5},
	} {
		result, written := solved(t, filepath.Join(folder, name), "--equation", c.equation)
		reference, err := datasets.Open(filepath.Join(folder, name), datasets.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if distance, _, _ := farthest(written.Trajectories, reference.Trajectories); distance > c.within || distance == 0 || distance != *result.Distance {
			t.Errorf("%s: the output is %g away and the report says %g, want under %g", name, distance, *result.Distance, c.within)
		}
	}
}

func TestSolveTakesCoefficientsFromTheFlagOrElseTheFile(t *testing.T) {
	path, data := decayingSines(t, nil)
	result, written := solved(t, path, "--equation", "u_t = nu*u_xx")
	if *result.Distance > 1e-13 || field.Distance(written.At(1, 3), data.At(1, 3)) > 1e-13 {
		t.Errorf("with the file's nu the distance is %g", *result.Distance)
	}
	result, _ = solved(t, path, "--equation", "u_t = nu*u_xx", "--coef", "nu=0.1")
	if want := math.Expm1((0.3 - 0.1) * 0.4); math.Abs(*result.Distance-want) > 1e-13 {
		t.Errorf("with nu = 0.1 the distance is %g, want %g", *result.Distance, want)
	}
}

func TestSolveKeepsAGivenStep(t *testing.T) {
	path, _ := decayingSines(t, nil)
	if result, _ := solved(t, path, "--equation", "u_t = -u^3", "--step", "0.025"); math.Abs(result.Step-0.025) > 1e-12 {
		t.Errorf("the step was %g", result.Step)
	}
}

func TestSolveFromAFileOfStartsAlone(t *testing.T) {
	path, _ := decayingSines(t, func(data *field.Trajectories) { clear(data.At(0, 3).Values) })
	if result, written := solved(t, path, "--equation", "u_t = nu*u_xx"); result.Distance != nil || written.At(0, 3).Values[1] == 0 {
		t.Errorf("got %+v", result)
	}
}

func TestSolveWarnsOnce(t *testing.T) {
	path, _ := decayingSines(t, nil)
	got := outcomeOf(t.Context(), "solve", path, "--equation", "u_t = -0.1*u_xx", "--out", filepath.Join(t.TempDir(), "out.npz"))
	if got.code != 0 || strings.Count(got.stderr, "ill-posed") != 1 || !strings.Contains(got.stderr, `"nu" are not used`) ||
		!strings.Contains(got.stdout, "in trajectory 1 at t = 0.4") {
		t.Errorf("got %+v", got)
	}
}

func TestSolveRefusals(t *testing.T) {
	path, _ := decayingSines(t, nil)
	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	out, link := filepath.Join(folder, "out.npz"), filepath.Join(folder, "link.npz")
	if err := os.Symlink(path, link); err != nil {
		t.Fatal(err)
	}
	const blowsUp = "u_t = 1e3*u^3"
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"--out", path}, exitFailure, "would overwrite the input"},
		{[]string{"--out", link}, exitFailure, "would overwrite the input"},
		{[]string{"--equation", blowsUp, "--out", filepath.Join(folder, "absent", "out.npz")}, exitFailure, "cannot write"},
		{[]string{"--equation", blowsUp, "--step", "0.1"}, exitFailure, "t = "},
		{[]string{"--period", "1"}, exitFailure, "6.283185307"},
		{[]string{"--var", "v"}, exitFailure, `--var is "v"`},
		{[]string{"--axes", "x,time"}, exitFailure, "--axes trajectory,time,x"},
		{[]string{"--out", ""}, exitUsage, "ends in .npz"},
		{[]string{"--equation", ""}, exitUsage, "give the equation"},
		{[]string{"--equation", "u_t = u_xx +"}, exitUsage, "column"},
		{[]string{"--equation", "u_t = c*u_x"}, exitUsage, "--coef c=VALUE"},
		{[]string{"--coef", "nu"}, exitUsage, "--coef nu=0.02"},
		{[]string{"--coef", "mu=1"}, exitUsage, "mu"},
		{[]string{"--coef", "nu=NaN"}, exitUsage, "NaN"},
		{[]string{"--coef", "nu=1", "--coef", "nu=2"}, exitUsage, "twice"},
		{[]string{"--step", "0"}, exitUsage, "positive"},
		{[]string{"--trajectories", "-1"}, exitUsage, "100:164"},
		{[]string{"--trajectories", "2:"}, exitFailure, "none of the file's 2"},
		{[]string{"--dt", "inf"}, exitUsage, "positive"},
	} {
		got := outcomeOf(t.Context(), append([]string{"solve", path, "--equation", "u_t = nu*u_xx", "--out", out}, c.args...)...)
		if got.code != c.code || got.stdout != "" || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%q: got %+v, want exit %d and %q", c.args, got, c.code, c.says)
		}
	}
	if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the input changed: %v", err)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a refused command wrote its output")
	}
}

func TestSolveAPartOfAPlaneIntoCSV(t *testing.T) {
	data := field.NewTrajectories(field.Torus(8, 6), []float64{0, 0.1, 0.2, 0.4}, 3)
	data.Coefs = map[string][]float64{"nu": {0.1, 0.2, 0.3}}
	for i, nu := range data.Coefs["nu"] {
		for j, time := range data.Times {
			copy(data.At(i, j).Values, data.Grid.SampleXY(func(x, y float64) float64 { return math.Exp(-5*nu*time) * math.Sin(x+2*y+1) }).Values)
		}
	}
	in, out := filepath.Join(t.TempDir(), "in.csv"), filepath.Join(t.TempDir(), "out.csv")
	if err := datasets.Write(in, data); err != nil {
		t.Fatal(err)
	}
	got := outcomeOf(t.Context(), "solve", in, "--equation", "u_t = nu*(u_xx + u_yy)", "--trajectories", "1:", "--snapshots", "1::2", "--out", out)
	written, err := datasets.Open(out, datasets.Options{})
	if got.code != 0 || err != nil || written.Len() != 2 || len(written.Times) != 2 || field.Distance(written.At(1, 1), data.At(2, 3)) > 1e-13 {
		t.Errorf("got %+v, and %v, %v", got, written, err)
	}
}

// The library loads once in a process, so this test runs itself again in one that cannot find it.
func TestOnlyHDF5FilesNeedTheLibrary(t *testing.T) {
	const absent = "/absent/libhdf5.so"
	if os.Getenv("PDEKIT_HDF5") != absent {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), "PDEKIT_HDF5="+absent)
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	const samples, remedy = "../../../datasets/testdata/", "apt install libhdf5"
	solved(t, samples+"plain.mat", "--equation", "u_t = nu*u_xx")
	got := outcomeOf(t.Context(), "solve", samples+"v73.mat", "--equation", "u_t = u_xx", "--out", filepath.Join(t.TempDir(), "out.npz"))
	if got.code != exitFailure || !strings.Contains(got.stderr, remedy) {
		t.Errorf("got %+v", got)
	}
	if got := outcomeOf(t.Context(), "doctor"); got.code != 0 || !regexp.MustCompile("HDF5 +missing .*"+remedy).MatchString(got.stdout) {
		t.Errorf("got %+v", got)
	}
}
