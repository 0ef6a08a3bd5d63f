package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The second stage's runs start from the first's weights, so no shard can name them until all have done the first.
func TestTransferIsShardedStageByStage(t *testing.T) {
	const small = " --scale smoke --set seeds=3 --set steps=1 --set trajectories=1 --set source-trajectories=1"
	checkShards(t, 2, strings.Fields("run relevance --set arms=related --set longer=2"+small)...)
	checkShards(t, 2, strings.Fields("run conditioning --set arms=film,finetuned"+small)...)
}

// One shard of two leaves the store as a kill in the first stage would, and both as a kill in the second.
func TestTransferResumesInEitherStage(t *testing.T) {
	const run = "run relevance --scale smoke --set arms=related --set longer=1 --set steps=1 --set trajectories=1"
	type result struct {
		Rows   []struct{ Rollout float64 }
		Reused int
	}
	after := func(shards ...string) result {
		t.Setenv("PDEKIT_STORE", t.TempDir())
		for _, shard := range shards {
			resultOf[result](t, strings.Fields(run+" --shard "+shard)...)
		}
		return resultOf[result](t, strings.Fields(run)...)
	}
	whole := after().Rows
	if diff := cmp.Diff([]result{{whole, 1}, {whole, 4}}, []result{after("0/2"), after("0/2", "1/2")}); diff != "" || len(whole) != 6 {
		t.Errorf("of %d runs: %s", len(whole), diff)
	}
}

func TestEachTransferExperimentTakesItsSettings(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	type row struct {
		Family, Series, Arm        string
		Points, Trajectories, Draw int
	}
	for args, want := range map[string]row{
		"conditioning --set family=heat --set arms=FiLM --set trajectories=3,1 --set draws=2": {"heat", "target", "film", 64, 3, 1},
		"relevance --set arms=related --set trajectories=3 --set source-epochs=2":             {"burgers", "longer", "related", 64, 3, 0},
		"resolution --set points=16 --set grids=24":                                           {"burgers", "", "k-step", 24, 64, 0},
	} {
		rows := resultOf[struct{ Rows []row }](t, strings.Fields("run "+args+" --scale smoke --set seeds=1 --set steps=1")...).Rows
		if got := rows[len(rows)-1]; got != want {
			t.Errorf("%s ends with %+v, want %+v", args, got, want)
		}
	}
}
