package price_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/study"
)

// TestMain keeps the fits out of the user's store.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "store")
	if err != nil || os.Setenv("PDEKIT_STORE", dir) != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

func run(t *testing.T, s price.Study) price.Result {
	t.Helper()
	r, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// fires is a small study with every kind of arm.
func fires(t *testing.T) price.Study {
	t.Helper()
	s, err := price.Question{
		Target: "type_name", Order: []string{"Controlled burn", "Uncontrolled burn", "Forest fire=Natural fire=Peat fire"},
		Monotone: []string{"temperature_c=+", "relative_humidity=+"}, Free: []string{"lat", "lon"},
		Blocks: []string{"lat", "lon"}, BlockSize: 2, ScreenSigns: true, Auxiliary: "solar_radiation",
	}.Study(datasets.SyntheticFires(2000, 0))
	if err != nil {
		t.Fatal(err)
	}
	return s.At(study.Smoke)
}

// isotonic is the rising least-squares fit, by pooling adjacent violators.
func isotonic(y []float64) []float64 {
	fit := slices.Clone(y)
	var starts []int
	for end := range y {
		starts = append(starts, end)
		for n := len(starts); n > 1 && fit[starts[n-2]] > fit[end]; n-- {
			starts = starts[:n-1]
			pool := fit[starts[n-2] : end+1]
			copy(pool, slices.Repeat([]float64{stat.Mean(pool, nil)}, len(pool)))
		}
	}
	return fit
}

func TestParabolaTruthAgreesWithIsotonicRegression(t *testing.T) {
	for _, vertex := range []float64{-1.5, -1, -0.4, 0, 1.0 / 3, 0.8} {
		f := make([]float64, 1000)
		for i := range f {
			f[i] = math.Pow((float64(i)+0.5)/500-1-vertex, 2)
		}
		variance := stat.PopVariance(f, nil) + 1.0/12 + 0.09
		wantPrice, wantGap := math.Pow(floats.Distance(f, isotonic(f), 2), 2)/1000/variance, stat.PopVariance(f, nil)/variance
		if p, g := (price.Parabola{Vertex: vertex, Noise: 0.3}).Truth(); math.Abs(p-wantPrice)+math.Abs(g-wantGap) > 1e-4 {
			t.Errorf("vertex %g: got %g and %g, want %g and %g", vertex, p, g, wantPrice, wantGap)
		}
	}
}

func TestMeasuredPriceIsTheTrueOne(t *testing.T) {
	for _, vertex := range []float64{-1, 0, 0.5} {
		p := price.Parabola{Vertex: vertex, Noise: 0.2}
		s := p.Study(10000, 0)
		s.Learner, s.Foldings, s.Resamples = boost.Settings{Trees: 40, Rate: 0.2, Leaves: 8}, 3, 200
		c := run(t, s).Cells[0]
		cost := c.Cost("constrained")
		wantPrice, wantGap := p.Truth()
		if math.Abs(cost.Price.Value-wantPrice) > 0.02 || math.Abs(cost.Gap.Value-wantGap) > 0.02 || cost.Interpretable() != (wantPrice > 0) {
			t.Errorf("vertex %g: %v; want %.4f of %.4f", vertex, cost, wantPrice, wantGap)
		}
		free := c.Score("free")
		if want := stat.RSquaredFrom(free.Predictions, s.Target.Values, nil); math.Abs(free.Value-want) > 1e-12 {
			t.Errorf("R² is %g, want %g", free.Value, want)
		}
	}
}

func TestScoresComeFromHeldOutRows(t *testing.T) {
	s := fires(t)
	c := run(t, s).Cells[1]
	var x [2][][]float64
	var y [2][]int
	for part := range x {
		x[part] = make([][]float64, 4)
		for row, fold := range c.Folds {
			if (fold == 2) == (part == 1) {
				y[part] = append(y[part], int(s.Target.Values[row]))
				for j, column := range []datasets.Column{s.Drivers[0].Column, s.Drivers[1].Column, s.Free[0], s.Free[1]} {
					x[part][j] = append(x[part][j], column.Values[row])
				}
			}
		}
	}
	s.Learner.Signs = []boost.Sign{boost.Rising, boost.Rising, boost.Free, boost.Free}
	model, err := boost.FitOrdinal(t.Context(), x[0], y[0], 3, s.Learner)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := model.Predict(x[1])
	var got []int
	var confusion [3][3]float64
	for row, class := range c.Score("constrained").Predictions {
		if confusion[int(s.Target.Values[row])][int(class)]++; c.Folds[row] == 2 {
			got = append(got, int(class))
		}
	}
	f1 := 0.0
	for k, row := range confusion {
		precision, recall := row[k]/(confusion[0][k]+confusion[1][k]+confusion[2][k]), row[k]/floats.Sum(row[:])
		f1 += 2 / (1/precision + 1/recall) / 3
	}
	if score := c.Score("constrained").Value; !slices.Equal(got, want) || math.Abs(score-f1) > 1e-12 {
		t.Errorf("macro-F1 is %g, want %g; the fold's predictions agree: %t", score, f1, slices.Equal(got, want))
	}
}

// The declared sign on humidity is wrong, and sunshine depends on both drivers.
func TestSignsAndViolations(t *testing.T) {
	s := fires(t)
	c := run(t, s).Cells[0]
	for _, fold := range c.Effects {
		if fold[0].Sign() != boost.Rising || fold[1].Sign() != boost.Falling || !fold[1].Identified() {
			t.Errorf("the effects are %v", fold)
		}
	}
	own := func(arm string) price.Tally { return c.Score(arm).Own().Total() }
	if a, b := own("constrained"), own("screened"); a.Wrong+b.Wrong != 0 || a.Active == 0 || b.Active == 0 {
		t.Errorf("monotone arms broke their signs: %v, %v", a, b)
	}
	if got := c.Score("screened").Declared; got[0].Rate() != 0 || got[1].Rate() != 1 || c.Difference("screened", "constrained").Value <= 0 {
		t.Errorf("against the declared signs, the screened arm has %v", got)
	}
	if own("auxiliary-rising").Wrong == 0 || !c.Cost("auxiliary-rising").Unmatched || own("free").Active != 0 {
		t.Errorf("no violation came through c: %v", own("auxiliary-rising"))
	}
	s.Auxiliary.BatchScaler = true
	if c = run(t, s).Cells[0]; own("auxiliary-rising").Wrong != 0 {
		t.Errorf("the batch scaler should hide every violation: %v", own("auxiliary-rising"))
	}
}

func TestAFlagIsScreened(t *testing.T) {
	s := price.Parabola{Noise: 0.1}.Study(1000, 0).At(study.Smoke)
	for i, x := range s.Drivers[0].Values {
		s.Drivers[0].Values[i] = math.Floor(x + 1)
		s.Target.Values[i] -= s.Drivers[0].Values[i]
	}
	s.Arms = price.Arms{price.Free, price.Ablated, {Name: "screened", Drivers: price.Screened, Shielded: true}}
	if effect := run(t, s).Cells[0].Effects[0][0]; math.Abs(effect.Value+1) > 0.1 {
		t.Errorf("a flag that takes 1 off has the effect %v", effect)
	}
}

func TestGate(t *testing.T) {
	s := fires(t)
	heat, damp, sun := s.Drivers[0].Values, s.Drivers[1].Values, s.Auxiliary.Values
	// By construction sunshine has a variance of 12.25, of which the drivers can explain at most 3.25.
	if o := run(t, s).Cells[0].Openings[0]; !o.Open || o.Explained < 0.15 || o.Explained > 0.3 {
		t.Errorf("the gate is %+v", o)
	}
	for i := range sun {
		sun[i] = 3 + heat[i]*damp[i] - damp[i]*damp[i]
	}
	heat[7], sun[9] = math.NaN(), math.NaN()
	c := run(t, s).Cells[0]
	if o := c.Openings[0]; c.GateOpened() || o.Remainder > 1e-9 || len(c.Ledger) != 4 {
		t.Errorf("an exact quadratic gave the gate %+v, and %d comparisons", o, len(c.Ledger))
	}
}

// Each arm is fitted in a store of its own, so that they cannot be equal by sharing an entry.
func TestShutGateLeavesTheArmWithoutTheChannel(t *testing.T) {
	predictions := func(auxiliary price.Use, gate price.Gate) []float64 {
		t.Setenv("PDEKIT_STORE", t.TempDir())
		s := fires(t)
		s.Arms = price.Arms{price.Free, price.Ablated, {Name: "arm", Drivers: price.Screened, Shielded: true, Auxiliary: auxiliary}}
		s.Target.Classes, s.Protocols, s.Auxiliary.Gate = nil, s.Protocols[1:], gate // Regression shows every bit of the score.
		return run(t, s).Cells[0].Score("arm").Predictions
	}
	blind := predictions(price.Absent, price.GateByFold)
	for _, use := range []price.Use{price.Unconstrained, price.Rising, price.Falling} {
		if !slices.Equal(predictions(use, price.GateShut), blind) {
			t.Errorf("behind a shut gate, a %v channel changes the predictions", use)
		}
	}
	if slices.Equal(predictions(price.Rising, price.GateOnAllRows), blind) {
		t.Error("an open gate changes nothing")
	}
}

func TestOnlyWhatChangedIsFittedAgain(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	base := func() price.Study { return price.Parabola{Noise: 0.2}.Study(1000, 0).At(study.Smoke) }
	screening, err := base().Screen(t.Context())
	if err != nil || screening.Trained != 20 {
		t.Fatalf("the screen made %d fits, %v; want 2 arms in 2 foldings of 5", screening.Trained, err)
	}
	for _, c := range []struct {
		edit string
		do   func(*price.Study)
		fits int
	}{
		{"the first run", func(*price.Study) {}, 5},
		{"a name", func(s *price.Study) { s.Drivers[0].Name = "other" }, 0},
		{"a sign", func(s *price.Study) { s.Drivers[0].Sign = boost.Falling }, 5},
		{"a driver's value", func(s *price.Study) { s.Drivers[0].Values[3] = 0 }, 15},
		{"a free value", func(s *price.Study) { s.Free[0].Values[3] = 0 }, 25},
		{"a target's value", func(s *price.Study) { s.Target.Values[3] += 1e-9 }, 25},
		{"the learner", func(s *price.Study) { s.Learner.L2 = 2 }, 25},
		{"the seed", func(s *price.Study) { s.Seed = 7 }, 25},
	} {
		s := base()
		c.do(&s)
		if got := run(t, s).Trained; got != c.fits {
			t.Errorf("%s: %d fits, want %d", c.edit, got, c.fits)
		}
	}
}

func TestResultIsTheSameOnAnyCores(t *testing.T) {
	s := fires(t)
	want := run(t, s)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	s.Replicate = 1
	if got := run(t, s); got.Trained == 0 || got.String()+got.Details().String() != want.String()+want.Details().String() {
		t.Errorf("after %d fits, got\n%v\nwant\n%v", got.Trained, got, want)
	}
}

func TestScreenRejectsADriverOfNoUse(t *testing.T) {
	s := price.Parabola{Noise: 0.2}.Study(1000, 0).At(study.Smoke)
	s.Foldings = 5
	if screening, err := s.Screen(t.Context()); err != nil || screening.Screens[0].Rejects() {
		t.Errorf("a useful driver: %v, %v", screening, err)
	}
	slices.Reverse(s.Drivers[0].Values)
	r := run(t, s)
	c := r.Cells[0]
	if !c.Screen.Rejects() || c.Floor != max(c.Screen.Floor(), c.Ledger.Floor()) || c.Floor <= 0 || !strings.Contains(r.Table().String(), "not interpretable") {
		t.Errorf("a useless driver: %v\n%v", c.Screen, r)
	}
}

func TestNestingIsAnOrder(t *testing.T) {
	arm := rapid.Custom(func(t *rapid.T) price.Arm {
		return price.Arm{
			Drivers:   rapid.SampledFrom([]price.Use{price.Absent, price.Unconstrained, price.Declared, price.Screened}).Draw(t, "drivers"),
			Auxiliary: rapid.SampledFrom([]price.Use{price.Absent, price.Unconstrained, price.Rising, price.Falling}).Draw(t, "auxiliary"),
			Shielded:  rapid.Bool().Draw(t, "shielded"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := arm.Draw(t, "a"), arm.Draw(t, "b"), arm.Draw(t, "c")
		if (a.Within(b) && b.Within(a)) != (a == b) || a.Within(b) && b.Within(c) && !a.Within(c) {
			t.Fatal("not an order")
		}
	})
}

func TestGivenFoldsAreUsed(t *testing.T) {
	s := price.Parabola{Noise: 0.2}.Study(300, 0).At(study.Smoke)
	s.Free = nil
	s.Protocols = []price.Protocol{{Name: "given", Folds: datasets.GroupsOf(300, func(row int) bool { return row < 100 })}}
	r := run(t, s)
	if got, want := r.Cells[0].Score("ablated").Predictions[0], stat.Mean(s.Target.Values[100:], nil); got != want || !strings.Contains(r.String(), "only the ledger's") {
		t.Errorf("with no feature the prediction is %g, want the other fold's mean %g\n%v", got, want, r)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, do := range map[string]func(*price.Study){
		"no driver":              func(s *price.Study) { s.Drivers = nil },
		"has no sign":            func(s *price.Study) { s.Drivers[0].Sign = boost.Free },
		"named twice":            func(s *price.Study) { s.Free[0] = s.Drivers[0].Column },
		"has 5 rows":             func(s *price.Study) { s.Free[0].Values = s.Free[0].Values[:5] },
		"never changes":          func(s *price.Study) { clear(s.Target.Values) },
		"value 4 of the target":  func(s *price.Study) { s.Target.Values[4] = 3 },
		"cannot be priced alone": func(s *price.Study) { s.Arms = s.Arms[:2] },
		"no arm has a price":     func(s *price.Study) { s.Arms = s.Arms[:1] },
		"two protocols":          func(s *price.Study) { s.Protocols[1].Name = "iid" },
		"for each of the 2000":   func(s *price.Study) { s.Clusters = s.Clusters[1:] },
		"2 to 100 folds":         func(s *price.Study) { s.Folds = 1 },
		"too few for a tree":     func(s *price.Study) { s.Learner.MinLeaf = 900 },
		"Leaves is 1":            func(s *price.Study) { s.Learner.Leaves = 1 },
		"too rare for these folds": func(s *price.Study) {
			s.Protocols[0].Folds = datasets.GroupsOf(2000, func(row int) float64 { return s.Target.Values[row] })
		},
	} {
		s := fires(t)
		do(&s)
		if _, err := s.Run(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fires(t).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted run gave %v", err)
	}
}
