package datasets

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// sample is a file that testdata/make.py writes, and what opening it must give.
type sample struct {
	name      string
	opts      Options
	shape     []int // trajectories, times, and points in y
	tolerance float64
	note      string
	nu        []float64
}

var samples = []sample{
	{"plain.mat", Options{}, []int{1, 5, 0}, 1e-14, "complex", []float64{0.1}},
	{"compressed.mat", Options{Period: 6.283185, Dt: 0.25}, []int{1, 5, 0}, 1e-14, "complex", []float64{0.1}},
	{"single.mat", Options{}, []int{3, 5, 0}, 1e-6, "last of the 13 points repeats", nil},
	{"stored.npz", Options{}, []int{1, 5, 0}, 1e-14, "", nil},
	{"fortran.npz", Options{Period: 2 * math.Pi}, []int{3, 5, 0}, 1e-14, "complex", nil},
	{"bare.npy", Options{Period: 2 * math.Pi, Dt: 0.25, Axes: "sample, T, channel, X"}, []int{3, 5, 0}, 1e-14, "", nil},
	{"plane.npz", Options{}, []int{3, 5, 8}, 1e-6, "in y, the last of the 9 points repeats", nil},
	{"square.npz", Options{Axes: "t,x,y"}, []int{1, 5, 12}, 1e-14, "", nil},
	{"fno_pair.mat", Options{Period: 2 * math.Pi, Dt: 0.25}, []int{3, 2, 0}, 1e-14, "first and second snapshot", nil},
	{"fno_generator.mat", Options{Period: 2 * math.Pi}, []int{3, 5, 0}, 1e-14, `"input" replaces`, nil},
	{"ape_train.npy", Options{}, []int{3, 5, 0}, 1e-6, "ape.json", nil},
	{"long.csv", Options{}, []int{3, 5, 0}, 1e-14, "", nil},
	{"wide.csv", Options{}, []int{1, 5, 0}, 1e-14, "", nil},
	{"matrix.csv", Options{Period: 2 * math.Pi, Dt: 0.25, Axes: "x,t"}, []int{1, 5, 0}, 1e-14, "", nil},
}

var hdf5Samples = []sample{
	{"v73.mat", Options{Axes: "x,time"}, []int{1, 5, 0}, 1e-14, "complex", []float64{0.1}},
	{"fno_plane.mat", Options{Period: 2 * math.Pi, PeriodY: 2}, []int{3, 5, 12}, 1e-6, "", nil},
	{"pdebench.h5", Options{}, []int{3, 5, 0}, 2e-6, "one entry more", nil},
	{"devices.h5", Options{}, []int{6, 5, 0}, 2e-6, "Nu/pi", nil},
	{"samples.h5", Options{}, []int{3, 5, 0}, 2e-6, "", []float64{0, 0.1, 0.2}},
	{"samples_plane.h5", Options{}, []int{3, 5, 12}, 2e-6, "", []float64{0, 0.1, 0.2}},
	{"well.h5", Options{}, []int{3, 5, 8}, 2e-6, `"t0_fields/mask" (8×12) is not used`, []float64{0, 0.1, 0.2}},
	{"xarray.nc", Options{}, []int{3, 5, 12}, 1e-14, "", []float64{0, 0.1, 0.2}},
	{"packed.nc", Options{}, []int{1, 5, 0}, 5.1e-5, `counts "hours"`, nil},
	{"numbered.h5", Options{}, []int{1, 5, 0}, 1e-14, "", nil},
	{"labelled.h5", Options{Axes: "t,x"}, []int{1, 5, 0}, 1e-14, "", nil},
	{"groups.h5", Options{Var: "fine/u"}, []int{3, 5, 0}, 1e-14, "complex", nil},
}

func needHDF5(t testing.TB) {
	t.Helper()
	if _, err := HDF5Library(); err != nil {
		t.Skip(err)
	}
}

// eachSample runs a test for every sample.
func eachSample(t *testing.T, test func(*testing.T, sample)) {
	for i, s := range slices.Concat(samples, hdf5Samples) {
		t.Run(s.name, func(t *testing.T) {
			if i >= len(samples) {
				needHDF5(t)
			}
			test(t, s)
		})
	}
}

// check compares the file in a folder with the formula that it was made from.
func (s sample) check(t *testing.T, folder string) {
	got, err := Open(filepath.Join(folder, s.name), s.opts)
	if err != nil || !slices.Equal([]int{got.Len(), len(got.Times), got.Grid.Y.N}, s.shape) || got.Grid.N != 12 || !agree(got.Grid.Period, 2*math.Pi) {
		t.Fatalf("got %v, %v", got, err)
	}
	if notes := strings.Join(got.Notes, "\n"); !strings.Contains(notes, s.note) || s.note == "" && notes != "" {
		t.Errorf("the notes are %q, want %q", notes, s.note)
	}
	if diff := cmp.Diff(s.nu, got.Parameters["nu"], cmpopts.EquateApprox(1e-7, 0)); diff != "" {
		t.Errorf("nu: %s", diff)
	}
	for n := range got.Len() {
		for j, time := range got.Times {
			if s.name == "packed.nc" {
				time /= 4 // Its snapshots are an hour apart.
			}
			want := got.Grid.SampleXY(func(x, y float64) float64 {
				if got.Grid.Planar() {
					return wave(x, time) + float64(n) + math.Sin(math.Pi*y+1)
				}
				return wave(x, time) + float64(n)
			})
			if diff := cmp.Diff(want.Values, got.At(n, j).Values, cmpopts.EquateApprox(0, s.tolerance)); diff != "" || time != float64(j)/4 {
				t.Fatalf("trajectory %d at t = %g: %s", n, time, diff)
			}
		}
	}
}

func TestFilesFromPythonsLibraries(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) { s.check(t, "testdata") })
}

func TestAChoiceIsThatPartOfTheWhole(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		all, err := Open("testdata/"+s.name, s.opts)
		if err != nil {
			t.Fatal(err)
		}
		for from := range 2 {
			for _, step := range []int{1, 2} {
				opts := s.opts
				opts.Trajectories, opts.Snapshots = Slice{From: min(from, all.Len()-1), Step: step}, Slice{From: from, To: 4, Step: 3 - step}
				var want field.Trajectories
				var nu []float64
				for n := opts.Trajectories.From; n < all.Len(); n += step {
					if want.Times = nil; s.nu != nil {
						nu = append(nu, all.Parameters["nu"][n])
					}
					for j := from; j < min(4, len(all.Times)); j += 3 - step {
						want.Values, want.Times = append(want.Values, all.At(n, j).Values...), append(want.Times, all.Times[j])
					}
				}
				got, err := Open("testdata/"+s.name, opts)
				if err != nil || got.Grid != all.Grid || !slices.Equal(got.Values, want.Values) || !slices.Equal(got.Times, want.Times) || !slices.Equal(got.Parameters["nu"], nu) {
					t.Errorf("%+v: got %v, %v", opts, got, err)
				}
			}
		}
	})
}

func TestRunsCoverABox(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 4), 0, 4).Draw(t, "shape")
		b, want := whole(shape), []int{0}
		for axis, n := range shape {
			from := rapid.IntRange(0, n-1).Draw(t, "from")
			b[axis], _ = Slice{from, rapid.IntRange(from+1, n).Draw(t, "to"), rapid.IntRange(1, 2).Draw(t, "step")}.within(n, "")
			var longer []int
			for _, offset := range want {
				for i := range b[axis].count {
					longer = append(longer, offset*n+b[axis].at(i))
				}
			}
			want = longer
		}
		var got []int
		for offset, length := range b.runs(shape) {
			for i := range length {
				got = append(got, offset+i)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSlicesAsTyped(t *testing.T) {
	for text, want := range map[string]Slice{"64": {0, 64, 1}, "100:164": {100, 164, 1}, "::2": {0, 0, 2}, "5:": {5, 0, 1}, "all": All,
		"": {}, "0": {}, "-1": {}, "1:2:0": {}, "1:2:3:4": {}, "a:b": {}} {
		var got, again Slice
		if err := got.Set(text); got != want || (err == nil) != (want != Slice{}) || err == nil && (again.Set(got.String()) != nil || again != got) {
			t.Errorf("%q: got %#v, %v, and then %#v", text, got, err, again)
		}
	}
}

func TestRefusedFiles(t *testing.T) {
	for _, c := range []struct {
		name string
		opts Options
		want []string
	}{
		{"square.npz", Options{}, []string{"--axes time,x,y or --axes time,y,x"}},
		{"bare.npy", Options{}, []string{"--period", "--dt", "--axes trajectory,time,x", "in two dimensions"}},
		{"bare.npy", Options{Period: 1, Dt: 1, Axes: "t,y,x"}, []string{"--period-y"}},
		{"ape_train.npy", Options{Period: 1}, []string{"--period is 1,", "domain_extent in ape.json", "6.283185307"}},
		{"matrix.csv", Options{Period: 1, Dt: 1}, []string{"--axes time,x or --axes x,time"}},
		{"pdebench.h5", Options{Period: 1}, []string{"--period is 1,", "6.28318"}},
		{"pdebench.h5", Options{Dt: 0.2}, []string{"--dt is 0.2", "0.25 apart"}},
		{"well_wall.h5", Options{}, []string{"not periodic", `"y" has the type "WALL"`}},
		{"well.h5", Options{Var: "velocity"}, []string{"2 components", "scalar"}},
		{"well.h5", Options{Var: "mask"}, []string{"more than one time"}},
		{"labelled.h5", Options{}, []string{`["time" "n"]`, "--axes"}},
		{"holed.nc", Options{}, []string{"missing or NaN at snapshot 3 of trajectory 0", "point 7"}},
		{"holed.nc", Options{Snapshots: Slice{From: 2}}, []string{"snapshot 3 of"}},
		{"groups.h5", Options{}, []string{`"fine/u" (3×5×12), "long/u" (3×5×12): choose one with --var`}},
		{"groups.h5", Options{Var: "long/u", Period: 2 * math.Pi}, []string{"12.56637"}},
		{"groups.h5", Options{Var: "elsewhere"}, []string{"the numeric variables are"}},
		{"refused.h5", Options{Var: "claimed"}, []string{"never written", "--trajectories"}},
		{"refused.h5", Options{Var: "claimed", Trajectories: All}, []string{"limit of 134217728"}},
		{"refused.h5", Options{Var: "filtered"}, []string{"filter 300", "HDF5_PLUGIN_PATH"}},
		{"refused.h5", Options{Var: "system"}, []string{"2 channels"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if extension := filepath.Ext(c.name); extension == ".h5" || extension == ".nc" {
				needHDF5(t)
			}
			_, err := Open("testdata/"+c.name, c.opts)
			wantError(t, err, c.want...)
		})
	}
}

func TestWhatWasWrittenOfAHugeDatasetOpens(t *testing.T) {
	needHDF5(t)
	sample{"refused.h5", Options{Var: "claimed", Trajectories: Slice{To: 3}}, []int{3, 5, 0}, 1e-6, "", nil}.check(t, "testdata")
}

func TestTruncatedHDF5(t *testing.T) {
	needHDF5(t)
	for _, s := range hdf5Samples {
		content := fixture(t, s.name)
		for _, size := range []int{8, 40, 530, len(content) / 2, len(content) - 1} {
			_, err := opened(t, content[:size], s.opts)
			wantError(t, err, "truncated at byte")
		}
	}
}

// h5py holds this lock on a file that a notebook has opened for writing and not closed.
func TestHDF5ThatIsBeingWritten(t *testing.T) {
	needHDF5(t)
	writer := flock.New(filepath.Join(t.TempDir(), "busy.h5"))
	if err := errors.Join(os.WriteFile(writer.Path(), fixture(t, "pdebench.h5"), 0o600), writer.Lock()); err != nil {
		t.Fatal(err)
	}
	_, err := Open(writer.Path(), Options{})
	wantError(t, errors.Join(err, writer.Unlock()), "another program has it open")
}

func TestHDF5FromManyGoroutines(t *testing.T) {
	needHDF5(t)
	var group sync.WaitGroup
	for _, s := range hdf5Samples {
		group.Go(func() { t.Run(s.name, func(t *testing.T) { s.check(t, "testdata") }) })
	}
	group.Wait()
}

// The file has PDEBench's 10000×201×1024 values, and is a hole after its header.
func TestALargeFileCostsOnlyWhatIsRead(t *testing.T) {
	header := npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (10000, 201, 1024), }\n")
	path, size := filepath.Join(t.TempDir(), "large.npy"), int64(len(header))+4*10000*201*1024
	if err := os.WriteFile(path, header, 0o600); err != nil || os.Truncate(path, size) != nil {
		t.Fatal("cannot make the file")
	}
	opts := Options{Period: 1, Dt: 1, Axes: "n,t,x", Snapshots: Slice{To: 10}}
	var got File
	var err error
	used := allocated(func() { got, err = Open(path, opts) })
	if err != nil || got.Len() != 64 || !strings.Contains(got.String(), "first 64 of its 10000") || used > uint64(10*len(got.Values)) {
		t.Errorf("%d bytes were allocated for %v, %v", used, got, err)
	}
	if err := os.Truncate(path, size-1); err != nil {
		t.Fatal(err)
	}
	_, err = Open(path, opts)
	wantError(t, err, "truncated at byte")
}

func TestAnEquationTakesOnlyTheNamesItLeavesOpen(t *testing.T) {
	file := File{Trajectories: numbered(2, 2, 0), Parameters: map[string][]float64{"Nu": {0.5, 0.5}, "c": {9, 9}, "other": {1, 1}}}
	file.Coefs = map[string][]float64{"c": {1, 2}, "unused": {3, 4}}
	got, err := file.For(equation.MustParse("u_t = Nu/pi*u_xx - c*u_x"))
	if diff := cmp.Diff(map[string][]float64{"Nu": {0.5, 0.5}, "c": {1, 2}}, got.Coefs); err != nil || diff != "" ||
		!strings.Contains(got.String(), "Nu = 0.5 is taken from the file") || !strings.Contains(got.String(), `"unused" are not used`) {
		t.Errorf("got %v, %v, %s", got, err, diff)
	}
	_, err = file.For(equation.MustParse("u_t = nu*u_xx"))
	wantError(t, err, "--coef nu=VALUE", `"Nu" = 0.5`, `"c" = 1 to 2`)
}

func TestAVectorAsLongAsXIsNoCoefficient(t *testing.T) {
	xs, ts := field.Circle(4).X(), []float64{0, 1}
	got, err := readBytes(little.file(little.vector("x", xs), little.vector("t", ts), little.vector("nu", xs),
		little.array("u", []int32{4, 2, 4}, little.doubles(spaced(0, 1, 32)...))), Options{Axes: "x,t,n"})
	if err != nil || got.Parameters["nu"] != nil {
		t.Errorf("got %v, %v", got.Parameters, err)
	}
}
