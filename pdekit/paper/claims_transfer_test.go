package paper_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// madeUp returns a condition whose arms have these rollout errors, give or take 2% from seed to seed.
func madeUp(c paper.RecordedCondition, errors map[string]float64) paper.RecordedCondition {
	for name, typical := range errors {
		arm := paper.RecordedArm{Name: name}
		for seed := range 5 {
			arm.Runs = append(arm.Runs, paper.RecordedRun{Seed: uint64(seed), Rollout: paper.Number(typical * (0.98 + 0.01*float64((seed+len(name))%5)))})
		}
		c.Arms = append(c.Arms, arm)
	}
	return c
}

// storyOf returns a record that tells the paper's story, with its figures where it gives any.
func storyOf(experiment string) paper.Record {
	r := paper.Record{Experiment: experiment, Scale: study.Paper}
	add := func(family, series string, size int, errors map[string]float64) {
		r.Conditions = append(r.Conditions, madeUp(paper.RecordedCondition{Family: family, Series: series, Trajectories: size}, errors))
	}
	relevance := func(family string, size int, related, rich, noMap, noise, scratch float64) {
		add(family, "target", size, map[string]float64{"related": related, "rich": rich, "no-map": noMap, "pure-noise": noise, "scratch": scratch})
	}
	switch experiment {
	case "conditioning":
		for i, size := range []int{1, 2, 4, 8, 16} {
			scratch := 0.5 / float64(i+1)
			add("burgers", "target", size, map[string]float64{"scratch": scratch, "unet": 1.2 * scratch, "finetuned": 1.5 * scratch, "film": 0.4, "transformer": 0.45})
		}
		for quantity, loss := range map[string]paper.Number{"first": 12.7, "last": 2.6e-3} {
			r.Curves = append(r.Curves, paper.RecordedCurve{Family: "burgers", Quantity: quantity + " transformer loss on the sources", At: []float64{0, 1}, Values: []paper.Number{loss * 1.1, loss / 1.1}})
		}
	case "relevance":
		relevance("burgers", 1, 0.415, 0.419, 1, 1, 0.415)
		for _, size := range []int{2, 4, 8, 16} {
			relevance("burgers", size, 0.186, 0.094, 0.79, 0.95, 0.094)
		}
		add("burgers", "longer", 16, map[string]float64{"related": 0.186, "scratch": 0.094})
		relevance("kdv", 1, 0.525, 0.6, 1, 1, 0.632)
		relevance("kdv", 4, 0.55, 0.5, 1, 1, 0.5)
		relevance("kdv", 16, 0.473, 0.428, 0.797, 0.994, 0.427)
		relevance("allencahn", 16, 0.185, 0.048, 1.184, 1.370, 0.055)
	case "resolution":
		for points, rollout := range map[int]float64{128: 1, 256: 0.988, 512: 0.971} {
			r.Conditions = append(r.Conditions, madeUp(paper.RecordedCondition{Family: "burgers", Points: points}, map[string]float64{paper.KStepArm: rollout}))
		}
	}
	return r
}

func TestTransferClaimsFollowTheNumbers(t *testing.T) {
	for _, c := range []struct {
		experiment string
		// The arm's errors are multiplied by the factor in the conditions that have this M or these points.
		arm    string
		at     int
		factor paper.Number
		differ string
	}{
		{experiment: "conditioning"}, {experiment: "relevance"}, {experiment: "resolution"},
		{"conditioning", "transformer", 16, 0.1, "flat fno-overtakes unet-overtakes attention-no-better"},
		{"conditioning", "finetuned", 1, 0.5, "finetuning-no-better"},
		{"conditioning", "unet", 1, 0.1, "scratch-improves fno-beats-unet"},
		{"relevance", "related", 16, 0.2, "related-hurts-burgers related-hurts-others allencahn-penalty longer-still-hurts errors-burgers errors-kdv errors-allencahn"},
		{"relevance", "related", 1, 3, "related-ties kdv-head-start errors-one-trajectory"},
		{"relevance", "rich", 16, 1.5, "rich-inert rich-helps-allencahn"},
		{"relevance", "no-map", 16, 0.52, "noise-hurts noise-penalty"},
		{"relevance", "pure-noise", 16, paper.Number(math.Inf(1)), "noise-hurts noise-penalty errors-burgers errors-kdv errors-allencahn"},
		{"resolution", paper.KStepArm, 512, 1.1, "change no-worse"},
	} {
		record := storyOf(c.experiment)
		for _, condition := range record.Conditions {
			for _, arm := range condition.Arms {
				for i := range arm.Runs {
					if arm.Name == c.arm && condition.Trajectories+condition.Points == c.at {
						arm.Runs[i].Rollout *= c.factor
					}
				}
			}
		}
		if found := (paper.TransferFindings{Findings: record.Findings()}); c.experiment != "resolution" {
			if _, err := found.Curves().SVG(); err != nil || strings.Contains(found.Ratios().String(), "NaN") {
				t.Errorf("%+v: %v, and %v", c, err, found.Ratios())
			}
		}
		var differ []string
		for _, ruling := range must(paper.Claims(record)).Of(c.experiment) {
			if ruling.Status == paper.NotRun {
				t.Errorf("%+v: %s is not run", c, ruling.ID)
			}
			if ruling.Status == paper.Differs {
				differ = append(differ, strings.TrimPrefix(ruling.ID, c.experiment+"-"))
			}
		}
		if !slices.Equal(differ, strings.Fields(c.differ)) {
			t.Errorf("%+v: those not reproduced are %v", c, differ)
		}
	}
}
