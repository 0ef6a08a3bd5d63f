package datasets

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
)

// numbered returns trajectories whose values count up from first.
func numbered(count, times int, first float64) field.Trajectories {
	t := field.NewTrajectories(field.Circle(4), evenTimes(times, 0.1), count)
	for i := range t.Values {
		t.Values[i] = first + float64(i) + 0.1
	}
	return t
}

func TestSplitsShareAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := numbered(rapid.IntRange(1, 30).Draw(t, "count"), rapid.IntRange(minCut, 50).Draw(t, "times"), 0)
		s, err := Split(data)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(slices.Concat(s.Train.Values, s.Validation.Values, s.Test.Values), data.Values) || s.Forecast != (data.Len() == 1) {
			t.Fatalf("got %v", s)
		}
		for _, part := range []field.Trajectories{s.Train, s.Validation, s.Test} {
			if _, err := evenStep(part); err != nil || data.Len() > 2 && len(part.Times) != len(data.Times) {
				t.Fatalf("got %v: %v", s, err)
			}
		}
	})
}

func TestSplitSizes(t *testing.T) {
	sizes := func(s Splits) [6]int {
		return [6]int{s.Train.Len(), len(s.Train.Times), s.Validation.Len(), len(s.Validation.Times), s.Test.Len(), len(s.Test.Times)}
	}
	for _, c := range []struct {
		count, times, tests int
		want                [6]int
	}{
		{100, 2, 0, [6]int{70, 2, 15, 2, 15, 2}},
		{3, 2, 0, [6]int{1, 2, 1, 2, 1, 2}},
		{2, 100, 0, [6]int{1, 85, 1, 15, 1, 100}},
		{1, 201, 0, [6]int{1, 141, 1, 30, 1, 30}},
		{20, 2, 4, [6]int{17, 2, 3, 2, 4, 7}},
		{2, 2, 1, [6]int{1, 2, 1, 2, 1, 7}},
		{1, 20, 1, [6]int{1, 17, 1, 3, 1, 7}},
	} {
		s, err := Split(numbered(c.count, c.times, 0))
		if c.tests > 0 {
			s, err = SplitWithTest(numbered(c.count, c.times, 0), numbered(c.tests, 7, 1e4))
		}
		if err != nil || sizes(s) != c.want {
			t.Errorf("%+v: got %v, %v", c, s, err)
		}
	}
}

func TestSplitRefusals(t *testing.T) {
	data := numbered(4, 12, 0)
	changed := func(t field.Trajectories, change func(*field.Trajectories)) field.Trajectories {
		t.Values, t.Times = slices.Clone(t.Values), slices.Clone(t.Times)
		change(&t)
		return t
	}
	for want, bad := range map[string]field.Trajectories{
		"at least 10 snapshots":             numbered(1, 9, 0),
		"at least 3 trajectories":           numbered(2, 9, 0),
		"one snapshot":                      numbered(5, 1, 0),
		"uneven":                            changed(data, func(t *field.Trajectories) { t.Times[11]++ }),
		"NaN":                               changed(data, func(t *field.Trajectories) { t.Values[3] = math.NaN() }),
		"trajectory 4 repeats trajectory 1": changed(data, func(t *field.Trajectories) { t.Values = append(t.Values, data.Select(1, 2).Values...) }),
	} {
		_, err := Split(bad)
		wantError(t, err, want)
	}

	fresh := numbered(2, 12, 1e4)
	for want, test := range map[string]field.Trajectories{
		"8 points on":                   changed(fresh, func(t *field.Trajectories) { t.Grid.N = 8 }),
		"[0, 1)":                        changed(fresh, func(t *field.Trajectories) { t.Grid.Period = 1 }),
		"[1, 7.28":                      changed(fresh, func(t *field.Trajectories) { t.Grid.Origin = 1 }),
		"step 0.2, but":                 changed(fresh, func(t *field.Trajectories) { t.Times = evenTimes(12, 0.2) }),
		"the test data: ":               {},
		"repeats training trajectory 0": data,
		"repeats training trajectory 1": data.Select(1, 2).Window(5, 9),
		"repeats training trajectory 2": changed(data.Select(2, 3), func(t *field.Trajectories) {
			for i, v := range t.Values {
				t.Values[i] = float64(float32(v))
			}
		}),
	} {
		_, err := SplitWithTest(data, test)
		wantError(t, err, want)
	}
	_, err := SplitWithTest(data.Window(6, 12), data.Select(3, 4))
	wantError(t, err, "test trajectory 0 repeats training trajectory 3")
}

func TestASharedStartOrSteadyStateIsNoRepeat(t *testing.T) {
	data := numbered(3, 4, 0)
	for i := range data.Len() {
		copy(data.At(i, 0).Values, data.At(0, 0).Values)
		clear(data.At(i, 2).Values)
		clear(data.At(i, 3).Values)
	}
	if _, err := Split(data); err != nil {
		t.Error(err)
	}
}

func TestPlanesMustMatchInY(t *testing.T) {
	plane := func(count int, first, period float64) field.Trajectories {
		data := numbered(4*count, 3, first)
		data.Grid.Y = field.Axis{N: 4, Period: period}
		return data
	}
	if s, err := SplitWithTest(plane(3, 0, 2), plane(1, 1e4, 2)); err != nil || !strings.Contains(s.String(), "2 × 3 training, 1 × 3 validation and 1 × 3 test snapshots (trajectories × times) of 4×4 points") {
		t.Errorf("got %v, %v", s, err)
	}
	for want, test := range map[string]field.Trajectories{
		"× [0, 3), but":                 plane(1, 1e4, 3),
		"has 4 points":                  numbered(1, 3, 1e4),
		"repeats training trajectory 1": plane(3, 0, 2).Select(1, 2),
	} {
		_, err := SplitWithTest(plane(3, 0, 2), test)
		wantError(t, err, want)
	}
}
