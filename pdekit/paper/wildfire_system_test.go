//go:build system

package paper_test

import (
	"math"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/paper"
)

func TestWildfireOnThePapersFolds(t *testing.T) {
	w := realWildfire(t)
	w.Configs, _ = paper.WildfireConfigsNamed("ctx", "closed")
	w.PaperFolds = true
	result, err := w.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if distances := result.Distances(); len(distances) != 15 || !(slices.Max(distances) <= paper.WildfireTolerance) {
		t.Errorf("the reference cells lie %.4f from the paper\n%v", distances, result.Beside())
	}
	for i, run := range result.Runs {
		for _, c := range run.Cells {
			for _, arm := range []string{"MIB", "MIB_fp", "MIB_fm"} {
				got, blind := c.Score(arm), c.Score("MONO_sc")
				if same := slices.Equal(got.Predictions, blind.Predictions) && got.Interval == blind.Interval; same != (i == 1) {
					t.Errorf("%s, %s: %s equals MONO_sc: %t", run.Config.Tag, c.Protocol, arm, same)
				}
			}
		}
	}

	// With the paper's scaler too, the arms with the channel meet its scores and its rate of no violations.
	w.Configs, w.BatchScaler, w.Protocols = w.Configs[:1], true, []string{"iid"}
	if result, err = w.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, s := range result.Headline().Cells[0].Scores {
		if want := paper.WildfireScore("iid", s.Name); !(math.Abs(s.Value-want) <= paper.WildfireTolerance) || s.Own().Total().Wrong > 0 {
			t.Errorf("%s scores %.4f with the violations %v; the paper has %.4f and none", s.Name, s.Value, s.Own(), want)
		}
	}
}
