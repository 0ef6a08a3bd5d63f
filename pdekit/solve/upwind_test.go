package solve_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func drift(cx, cy, nu float64) equation.Equation {
	return equation.MustParse("u_t = -cx*u_x - cy*u_y + nu*lap(u)").With("cx", cx).With("cy", cy).With("nu", nu)
}

// At its largest stable step, pure advection moves the field one cell a step. The obstacle swallows what reaches it.
func ExampleUpwind() {
	start := field.Field{Grid: field.Grid{N: 6, Period: 6}, Values: []float64{1, 2, 3, 4, 5, 6}, Mask: []float64{0, 0, 1, 0, 0, 0}}
	eq := equation.MustParse("u_t = -u_x")
	solution, _ := solve.Upwind(context.Background(), eq, []field.Field{start}, []float64{0, 2}, solve.UpwindOptions{Step: 1})
	fmt.Println(solution.At(0, 1).Values)
	_, err := solve.Upwind(context.Background(), eq, []field.Field{start}, []float64{0, 2}, solve.UpwindOptions{Step: 2})
	fmt.Println(err)
	// Output:
	// [5 6 0 0 0 4]
	// a step of 2 is unstable on this grid: the largest stable one is 1, so give that or less, or none
}

// lastState solves from one start to a time.
func lastState(t *testing.T, eq equation.Equation, start field.Field, until, step float64) field.Field {
	t.Helper()
	solution, err := solve.Upwind(t.Context(), eq, []field.Field{start}, []float64{0, until}, solve.UpwindOptions{Step: step})
	if err != nil {
		t.Fatal(err)
	}
	return solution.At(0, 1)
}

func TestUpwindConvergesAtItsOrder(t *testing.T) {
	for _, c := range []struct{ cx, cy, nu, order float64 }{
		{0.5, 0.3, 0.02, 1}, {-0.5, 0.3, 0.02, 1}, {0.5, -0.3, 0.02, 1}, {-0.5, -0.3, 0.02, 1}, {0.5, -0.3, 0, 1}, {0, 0, 0.2, 2},
	} {
		exact := func(grid field.Grid, time float64) field.Field {
			return grid.SampleXY(func(x, y float64) float64 {
				x, y = x-c.cx*time, y-c.cy*time
				return math.Exp(-1.25*c.nu*time)*math.Cos(x+y/2) + math.Exp(-2*c.nu*time)*math.Sin(x-y)
			})
		}
		var errs []float64
		for _, n := range []int{45, 90} {
			grid, step := oblong(n, 2*n+6*n/45), 0.02*math.Pow(45/float64(n), c.order)/c.order
			errs = append(errs, field.Distance(lastState(t, drift(c.cx, c.cy, c.nu), exact(grid, 0), 1, step), exact(grid, 1)))
		}
		if order := math.Log2(errs[0] / errs[1]); math.Abs(order-c.order) > 0.05 || errs[1] > 0.03 {
			t.Errorf("%+v: errors of %.3g, of order %.3g", c, errs, order)
		}
	}
}

// Between walls at x = 0 and x = π, sin x decays as it does with none, whatever lies beyond them.
func TestObstaclesAreDirichletWalls(t *testing.T) {
	grid := field.Torus(64, 8)
	start := grid.Sample(math.Sin)
	want := grid.Sample(func(x float64) float64 { return math.Exp(-0.5) * max(math.Sin(x), 0) })
	start.Mask = make([]float64, grid.Points())
	for at := range start.Mask {
		if i := at / 8; i == 0 || i >= 32 {
			start.Mask[at], start.Values[at] = 1, 7
		}
	}
	if got := lastState(t, drift(0, 0, 0.5), start, 1, 0); field.Distance(got, want) > 1e-3 || !slices.Equal(got.Mask, start.Mask) || start.Values[0] != 7 {
		t.Errorf("the distance is %g, or the mask was lost or the start changed", field.Distance(got, want))
	}
}

// The chequerboard's factor in a step is 1 − 2·step/largest, so any step past the limit would make it grow.
func TestTheLargestStableStepIsSharp(t *testing.T) {
	board := field.Field{Grid: oblong(8, 6), Values: make([]float64, 48)}
	for at := range board.Values {
		board.Values[at] = float64(1 - 2*((at/6+at%6)%2))
	}
	for _, eq := range []equation.Equation{drift(0.5, -0.3, 0.1), drift(-2, 1, 0), drift(0, 0, 3), equation.MustParse("u_t = u_xx + 5*u_yy")} {
		_, err := solve.Upwind(t.Context(), eq, []field.Field{board}, []float64{0, 100}, solve.UpwindOptions{Step: 100})
		unstable, ok := errors.AsType[*solve.UnstableError](err)
		if !ok {
			t.Fatalf("%v: got %v", eq, err)
		}
		for _, share := range []float64{0.9, 1} {
			step := share * unstable.Largest
			if d := field.Distance(lastState(t, eq, board, step, step), board.Scale(1-2*share)); d > 1e-12 {
				t.Errorf("%v: at %g of the limit, the factor is off by %g", eq, share, d)
			}
		}
		if _, err := solve.Upwind(t.Context(), eq, []field.Field{board}, []float64{0, 100}, solve.UpwindOptions{Step: 1.000001 * unstable.Largest}); err == nil {
			t.Errorf("%v: a step just past the limit was taken", eq)
		}
		named, _ := strconv.ParseFloat(regexp.MustCompile(`one is ([^,]+),`).FindStringSubmatch(err.Error())[1], 64)
		if lastState(t, eq, board, named, named); named < 0.999*unstable.Largest {
			t.Errorf("%v: %v, but the limit is %g", eq, err, unstable.Largest)
		}
	}
}

func TestUpwindMakesNoNewExtremes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		grid := oblong(rapid.IntRange(1, 9).Draw(r, "nx"), rapid.IntRange(1, 9).Draw(r, "ny"))
		cx, cy, nu := rapid.Float64Range(-2, 2).Draw(r, "cx"), rapid.Float64Range(-2, 2).Draw(r, "cy"), rapid.Float64Range(0.001, 1).Draw(r, "nu")
		hx, hy := grid.Period/float64(grid.N), grid.Y.Period/float64(grid.Y.N)
		step := rapid.Float64Range(0.1, 1).Draw(r, "share") / (math.Abs(cx)/hx + math.Abs(cy)/hy + 2*nu/(hx*hx) + 2*nu/(hy*hy))
		obstacles := solve.Rectangles{Count: rapid.IntRange(0, 3).Draw(r, "obstacles"), Shortest: 0.1, Longest: 0.5}
		start := field.Field{
			Grid: grid, Values: rapid.SliceOfN(rapid.Float64Range(-1, 3), grid.Points(), grid.Points()).Draw(r, "values"),
			Mask: obstacles.Draw(grid, rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "layout"), 0))),
		}
		got, err := solve.Upwind(t.Context(), drift(cx, cy, nu), []field.Field{start}, []float64{0, step, 2 * step, 40 * step}, solve.UpwindOptions{Step: step})
		if err != nil {
			r.Fatal(err)
		}
		before, after, _ := got.Pairs()
		for i, u := range after {
			if slices.Max(u.Values) > slices.Max(before[i].Values)+1e-12 || slices.Min(u.Values) < slices.Min(before[i].Values)-1e-12 {
				r.Fatalf("snapshot %d has a new extreme", i+1)
			}
			if u.Mul(field.Field{Values: start.Mask}).Peak() != 0 {
				r.Fatalf("snapshot %d is not zero inside the obstacles", i+1)
			}
			if obstacles.Count == 0 && math.Abs(u.Mean()-start.Mean()) > 1e-12 {
				r.Fatalf("with no obstacles, the mean went from %g to %g", start.Mean(), u.Mean())
			}
		}
	})
}

func TestUpwindReadsTheEquationHoweverItIsWritten(t *testing.T) {
	start := solve.RandomFields(oblong(12, 10), 1, 3, 1, 0)[0]
	want := lastState(t, drift(0.5, -0.25, 0.125), start, 1, 0.1)
	if got := lastState(t, equation.MustParse("u_t = (u_x/8 - u/2)_x + (2*u + u_y)_y/8"), start, 1, 0.1); field.Distance(got, want) > 1e-14 {
		t.Errorf("the flux form is %g away", field.Distance(got, want))
	}
	both, err := solve.Upwind(t.Context(), equation.MustParse("u_t = -c*u_x + u_y/4 + lap(u)/8"), []field.Field{start, start}, []float64{0, 1},
		solve.UpwindOptions{Step: 0.1, Coefs: map[string][]float64{"c": {-1, 0.5}}})
	if err != nil || !slices.Equal(both.At(1, 1).Values, want.Values) || slices.Equal(both.At(0, 1).Values, want.Values) {
		t.Errorf("each trajectory did not get its own velocity: %v", err)
	}
}

func TestUpwindRefusals(t *testing.T) {
	start := solve.RandomFields(oblong(8, 8), 1, 2, 1, 0)[0]
	refuses := func(ctx context.Context, text string, start field.Field, until float64, want string) {
		t.Helper()
		if _, err := solve.Upwind(ctx, equation.MustParse("u_t = "+text), []field.Field{start}, []float64{0, until}, solve.UpwindOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{"-u*u_x", "u_xxx", "u_xy", "lap(u) - u", "lap(u) + 1", "sin(y)*u_x", "-lap(lap(u))"} {
		refuses(t.Context(), text, start, 1, "cannot solve")
	}
	refuses(t.Context(), "u_xx - u_yy", start, 1, "negative viscosity")
	refuses(t.Context(), "nu*lap(u)", start, 1, "no value for nu")
	refuses(t.Context(), "lap(u)", start, 1e12, "the limit is")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	refuses(cancelled, "lap(u)", start, 1, "canceled")
	for _, start.Mask = range [][]float64{{1}, slices.Repeat([]float64{0.5}, 64)} {
		refuses(t.Context(), "lap(u)", start, 1, "the mask of start 0")
	}
}

func TestTheSpectralSolverRefusesObstaclesAndKeepsEmptyMasks(t *testing.T) {
	starts := solve.RandomFields(oblong(8, 8), 2, 2, 1, 0)
	starts[1].Mask, starts[1].Task = make([]float64, 64), 3
	got, err := solve.Run(t.Context(), drift(1, 1, 1), starts, []float64{0, 1}, solve.Options{})
	if err != nil || len(got.Masks) != 128 || !slices.Equal(got.Tasks, []int{0, 3}) {
		t.Errorf("got %d values of masks and the tasks %v: %v", len(got.Masks), got.Tasks, err)
	}
	starts[1].Mask[5] = 1
	if _, err := solve.Run(t.Context(), drift(1, 1, 1), starts, []float64{0, 1}, solve.Options{}); err == nil || !strings.Contains(err.Error(), "use solve.Upwind") {
		t.Errorf("got %v", err)
	}
}

func TestRectanglesScaleWithTheGrid(t *testing.T) {
	one, random := solve.Rectangles{Count: 1, Shortest: 6.0 / 64, Longest: 16.0 / 64}, rand.New(rand.NewPCG(1, 2))
	for n, sides := range map[int][2]float64{64: {6, 16}, 32: {3, 8}, 4: {1, 1}} {
		var areas []float64
		visits := make([]float64, n*n)
		for range 2000 {
			mask := one.Draw(field.Torus(n, n), random)
			areas = append(areas, floats.Sum(mask))
			floats.Add(visits, mask)
		}
		if slices.Min(areas) != sides[0]*sides[0] || slices.Max(areas) != sides[1]*sides[1] || slices.Max(visits) > 3*slices.Min(visits) {
			t.Errorf("%d points: areas of %g to %g, and %g to %g visits to a point", n, slices.Min(areas), slices.Max(areas), slices.Min(visits), slices.Max(visits))
		}
	}
}

// BenchmarkUpwind times 228 steps around three obstacles, set-up included.
func BenchmarkUpwind(b *testing.B) {
	for _, size := range []struct{ n, batch int }{{32, 128}, {64, 128}, {64, 1280}, {202, 128}, {1024, 2}} {
		b.Run(fmt.Sprintf("grid=%d/batch=%d", size.n, size.batch), func(b *testing.B) {
			grid, random := field.Torus(size.n, size.n), rand.New(rand.NewPCG(1, 2))
			starts := solve.RandomFields(grid, size.batch, 4, 1, 0)
			for i := range starts {
				starts[i].Mask = solve.Rectangles{Count: 3, Shortest: 0.1, Longest: 0.25}.Draw(grid, random)
			}
			for b.Loop() {
				if _, err := solve.Upwind(b.Context(), drift(0.5, 0.3, 2e-3), starts, []float64{0, 228e-3}, solve.UpwindOptions{Step: 1e-3}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*228*size.batch*grid.Points()), "ns/point-step")
		})
	}
}
