package solve_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/solve"
	"gonum.org/v1/gonum/floats"
)

func TestATrajectoryHasTheSameBitsInAnyBatchOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eq, nu := equation.MustParse("u_t = -u*u_x + nu*u_xx - nu*sin(u)"), floats.Span(make([]float64, 11), 0.05, 2)
	for _, n := range []int{32, 45, 67} {
		starts := solve.RandomFields(field.Circle(n), len(nu), 4, 1, 0)
		for _, step := range []float64{0, 0.01} {
			some := func(from, to int) []float64 {
				return run(t, eq, starts[from:to], []float64{0, 0.05, 0.2}, solve.Options{Step: step, Coefs: map[string][]float64{"nu": nu[from:to]}}).Values
			}
			var alone []float64
			for i := range starts {
				alone = append(alone, some(i, i+1)...)
			}
			for _, cores := range []int{1, 2, 5} {
				runtime.GOMAXPROCS(cores)
				if !slices.Equal(some(0, len(nu)), alone) {
					t.Errorf("%d points, step %g: a batch on %d cores differs from its members alone", n, step, cores)
				}
			}
		}
	}
}

func TestTheStepFoundDoesNotDependOnUnits(t *testing.T) {
	const speed, length = 0x1p30, 0x1p-10
	solveIn := func(speed, length float64) solve.Solution {
		starts := solve.RandomFields(field.Grid{N: 48, Period: length}, 1, 4, speed, 0)
		return run(t, equation.Burgers.With("nu", 0.01*speed*length), starts, span(5, 0.125*length/speed), solve.Options{})
	}
	plain, scaled := solveIn(1, 1), solveIn(speed, length)
	floats.Scale(1/speed, scaled.Values)
	if scaled.Step*speed/length != plain.Step || !slices.Equal(scaled.Values, plain.Values) {
		t.Errorf("the steps are %g and %g, or the solutions differ", plain.Step, scaled.Step*speed/length)
	}
}

func TestTheSearchRefinesShortGapsAndEndsOnFlatFields(t *testing.T) {
	eq, times := equation.Burgers.With("nu", 1), []float64{0, 0.01, 0.1, 1, 100}
	starts := solve.RandomFields(field.Circle(32), 2, 4, 5, 0)
	clear(starts[1].Values)
	found, fine := run(t, eq, starts, times, solve.Options{}), run(t, eq, starts, times[:4], solve.Options{Step: 1e-4})
	for i := range fine.Times {
		if d := field.Distance(found.At(0, i), fine.At(0, i)); !(d < 2e-9) {
			t.Errorf("off by %g at t = %g", d, times[i])
		}
	}
}

func TestALongSearchSolvesEveryTrajectoryOfALargeBatch(t *testing.T) {
	// So many times force so many steps that the first batch goes ahead of the last trajectory.
	times := append(span(1<<15, 1e-3), 1)
	starts := make([]field.Field, 9)
	for i := range starts {
		starts[i] = field.Field{Grid: field.Circle(1), Values: []float64{float64(i * i * i * i)}}
	}
	solution := run(t, equation.MustParse("u_t = -u^2"), starts, times, solve.Options{})
	for i, start := range starts {
		if got, want := solution.At(i, 1<<15).Values[0], start.Values[0]/(1+start.Values[0]); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("trajectory %d ends at %.12g, want %.12g", i, got, want)
		}
	}
}

func blowUp(ctx context.Context, t *testing.T, eq equation.Equation, starts []field.Field, times []float64, step float64) *solve.BlowUpError {
	t.Helper()
	_, err := solve.Run(ctx, eq, starts, times, solve.Options{Step: step})
	var blown *solve.BlowUpError
	if !errors.As(err, &blown) {
		t.Fatalf("got %v, want a blow-up", err)
	}
	t.Log(err)
	return blown
}

func TestABlowUpSuggestsAStepThatWorks(t *testing.T) {
	eq, times := equation.KdV.With("delta", 0.01), []float64{10, 15}
	starts := append(solve.RandomFields(field.Circle(64), 1, 4, 1e-3, 0), solve.RandomFields(field.Circle(64), 1, 4, 3, 0)...)
	blown := blowUp(t.Context(), t, eq, starts, times, 0.5)
	if blown.Trajectory != 1 || blown.Time <= 10 || blown.Time > 15 || blown.Suggested == 0 || !strings.Contains(blown.Error(), "try a step of") {
		t.Fatalf("got %+v", *blown)
	}
	run(t, eq, starts, times, solve.Options{Step: blown.Suggested})
}

func TestASingularSolutionIsNotBlamedOnTheStep(t *testing.T) {
	// From u = 1, this is 1/(1 − t).
	starts := []field.Field{field.Circle(4).Sample(func(float64) float64 { return 1 })}
	for _, step := range []float64{0, 1e-3} {
		blown := blowUp(t.Context(), t, equation.MustParse("u_t = u^2"), starts, []float64{0, 2}, step)
		if math.Abs(blown.Time-1) > 0.01 || !strings.Contains(blown.Error(), "solution itself") {
			t.Errorf("got %v", blown)
		}
	}
}

func TestStiffnessBeyondTheSearchIsNotCalledASingularity(t *testing.T) {
	starts := solve.RandomFields(field.Circle(64), 1, 4, 1, 0)
	if blown := blowUp(t.Context(), t, equation.MustParse("u_t = -exp(u)*u_xxxxxxxx"), starts, []float64{0, 1}, 0); blown.Singular {
		t.Errorf("got %v", blown)
	}
}

// listener passes notes to a function.
type listener func(note string)

func (listener) Progress(progress.Report) {}
func (l listener) Note(text string)       { l(text) }

func TestAnIllPosedEquationIsCalledSo(t *testing.T) {
	starts := solve.RandomFields(field.Circle(64), 2, 4, 1, 0)
	var notes []string
	ctx := progress.With(t.Context(), listener(func(note string) { notes = append(notes, note) }))
	if _, err := solve.Run(ctx, equation.Heat, starts, []float64{0, 1e-3}, solve.Options{Coefs: map[string][]float64{"nu": {1, -1}}}); err != nil {
		t.Fatal(err)
	}
	if len(notes) != 1 || !strings.Contains(notes[0], "ill-posed") {
		t.Errorf("the notes are %q", notes)
	}
	for _, eq := range []equation.Equation{equation.Heat, equation.Burgers} {
		if blown := blowUp(ctx, t, eq.With("nu", -1), starts, span(11, 10), 0); !strings.Contains(blown.Error(), "ill-posed") {
			t.Errorf("got %v", blown)
		}
	}
}

func TestChaosEndsTheSearchWithAReason(t *testing.T) {
	starts := solve.RandomFields(field.Grid{N: 24, Period: 22}, 1, 4, 1, 0)
	_, err := solve.Run(t.Context(), equation.MustParse("u_t = -u*u_x - u_xx - u_xxxx"), starts, span(130, 2580), solve.Options{})
	t.Log(err)
	if !errors.Is(err, solve.ErrNotConverged) || !strings.Contains(err.Error(), "chaotic") {
		t.Errorf("got %v", err)
	}
}

// interrupter cancels a run at its first report of progress.
type interrupter struct {
	listener
	cancel context.CancelFunc
}

func (i interrupter) Progress(r progress.Report) {
	if r.Done > 0 && r.Done < r.Total {
		i.cancel()
	}
}

func TestALongRunReportsProgressAndCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := solve.Run(progress.With(ctx, interrupter{cancel: cancel}), equation.Burgers.With("nu", 0.1),
		solve.RandomFields(field.Circle(64), 1, 4, 1, 0), []float64{0, 1}, solve.Options{Step: 1e-8})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	type call struct {
		eq     equation.Equation
		starts []field.Field
		times  []float64
		opts   solve.Options
	}
	for want, spoil := range map[string]func(*call){
		"no equation":           func(c *call) { c.eq = equation.Equation{} },
		"no value for nu":       func(c *call) { c.eq = equation.Burgers },
		`no coefficient "mu"`:   func(c *call) { c.eq = c.eq.With("mu", 1) },
		`no coefficient "c"`:    func(c *call) { c.opts.Coefs = map[string][]float64{"c": {1, 2}} },
		"only one of the two":   func(c *call) { c.opts.Coefs = map[string][]float64{"nu": {1, 2}} },
		"1 values for 2":        func(c *call) { c.eq, c.opts.Coefs = equation.Burgers, map[string][]float64{"nu": {1}} },
		"nothing to solve":      func(c *call) { c.starts = nil },
		"0 points":              func(c *call) { c.starts = solve.RandomFields(field.Grid{}, 1, 4, 1, 0) },
		"start 1: the field is": func(c *call) { c.starts[1].Values[3] = math.NaN() },
		"7 values":              func(c *call) { c.starts[1].Values = c.starts[1].Values[1:] },
		"a call of its own":     func(c *call) { c.starts[1].Grid.Period = 1 },
		"no times":              func(c *call) { c.times = nil },
		"must increase":         func(c *call) { c.times = []float64{1, 0} },
		"step is -1":            func(c *call) { c.opts.Step = -1 },
		"step is NaN":           func(c *call) { c.opts.Step = math.NaN() },
		"tolerance is -1":       func(c *call) { c.opts.Tolerance = -1 },
		"1e+300 steps":          func(c *call) { c.opts.Step = 1e-300 },
		"undefined for this u":  func(c *call) { c.eq = equation.MustParse("u_t = log(u)") },
		"fewer at once":         func(c *call) { c.starts, c.times = slices.Repeat(c.starts, 1e4), span(1e4, 1) },
	} {
		c := call{eq: equation.Burgers.With("nu", 0.1), starts: solve.RandomFields(field.Circle(8), 2, 2, 1, 0), times: []float64{0, 1}}
		spoil(&c)
		if _, err := solve.Run(t.Context(), c.eq, c.starts, c.times, c.opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOneTimeReturnsTheStart(t *testing.T) {
	starts := solve.RandomFields(field.Circle(8), 1, 2, 1, 0)
	if got := run(t, equation.Burgers.With("nu", 1), starts, []float64{3}, solve.Options{}); !slices.Equal(got.Values, starts[0].Values) {
		t.Errorf("got %v", got.Values)
	}
}

func TestRandomFields(t *testing.T) {
	grid := field.Circle(33)
	fields := solve.RandomFields(grid, 2000, 4, 0.3, 7)
	logPower := make([]float64, 5)
	for _, f := range fields {
		if peak := floats.Norm(f.Values, math.Inf(1)); peak != 0.3 {
			t.Fatalf("the amplitude is %g", peak)
		}
		for bin, z := range f.Spectrum() {
			if excited := bin >= 1 && bin <= 4; excited != (cmplx.Abs(z) > 1e-13) {
				t.Fatalf("bin %d is %g", bin, z)
			} else if excited {
				logPower[bin] += math.Log(cmplx.Abs(z)) / 2000
			}
		}
	}
	if ratio := math.Exp(logPower[1] - logPower[4]); math.Abs(ratio-4) > 0.3 {
		t.Errorf("wave 1 is %.2f times wave 4, want 4", ratio)
	}
	if !slices.Equal(solve.RandomFields(grid, 2, 4, 0.3, 7)[1].Values, fields[1].Values) {
		t.Error("a field depends on the count")
	}
	if slices.Equal(solve.RandomFields(grid, 1, 4, 0.3, 8)[0].Values, fields[0].Values) {
		t.Error("a field does not depend on the seed")
	}
}
