package datasets

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
)

func wave(x, t float64) float64 { return math.Sin(x-t) + math.Cos(2*x)/2 }

// spaced returns n points from first to last, both included.
func spaced(first, last float64, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = first + (last-first)*float64(i)/float64(n-1)
	}
	return x
}

func matOf(xs, ts []float64, u func(x, t float64) float64) []byte {
	return little.file(little.vector("x", xs), little.vector("t", ts), little.matrix("u", xs, ts, u))
}

// The starts are those that the files' authors give.
func TestPublicFiles(t *testing.T) {
	folder := filepath.Join(os.Getenv("PDEKIT_DATA"), "chebfun")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("set PDEKIT_DATA to a folder that holds chebfun/")
	}
	for name, want := range map[string]struct {
		grid  field.Grid
		times int
		step  float64
		start func(x float64) float64
	}{
		"KdV":           {field.Grid{N: 512, Period: 2, Origin: -1}, 201, 0.005, func(x float64) float64 { return math.Cos(math.Pi * x) }},
		"AC":            {field.Grid{N: 512, Period: 2, Origin: -1}, 201, 0.005, func(x float64) float64 { return x * x * math.Cos(math.Pi*x) }},
		"KS":            {field.Grid{N: 512, Period: 2, Origin: -1}, 201, 0.005, nil},
		"burgers_sine":  {field.Grid{N: 256, Period: 16, Origin: -8}, 201, 0.05, func(x float64) float64 { return -math.Sin(math.Pi * x / 8) }},
		"burgers":       {field.Grid{N: 256, Period: 16, Origin: -8}, 101, 0.1, func(x float64) float64 { return math.Exp(-(x + 2) * (x + 2)) }},
		"burgers_shock": {field.Grid{N: 255, Period: 2, Origin: -1}, 100, 0.01, func(x float64) float64 { return -math.Sin(math.Pi * x) }},
	} {
		got, err := Open(filepath.Join(folder, name+".mat"), Options{Period: want.grid.Period, Dt: want.step})
		if err != nil || got.Grid != want.grid || len(got.Times) != want.times || got.Len() != 1 {
			t.Errorf("%s: got %v, %v", name, got, err)
			continue
		}
		if alone, err := Open(filepath.Join(folder, name+".mat"), Options{}); err != nil || alone.Grid != want.grid {
			t.Errorf("%s with no options: got %v, %v", name, alone, err)
		}
		for i, x := range got.Grid.X() {
			if want.start != nil && math.Abs(got.Values[i]-want.start(x)) > 1e-7 {
				t.Fatalf("%s starts at u(%g) = %g, want %g", name, x, got.Values[i], want.start(x))
			}
		}
	}
}

func TestAnyAxisOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(4, 6), 3, 3).Draw(t, "trajectories, times, points")
		order := rapid.Permutation([]int{0, 1, 2}).Draw(t, "order")
		var shape []int32
		var names []string
		for _, role := range order {
			shape, names = append(shape, int32(lengths[role])), append(names, []string{"trajectory", "time", "x"}[role])
		}
		// Each value is its own index in [trajectory, time, x].
		values := make([]float64, lengths[0]*lengths[1]*lengths[2])
		for i := range values {
			var index [3]int
			rest := i
			for _, role := range order {
				index[role], rest = rest%lengths[role], rest/lengths[role]
			}
			values[i] = float64((index[0]*lengths[1]+index[1])*lengths[2] + index[2])
		}
		content := little.file(little.array("u", shape, little.doubles(values...)),
			little.vector("T", spaced(0, 1, lengths[1])), little.vector("X", spaced(0, 1, lengths[2])))

		got, err := readBytes(content, Options{Periodic: true})
		if lengths[0] == lengths[1] || lengths[0] == lengths[2] || lengths[1] == lengths[2] {
			axes := strings.Join(names, ",")
			if err == nil || !strings.Contains(err.Error(), "--axes "+axes) {
				t.Fatalf("tied lengths gave %v", err)
			}
			got, err = readBytes(content, Options{Axes: axes, Periodic: true})
		}
		if err != nil || len(got.Times) != lengths[1] || got.Grid.N != lengths[2] || !slices.Equal(got.Values, slices.Sorted(slices.Values(values))) {
			t.Fatalf("got %+v, %v", got.Trajectories, err)
		}
	})
}

func TestEndsOfThePeriod(t *testing.T) {
	even := func(x, t float64) float64 { return math.Cos(x) * (1 + t) }
	pulse := func(x, _ float64) float64 { return math.Exp(-9 * (x - math.Pi) * (x - math.Pi)) }
	closed, centres := spaced(0, 2*math.Pi, 17), spaced(math.Pi/16, 2*math.Pi-math.Pi/16, 16)
	for name, c := range map[string]struct {
		x      []float64
		u      func(x, t float64) float64
		period float64
		points int
		note   string
	}{
		"both ends":                        {closed, wave, 0, 16, "repeats the first, so it is dropped"},
		"both ends of an even field":       {closed, even, 0, 16, "dropped"},
		"both ends of a fine grid":         {spaced(0, 2*math.Pi, 8193), even, 0, 8192, "dropped"},
		"an even field on cell centres":    {centres, even, 0, 16, ""},
		"a pulse":                          {field.Circle(64).X(), pulse, 0, 64, "cannot show"},
		"a pulse, with its period":         {field.Circle(64).X(), pulse, 2 * math.Pi, 64, ""},
		"both ends of a pulse, and period": {spaced(0, 2*math.Pi, 65), pulse, 2 * math.Pi, 64, "dropped"},
	} {
		got, err := readBytes(matOf(c.x, []float64{0, 1}, c.u), Options{Period: c.period})
		notes := strings.Join(got.Notes, "\n")
		if err != nil || got.Grid.N != c.points || math.Abs(got.Grid.Period-2*math.Pi) > 1e-14 || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}

	got, err := readBytes(matOf(closed, []float64{0, 1}, func(x, _ float64) float64 { return math.Sin(x) }), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, slope := range got.At(0, 1).Derivative(1).Values {
		if math.Abs(slope-math.Cos(closed[i])) > 1e-13 {
			t.Fatalf("u_x(%g) is %g", closed[i], slope)
		}
	}
}

func TestUnitsScaleExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, single := rapid.IntRange(8, 100).Draw(t, "points"), rapid.Bool().Draw(t, "float32")
		origin, period, dt := rapid.Float64Range(-9, 9).Draw(t, "origin"), rapid.Float64Range(1, 9).Draw(t, "period"), rapid.Float64Range(0.01, 1).Draw(t, "dt")
		points := n + rapid.IntRange(0, 1).Draw(t, "repeats")
		open := func(xUnit, tUnit float64) (field.Grid, float64) {
			scaled := func(values []float64, unit float64) []float64 {
				for i, v := range values {
					if single {
						v = float64(float32(v))
					}
					values[i] = v * unit
				}
				return values
			}
			file, err := readBytes(little.file(
				little.vector("x", scaled(spaced(origin, origin+period, n+1)[:points], xUnit)),
				little.vector("t", scaled(evenTimes(7, dt), tUnit)),
				little.matrix("u", spaced(0, 2*math.Pi, n+1)[:points], evenTimes(7, 0.1), wave)), Options{})
			if err != nil {
				t.Fatal(err)
			}
			step, err := file.Step()
			if err != nil {
				t.Fatal(err)
			}
			return file.Grid, step
		}
		unit := rapid.Map(rapid.IntRange(-60, 60), func(power int) float64 { return math.Ldexp(1, power) })
		xUnit, tUnit := unit.Draw(t, "x unit"), unit.Draw(t, "t unit")
		grid, step := open(1, 1)
		if grid.N != n || math.Abs(grid.Period/period-1) > 1e-5 {
			t.Fatalf("the grid is %+v", grid)
		}
		if got, gotStep := open(xUnit, tUnit); got != (field.Grid{N: n, Period: grid.Period * xUnit, Origin: grid.Origin * xUnit}) || gotStep != step*tUnit {
			t.Fatalf("%+v and step %g became %+v and %g", grid, step, got, gotStep)
		}
	})
}

func TestChoosingTheField(t *testing.T) {
	xs, ts := field.Circle(8).X(), spaced(0, 1, 3)
	content := little.file(little.vector("x", xs), little.vector("t", ts),
		little.matrix("u", xs, ts, wave), little.matrix("T", xs, ts, math.Hypot), little.matrix("other", ts, ts, wave))
	_, err := readBytes(content, Options{})
	wantError(t, err, `any of "u" (8×3), "T" (8×3): choose one with --var`)
	for name, u := range map[string]func(x, t float64) float64{"U": wave, "T": math.Hypot} {
		if got, err := readBytes(content, Options{Var: name, Periodic: true}); err != nil || got.At(0, 2).Values[1] != u(xs[1], 1) {
			t.Errorf("--var %s: got %v, %v", name, got.Values, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	xs, ts := field.Grid{N: 8, Period: 2 * math.Pi, Origin: -math.Pi}.X(), []float64{0, 0.1, 0.2}
	good, u := matOf(xs, ts, wave), little.matrix("u", xs, ts, wave)
	holed := func(x, t float64) float64 {
		if x == xs[5] && t > 0.15 {
			return math.NaN()
		}
		return wave(x, t)
	}
	ones := little.doubles(slices.Repeat([]float64{1}, 24)...)
	for name, c := range map[string]struct {
		content []byte
		opts    Options
		want    []string
	}{
		"another period":      {good, Options{Period: 1}, []string{"--period is 1,", "6.283185307"}},
		"a period too short":  {good, Options{Period: xs[7] - xs[0]}, []string{"--period is 5.49", "6.283185307"}},
		"another step":        {good, Options{Dt: 0.5}, []string{"--dt is 0.5", "0.1 apart"}},
		"a negative step":     {good, Options{Dt: -1}, []string{"--dt is -1"}},
		"a NaN period":        {good, Options{Period: math.NaN()}, []string{"--period is NaN"}},
		"no such variable":    {good, Options{Var: "v"}, []string{`--var is "v"`, `"u" (8×3)`}},
		"a vector for u":      {good, Options{Var: "x"}, []string{"an axis of time"}},
		"wrong axes":          {good, Options{Axes: "time,x"}, []string{"give --axes x,time"}},
		"uneven t and --dt":   {matOf(xs, []float64{0, 0.1, 0.2, 0.4}, wave), Options{Dt: 0.1}, []string{"0.2 to 0.4"}},
		"t backwards":         {matOf(xs, []float64{0, 0.2, 0.1}, wave), Options{}, []string{"time 2 is 0.1"}},
		"uneven x":            {matOf([]float64{0, 1, 2, 3.5, 4.5, 5.5}, ts, wave), Options{}, []string{"points 2 and 3", "1.5 apart"}},
		"a gap far from zero": {matOf([]float64{1e7, 1e7 + 1, 1e7 + 3, 1e7 + 4}, ts, wave), Options{}, []string{"points 1 and 2"}},
		"x out of order":      {matOf([]float64{3, 2, 0, 1}, ts, wave), Options{}, []string{"in order"}},
		"two points":          {matOf(xs[:2], ts, wave), Options{}, []string{"at least 4"}},
		"NaN":                 {matOf(xs, ts, holed), Options{}, []string{"NaN at snapshot 2 of trajectory 0", "point 5"}},
		"square":              {matOf(xs, xs, wave), Options{}, []string{"--axes time,x or --axes x,time"}},
		"no coordinates":      {little.file(u), Options{}, []string{"--period", "--dt", "--axes"}},
		"t too long":          {little.file(u, little.vector("t", spaced(0, 1, 5))), Options{}, []string{`"t" (1×5)`, `"u" (8×3)`}},
		"t as long as x":      {little.file(u, little.vector("x", xs), little.vector("t", xs)), Options{}, []string{"separate axes"}},
		"complex":             {little.file(little.array("u", []int32{8, 3}, ones, ones), little.vector("x", xs)), Options{Dt: 1}, []string{"is complex"}},
		"five axes":           {little.file(little.array("u", []int32{2, 2, 2, 3, 2}, ones)), Options{}, []string{"one or two dimensions"}},
		"no arrays":           {little.file(), Options{}, []string{"no numeric array"}},
		"empty":               {nil, Options{}, []string{"empty"}},
		"netCDF":              {[]byte("CDF\x01\x00"), Options{}, []string{"netCDF-3"}},
		"PNG":                 {[]byte("\x89PNG\r\n\x1a\n"), Options{}, []string{"not a .npy, .npz, MAT"}},
		"no such trajectory":  {good, Options{Trajectories: Slice{From: 1}}, []string{"--trajectories 1: chooses none of the file's 1"}},
		"a period of no y":    {good, Options{PeriodY: 1}, []string{"--period-y", "x,time"}},
		"three dimensions":    {little.file(little.array("u", []int32{8, 3, 5, 6}), little.vector("x", xs), little.vector("t", ts), little.vector("y", xs[:5]), little.vector("z", xs[:6])), Options{}, []string{`along "z"`, "one and two dimensions"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readBytes(c.content, c.opts)
			wantError(t, err, c.want...)
		})
	}
	_, err := Open("testdata", Options{})
	wantError(t, err, "not a plain file")
	_, err = Open("absent.mat", Options{})
	wantError(t, err, "cannot read absent.mat: no such file")
}
