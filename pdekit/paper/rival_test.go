package paper_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// A short step's error is in proportion to the speed's. With no clue the best guess of −1, −½, ½ and 1 is 0, which is off
// by ¾ on average. A model that believes the next task's support set is off by (½ + 1 + ½ + 2)/4 = 1, and so does 4/3 as badly.
func TestFiLMAndAttentionReadTheirSupportSets(t *testing.T) {
	e := paper.RivalAt(study.Smoke)
	e.Width, e.Updates = 8, 300
	r := shown(t, e.Run)
	blind := r.Conditions[0].Arm("fno").Errors()
	for _, arm := range []string{"film", "transformer"} {
		shuffled := r.Shuffled(arm)
		for seed, right := range r.Conditions[0].Arm(arm).Errors() {
			if !(right < blind[seed]/2 && math.Abs(shuffled[seed]/blind[seed]-4.0/3) < 0.1) {
				t.Errorf("%s errs by %g with the right support set and %g with a shuffled one, and the FNO by %g", arm, right, shuffled[seed], blind[seed])
			}
		}
		if !strings.Contains(r.Summary(), arm+" does better") {
			t.Error(r.Summary())
		}
	}
}

func TestTheRivalRefusesSpeedsThatTellNoTasksApart(t *testing.T) {
	for _, speeds := range [][]float64{nil, {1}, {1, 2, 1}} {
		e := paper.RivalAt(study.Smoke)
		e.Speeds = speeds
		if _, err := e.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "two or more speeds that all differ") {
			t.Errorf("the speeds %v give %v", speeds, err)
		}
	}
}
