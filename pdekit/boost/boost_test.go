package boost_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/boost"
)

var nan, inf = math.NaN(), math.Inf(1)

func expectNear(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= 1e-9*max(1, math.Abs(want[i]))) {
			t.Fatalf("value %d is %.12g, want %.12g", i, got[i], want[i])
		}
	}
}

func TestTreesWorkedByHand(t *testing.T) {
	for _, c := range []struct {
		name           string
		x, y, at, want []float64
		sign           boost.Sign
	}{
		// The mean is 3, and each side's residuals total ±6, over 2 rows + 1.
		{"the cut is midway", []float64{1, 2, 4, 5}, []float64{0, 0, 6, 6}, []float64{-inf, 3, 3.001, inf}, []float64{1, 1, 5, 5}, boost.Free},
		{"a split against the sign is refused", []float64{1, 2, 4, 5}, []float64{0, 0, 6, 6}, []float64{1, 5}, []float64{3, 3}, boost.Falling},
		{"missing values join their like", []float64{1, nan, 4, 5}, []float64{0, 0, 6, 6}, []float64{nan, 1, 4}, []float64{1, 1, 5}, boost.Rising},
		{"on either side", []float64{1, 2, 4, nan}, []float64{0, 0, 6, 6}, []float64{nan, 1, 4}, []float64{5, 1, 5}, boost.Rising},
		{"or stand alone", []float64{1, 1, nan, nan}, []float64{0, 0, 6, 6}, []float64{nan, 1, inf}, []float64{5, 1, 1}, boost.Rising},
		{"an unseen one joins the larger side", []float64{1, 2, 3}, []float64{0, 0, 9}, []float64{nan, 3}, []float64{1, 6}, boost.Free},
		{"infinities are values", []float64{-inf, -inf, inf, inf}, []float64{0, 0, 6, 6}, []float64{-inf, inf}, []float64{1, 5}, boost.Free},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := boost.Settings{Trees: 1, Rate: 1, MinLeaf: 1, Leaves: 2, Signs: []boost.Sign{c.sign}}
			expectNear(t, must.M1(boost.Regress(t.Context(), [][]float64{c.x}, c.y, s)).Predict([][]float64{c.at}), c.want...)
		})
	}
}

// The first split, on the rising feature, gives −12/3 and 12/3, so 0 bounds both sides. The second splits the left
// side on the free feature, where the row whose target is 8 would get 8/2.
func TestTheMidpointBoundsASubtree(t *testing.T) {
	x, y := [][]float64{{0, 0, 1, 1}, {0, 1, 0, 1}}, []float64{-20, 8, 12, 0}
	s := boost.Settings{Trees: 1, Rate: 1, MinLeaf: 1, Leaves: 3, Signs: []boost.Sign{boost.Rising, boost.Free}}
	expectNear(t, must.M1(boost.Regress(t.Context(), x, y, s)).Predict(x), -10, 0, 4, 4)
}

// At even odds each row pulls by ½ with curvature ¼, so a side of two rows steps by 1/(½ + 1).
func TestLogLossWorkedByHand(t *testing.T) {
	x := [][]float64{{1, 2, 3, 4}}
	b := must.M1(boost.Binary(t.Context(), x, []bool{false, false, true, true}, boost.Settings{Trees: 1, Rate: 1, MinLeaf: 2}))
	p := 1 / (1 + math.Exp(-2./3))
	expectNear(t, b.Predict(x), 1-p, 1-p, p, p)
}

func TestNothingToSplitOnGivesTheBaseRate(t *testing.T) {
	ctx, s := t.Context(), boost.Settings{MinLeaf: 1}
	for _, x := range [][][]float64{nil, {{7, 7, 7, 7}}, {{nan, nan, nan, nan}}} {
		expectNear(t, slices.Compact(must.M1(boost.Regress(ctx, x, []float64{1, 2, 3, 6}, s)).Predict(x)), 3)
		expectNear(t, slices.Compact(must.M1(boost.Binary(ctx, x, []bool{true, false, false, false}, s)).Predict(x)), 0.25)
		expectNear(t, slices.Compact(must.M1(boost.Binary(ctx, x, make([]bool, 4), s)).Predict(x)), 0)
		class, score := must.M1(boost.FitOrdinal(ctx, x, []int{1, 3, 3, 2}, 5, s)).Predict(x)
		if expectNear(t, slices.Compact(score), 2.25); class[0] != 3 {
			t.Errorf("the class is %d", class[0])
		}
	}
}

func TestTheTargetsUnitsDoNotMatter(t *testing.T) {
	x, y, s := [][]float64{{1, 2, 3, 4, 5}}, []float64{1, 1.5, -1.75, 1.25, 1.5}, boost.Settings{MinLeaf: 1, Trees: 20}
	want := must.M1(boost.Regress(t.Context(), x, y, s)).Predict(x)
	for _, unit := range []float64{1e-300, 1e-9, 1e308} {
		scaled := slices.Clone(y)
		for i := range scaled {
			scaled[i] *= unit
		}
		got := must.M1(boost.Regress(t.Context(), x, scaled, s)).Predict(x)
		for i := range got {
			got[i] /= unit
		}
		expectNear(t, got, want...)
	}
}

// problem is any small table, with ties, missing values, infinities and neighbouring floats, and any settings.
type problem struct {
	x       [][]float64
	y       []int
	classes int
	boost.Settings
}

var anyCell = rapid.OneOf(
	rapid.Float64(), rapid.Float64Range(-3, 3),
	rapid.SampledFrom([]float64{nan, inf, -inf, 0, math.Copysign(0, -1), 1, 1 + 0x1p-52, 2, 5e-324, math.MaxFloat64, -math.MaxFloat64}))

var anyProblem = rapid.Custom(func(t *rapid.T) problem {
	rows, features, classes := rapid.IntRange(1, 150).Draw(t, "rows"), rapid.IntRange(1, 4).Draw(t, "features"), rapid.IntRange(2, 5).Draw(t, "classes")
	return problem{
		rapid.SliceOfN(rapid.SliceOfN(anyCell, rows, rows), features, features).Draw(t, "x"),
		rapid.SliceOfN(rapid.IntRange(0, classes-1), rows, rows).Draw(t, "y"), classes,
		boost.Settings{
			Trees: rapid.IntRange(1, 25).Draw(t, "trees"), Rate: rapid.SampledFrom([]float64{0, 1, 1e-15}).Draw(t, "rate"),
			Leaves: rapid.SampledFrom([]int{0, 2, 5, 256}).Draw(t, "leaves"), MinLeaf: rapid.IntRange(1, 5).Draw(t, "min leaf"),
			L2: rapid.SampledFrom([]float64{0, 1e-300, 1e-3, 1e300}).Draw(t, "l2"), Bins: rapid.SampledFrom([]int{0, 2, 9}).Draw(t, "bins"),
			Signs: rapid.SliceOfN(rapid.SampledFrom([]boost.Sign{boost.Rising, boost.Falling, boost.Free}), features, features).Draw(t, "signs"),
		},
	}
})

func (p problem) above(k int) []bool {
	event := make([]bool, len(p.y))
	for row, class := range p.y {
		event[row] = class > k
	}
	return event
}

// Each signed feature runs through all of its values and their neighbours, from a drawn point, with no tolerance.
func TestPredictionsAreExactlyMonotone(t *testing.T) {
	moved := map[string]int{}
	rapid.Check(t, func(r *rapid.T) {
		p := anyProblem.Draw(r, "problem")
		y := rapid.SliceOfN(rapid.OneOf(rapid.Float64Range(-1, 1), rapid.Float64()), len(p.y), len(p.y)).Draw(r, "real y")
		ordinal := must.M1(boost.FitOrdinal(t.Context(), p.x, p.y, p.classes, p.Settings))
		models := map[string]func([][]float64) []float64{
			"value":       must.M1(boost.Regress(t.Context(), p.x, y, p.Settings)).Predict,
			"probability": must.M1(boost.Binary(t.Context(), p.x, p.above(0), p.Settings)).Predict,
			"score":       func(x [][]float64) []float64 { _, score := ordinal.Predict(x); return score },
		}
		for _, point := range rapid.SliceOfN(rapid.SliceOfN(anyCell, len(p.x), len(p.x)), 5, 5).Draw(r, "points") {
			for f, sign := range p.Signs {
				path := []float64{-inf, inf}
				for _, v := range slices.DeleteFunc(slices.Clone(p.x[f]), math.IsNaN) {
					path = append(path, v, math.Nextafter(v, inf), math.Nextafter(v, -inf))
				}
				if slices.Sort(path); sign == boost.Falling {
					slices.Reverse(path)
				}
				var x [][]float64
				for _, v := range point {
					x = append(x, slices.Repeat([]float64{v}, len(path)))
				}
				x[f] = path
				for name, predict := range models {
					got := predict(x)
					if slices.ContainsFunc(got, math.IsNaN) || sign != boost.Free && !slices.IsSorted(got) {
						r.Fatalf("along feature %d from %v, the %s is %v", f, point, name, got)
					}
					if sign != boost.Free && got[0] != got[len(got)-1] {
						moved[name]++
					}
				}
			}
		}
	})
	if len(moved) != 3 {
		t.Errorf("a model never moved, so nothing was shown of it: %v", moved)
	}
}

func TestOrdinalIsTheRunningMinimumOfBinaryFits(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		p := anyProblem.Draw(r, "problem")
		class, score := must.M1(boost.FitOrdinal(t.Context(), p.x, p.y, p.classes, p.Settings)).Predict(p.x)
		var above [][]float64
		for k := range p.classes - 1 {
			above = append(above, must.M1(boost.Binary(t.Context(), p.x, p.above(k), p.Settings)).Predict(p.x))
		}
		for row := range p.y {
			q, sum := 1.0, 0.0
			var chances []float64
			for _, probability := range above {
				next := min(q, probability[row])
				chances, q, sum = append(chances, q-next), next, sum+next
			}
			chances = append(chances, q)
			if want := slices.Index(chances, slices.Max(chances)); class[row] != want || score[row] != sum {
				r.Fatalf("row %d has class %d and score %g, want %d and %g", row, class[row], score[row], want, sum)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	ctx, x, y := t.Context(), [][]float64{{1, 2}}, []float64{1, 2}
	failure := func(_ any, err error) error { return err }
	with := func(s boost.Settings) error { return failure(boost.Regress(ctx, x, y, s)) }
	var none boost.Settings
	for says, err := range map[string]error{
		"Trees is -1":                 with(boost.Settings{Trees: -1}),
		"Rate is NaN":                 with(boost.Settings{Rate: nan}),
		"Leaves is 257":               with(boost.Settings{Leaves: 257}),
		"MinLeaf is -1":               with(boost.Settings{MinLeaf: -1}),
		"L2 is +Inf":                  with(boost.Settings{L2: inf}),
		"Bins is 256":                 with(boost.Settings{Bins: 256}),
		"Workers is -1":               with(boost.Settings{Workers: -1}),
		"2 signs for 1 features":      with(boost.Settings{Signs: make([]boost.Sign, 2)}),
		"sign of feature 0 is 2":      with(boost.Settings{Signs: []boost.Sign{2}}),
		"no rows":                     failure(boost.Regress(ctx, nil, nil, none)),
		"feature 0 has 1 rows, not 2": failure(boost.Regress(ctx, [][]float64{{1}, {2}}, y, none)),
		"y[1] is NaN":                 failure(boost.Regress(ctx, x, []float64{1, nan}, none)),
		"y[0] is -Inf":                failure(boost.Regress(ctx, x, []float64{-inf, 1}, none)),
		"the limit is":                failure(boost.Binary(ctx, nil, make([]bool, boost.MaxRows+1), none)),
		"y[1] is 3":                   failure(boost.FitOrdinal(ctx, x, []int{0, 3}, 3, none)),
		"classes, not 1":              failure(boost.FitOrdinal(ctx, x, []int{0, 0}, 1, none)),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestPredictNamesAMisuse(t *testing.T) {
	x := [][]float64{{1}, {2}}
	b, o := must.M1(boost.Regress(t.Context(), x, []float64{1}, boost.Settings{})), must.M1(boost.FitOrdinal(t.Context(), x, []int{1}, 2, boost.Settings{}))
	if b.Check(x) != nil || o.Check(x) != nil {
		t.Error("the training table is refused")
	}
	panicOf := func(call func()) (err error) {
		defer func() { err, _ = recover().(error) }()
		call()
		return nil
	}
	for _, c := range []struct {
		b    *boost.Booster
		o    *boost.Ordinal
		x    [][]float64
		says string
	}{
		{b, o, [][]float64{{1, 2}}, "fitted to 2 features"},
		{b, o, [][]float64{{1, 2}, {1}}, "feature 1 has 1 rows, not 2"},
		{nil, nil, x, "never fitted"},
		{new(boost.Booster), new(boost.Ordinal), nil, "never fitted"},
	} {
		for _, err := range []error{c.b.Check(c.x), c.o.Check(c.x), panicOf(func() { c.b.Predict(c.x) }), panicOf(func() { c.o.Predict(c.x) })} {
			if err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %q", err, c.says)
			}
		}
	}
}

// countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	left   int
	cancel func()
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestAFitStopsWithItsContext(t *testing.T) {
	for _, left := range []int{0, 10} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := boost.FitOrdinal(&countdown{ctx, left, cancel}, [][]float64{{1, 2}}, []int{0, 1}, 2, boost.Settings{MinLeaf: 1, Workers: 1})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after %d checks: got %v", left, err)
		}
	}
}
