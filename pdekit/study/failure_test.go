package study_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/study"
)

// failing returns the rescaled control, with a penalty that panics in so many runs. It gives the test a store
// whose folder appears only as training begins.
func failing(t *testing.T, runs int64) study.Arm {
	dir := filepath.Join(t.TempDir(), "store")
	t.Setenv("PDEKIT_STORE", dir)
	var builds atomic.Int64
	arm := study.Rescaled(0.1, 1)
	arm.Penalty = func(step objective.Step) *graph.Node {
		if _, err := os.Stat(dir); err == nil && builds.Add(1) <= runs {
			panic("index out of range")
		}
		return objective.Rescaled(step)
	}
	return arm
}

func TestAFailedRunIsReportedAndTriedAgain(t *testing.T) {
	data, p := splits(), protocol
	p.DataUnits = true
	arms := []study.Arm{study.Residual(burgers, 0.1), {Name: study.GenericArm, Configs: []study.Config{{}}}, failing(t, 1)}
	r := must(p.Compare(t.Context(), data, tiny, arms...))
	arm := r.Arm(study.RescaledArm)
	if r.Verdict() != study.Failed || r.Trained != 7 || len(arm.Failures()) != 1 || arm.Diverged() != 0 ||
		!math.IsNaN(arm.OneStep()) || !math.IsNaN(arm.Rollout()) || !math.IsNaN(r.Ratio(arm.Name).Value) || !(r.Ratio(study.GenericArm).Low > 0) {
		t.Errorf("got %v", r)
	}
	if text := r.String(); !strings.Contains(text, "1 of 4 runs failed") || !strings.Contains(text, "index out of range") || r.Table().Rows[2][1] != "failed" {
		t.Errorf("got %s", text)
	}
	for _, run := range arm.Runs {
		if _, err := run.Model(); (err != nil) != (run.Failures != nil) {
			t.Errorf("seed %d has the failures %v, and its model gives %v", run.Seed, run.Failures, err)
		}
	}
	must(must(r.Winner()).Model())
	must(r.Figure().SVG())

	if r = must(p.Compare(t.Context(), data, tiny, arms...)); r.Verdict() == study.Failed || r.Trained != 1 || r.Reused != 7 {
		t.Errorf("the second time, got %v", r)
	}
}

func TestAStudyInWhichEveryRunFailsIsAnError(t *testing.T) {
	_, err := protocol.Compare(t.Context(), splits(), tiny, failing(t, 4))
	if err == nil || !strings.Contains(err.Error(), "4 of the runs failed") || !strings.Contains(err.Error(), "index out of range") {
		t.Errorf("got %v", err)
	}
}
