package field_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"pgregory.net/rapid"
)

// numbered returns 3 trajectories of 4 times and 2 points, whose values count up from 0.
func numbered() field.Trajectories {
	t := field.NewTrajectories(field.Circle(2), []float64{0, 1, 2, 3}, 3)
	for i := range t.Values {
		t.Values[i] = float64(i)
	}
	t.Coefs = map[string][]float64{"nu": {10, 11, 12}}
	return t
}

func TestSelectWindowAndStarts(t *testing.T) {
	all := numbered()
	part := all.Select(1, 3).Window(1, 3)
	if err := part.Validate(); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2][]float64{
		{part.Values, {10, 11, 12, 13, 18, 19, 20, 21}},
		{part.Times, {1, 2}},
		{part.Coefs["nu"], {11, 12}},
		{part.Starts()[1].Values, {18, 19}},
		{all.Coefs["nu"], {10, 11, 12}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestValidateSaysWhere(t *testing.T) {
	for want, spoil := range map[string]func(*field.Trajectories){
		"0 points":       func(t *field.Trajectories) { *t = field.Trajectories{} },
		"period is 0":    func(t *field.Trajectories) { t.Grid.Period = 0 },
		"origin is +Inf": func(t *field.Trajectories) { t.Grid.Origin = math.Inf(1) },
		"no times":       func(t *field.Trajectories) { t.Times = nil },
		"time 1 is NaN":  func(t *field.Trajectories) { t.Times[1] = math.NaN() },
		"must increase":  func(t *field.Trajectories) { t.Times[2] = 1 },
		"0 channels":     func(t *field.Trajectories) { t.Channels = 0 },
		"no traject":     func(t *field.Trajectories) { t.Values = nil },
		"23 values":      func(t *field.Trajectories) { t.Values = t.Values[1:] },
		"nu has 1 value": func(t *field.Trajectories) { t.Coefs["nu"] = []float64{1} },
		"nu is NaN":      func(t *field.Trajectories) { t.Coefs["nu"][2] = math.NaN() },

		"trajectory 1 is NaN at snapshot 2 (t = 2), point 1": func(t *field.Trajectories) { t.Values[13] = math.NaN() },
	} {
		data := numbered()
		spoil(&data)
		if err := data.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStepAcceptsFloat32TimesAndRefusesALostSnapshot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := math.Pow(10, rapid.Float64Range(-9, 9).Draw(t, "decade"))
		first := rapid.IntRange(-2000, 2000).Draw(t, "first")
		times := make([]float64, rapid.IntRange(4, 2000).Draw(t, "count"))
		for i := range times {
			times[i] = float64(float32(float64(first+i) * step))
		}
		if got, err := (field.Trajectories{Times: times}).Step(); err != nil || math.Abs(got/step-1) > 1e-3 {
			t.Fatalf("got %g, %v", got, err)
		}
		if _, err := (field.Trajectories{Times: slices.Delete(times, 1, 2)}).Step(); err == nil {
			t.Fatal("a lost snapshot passed")
		}
	})
}

func TestStepNamesTheGap(t *testing.T) {
	for want, times := range map[string][]float64{
		"from t = 0.2 to 0.4": {0, 0.1, 0.2, 0.4},
		"snapshots 2 and 3":   {1e9, 1e9 + 1, 1e9 + 2, 1e9 + 4},
		"one snapshot":        {0},
	} {
		if _, err := (field.Trajectories{Times: times}).Step(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAtNeverReachesIntoAnotherTrajectory(t *testing.T) {
	data := field.NewTrajectories(field.Circle(4), []float64{0, 1}, 3).Select(0, 2)
	for _, at := range [][2]int{{0, 2}, {1, -1}, {2, 0}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("At%v returned a snapshot", at)
				}
			}()
			data.At(at[0], at[1])
		}()
	}
}
