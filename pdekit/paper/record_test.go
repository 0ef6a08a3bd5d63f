package paper_test

import (
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

func TestARecordOfFormat1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/record-1.json")
	if err != nil {
		t.Fatal(err)
	}
	r, err := paper.DecodeRecord(text)
	if err != nil || r.Format != 1 {
		t.Fatalf("got format %d and %v", r.Format, err)
	}
	for _, want := range []string{"1ebddd4d80d9", "backend go", "AVX-512", "nothing cut", "0.41 [0.38, 0.43]", "more than halves it"} {
		if !strings.Contains(r.String(), want) {
			t.Errorf("%q is not in\n%s", want, r)
		}
	}
}

// armWith has a run for each error, and its rollout error is ten times that.
func armWith(name string, errors ...float64) study.ArmResult {
	arm := study.ArmResult{Name: name, Configs: []study.Config{{}, {}}}
	for seed, e := range errors {
		arm.Runs = append(arm.Runs, study.Run{Seed: uint64(seed), OneStep: e, Rollout: 10 * e, Validation: []float64{e, 2 * e}})
	}
	return arm
}

func TestARecordKeepsTheNumbers(t *testing.T) {
	c := paper.Condition{Family: datasets.KdV, Series: "s", Viscosity: 0.5, Density: 0.25, Noise: 0.125, Dt: 2, Width: 3, Points: 4, Trajectories: 5, Draw: 6,
		Arms:       []study.ArmResult{armWith("a", 0.5, math.Inf(1)), armWith("b", 1.5, 3)},
		References: []study.Reference{{Name: study.Solver, OneStep: 1e-9, Rollout: 1e-7}}}
	c.Arms[0].Runs[1].Diverged, c.Training.Updates = 2, 7
	found := paper.Findings{Conditions: []paper.Condition{c}, Measures: []paper.Measure{{"kdv", "q", 1, 2}, {"kdv", "q", 3, math.Inf(-1)}, {"heat", "q", 0, 1.23456e-17}}}

	text, err := paper.Record{Format: 2, Numbers: found.Numbers()}.Encode()
	if err != nil {
		t.Fatal(err)
	}
	r, err := paper.DecodeRecord(text)
	if err != nil {
		t.Fatal(err)
	}
	got := r.Findings()
	if got.Conditions[0].Family.Title != datasets.KdV.Title {
		t.Errorf("the family is %v", got.Conditions[0].Family)
	}
	got.Conditions[0].Family, found.Conditions[0].Family = datasets.Family{}, datasets.Family{}
	if !reflect.DeepEqual(got, found) {
		t.Errorf("got\n%#v\nfrom\n%s", got, text)
	}
}

func TestWhatIsNoRecordIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "not a record",
		`{"rows": []}`:                 "not a record",
		`{"Format": 2,}`:               "damaged at byte 14",
		`{"Format": 3}`:                "upgrade pdekit",
		`{"Format": 2, "Tables": "x"}`: "damaged",
		`{"Format": 2, "Estimates": {"a": ["big"]}}`: "not a number",
	} {
		if _, err := paper.DecodeRecord([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
