package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
)

// checkShards runs three shards, one after another, as many times as the study has stages.
func checkShards(t *testing.T, stages int, args ...string) {
	t.Helper()
	t.Setenv("PDEKIT_STORE", t.TempDir())
	local := resultOf[map[string]any](t, args...)
	t.Setenv("PDEKIT_STORE", t.TempDir())
	var trained float64
	var last map[string]any
	for i := range 3 * stages {
		last = resultOf[map[string]any](t, append(args, "--shard", fmt.Sprint(i%3, "/3"))...)
		trained += last["trained"].(float64)
		if i < 2 && (last["shard"] != float64(i) || last["missing"].(float64) < 1 || last["trained"].(float64) < 1) {
			t.Errorf("%q: shard %d printed %v", args, i, last)
		}
	}
	merged := resultOf[map[string]any](t, args...)
	if trained != local["trained"] || merged["trained"] != 0.0 {
		t.Errorf("%q: the shards trained %v of %v, and left %v", args, trained, local["trained"], merged["trained"])
	}
	results := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return strings.Contains("trained reused updates seconds", key) })
	if diff := cmp.Diff(local, merged, results) + cmp.Diff(local, last, results); diff != "" {
		t.Errorf("%q: %s", args, diff)
	}
}

func TestShardsGiveTheLocalResult(t *testing.T) {
	train, _ := burgersFiles(t)
	checkShards(t, 1, "compare", train, "--equation", burgersText)
	checkShards(t, 2, "run", "recipe", "--set", "epochs=1")
	table := filepath.Join(t.TempDir(), "crops.csv")
	if err := os.WriteFile(table, []byte(crops()), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, more := range []string{"--screen", "--screen-signs --auxiliary north --fold-column fold"} {
		checkShards(t, 1, append([]string{"price", table}, strings.Fields("--target yield --monotone frost=+,rain=+ --free east "+more)...)...)
	}
}

func TestWildfireIsShardedAndRecorded(t *testing.T) {
	if _, err := datasets.Wildfire.Find(); err != nil || os.Getenv("PDEKIT_DATA") == "" {
		t.Skip("set PDEKIT_DATA to a folder that holds wildfire/FiresRu.csv")
	}
	path := filepath.Join(t.TempDir(), "record.json")
	args := strings.Fields("run wildfire --scale smoke --set config=ctx,k5 --set protocol=point --set trees=2 --set arms=MONO_sc")
	checkShards(t, 1, args...)
	if got := outcomeOf(t.Context(), append(args, "--record", path)...); got.code != 0 {
		t.Fatalf("got %+v", got)
	}
	var r paper.Record
	if err := json.Unmarshal(fileContents(t, path), &r); err != nil || len(r.Tables) < 2 || r.Summary == "" || !strings.Contains(r.Settings, "smoke") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestSpreadRefusals(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	for args, says := range map[string]string{
		"--shard 4/4": "count from 0", "--shard -1/4": "count from 0", "--shard 0/0": "count from 0", "--shard 2": "as in 0/4", "--shard=": "as in 0/4",
		"--shard 0/2 --slurm": "not both", "--partition gpu": "option of --slurm", "--slurm --tasks 5000": "1 to 1000", "--slurm --sbatch qos": "--qos=long",
		"--slurm": "login node",
	} {
		code := exitUsage
		if args == "--slurm" {
			code = exitFailure
		}
		if got := outcomeOf(t.Context(), strings.Fields("run headline --scale smoke "+args)...); got.code != code || got.stdout != "" || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: got %+v, want exit %d and a message with %q", args, got, code, says)
		}
	}
}
