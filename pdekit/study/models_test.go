package study_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

func TestModelsAreComparedWithTheFirst(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	data, wide := splits(), surrogate.FNO{Width: 6, Modes: 6, Depth: 1}
	first := must(protocol.Compare(t.Context(), data, nil, study.ModelArm("tiny", tiny), study.ModelArm("wide", wide)))
	weights := func(arm string) int { return len(must(first.Arm(arm).Runs[0].Model()).Weights) }
	if weights("tiny") >= weights("wide") {
		t.Error("the arms did not train their own models")
	}
	again := must(protocol.Compare(t.Context(), data, nil, study.ModelArm("tiny", tiny), study.ModelArm("tuned", must(first.Arm("tiny").Pretrained()))))
	if again.Trained != 2 || again.Arm("tuned").OneStep() >= again.Arm("tiny").OneStep() {
		t.Errorf("going on from trained weights should train two runs, to a lower error:\n%s", again)
	}
	if text := again.Summary(); !strings.Contains(text, "The tuned arm's error is 0.") || strings.Contains(text, "physics") {
		t.Errorf("the summary is %q", text)
	}
	if _, err := first.Arm("none").Pretrained(); err == nil {
		t.Error("an unknown arm gave a model")
	}
}

func TestDataThatCannotBeScoredIsRefusedBeforeAnyTraining(t *testing.T) {
	dir, data := t.TempDir(), splits()
	t.Setenv("PDEKIT_STORE", dir)
	clear(data.Test.Select(0, 1).Values)
	_, err := protocol.Compare(t.Context(), data, nil, study.ModelArm("tiny", tiny))
	if stored := must(os.ReadDir(dir)); err == nil || !strings.Contains(err.Error(), "in the test data, trajectory 0") || len(stored) > 0 {
		t.Errorf("got %v, and the store holds %v", err, stored)
	}
}
