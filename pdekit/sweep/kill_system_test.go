//go:build system

package sweep_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

const victimVariable = "PDEKIT_TEST_VICTIM"

// everyKind has runs alone and in stacks, with each kind of draw.
func everyKind(t *testing.T) (jobs []fit.Job) {
	for _, s := range []fit.Settings{{Noise: 0.1}, {Density: 0.5}, {LabelNoise: 0.1}, {Steps: 2, Noise: 0.1, Density: 0.5, LabelNoise: 0.1}} {
		s.Updates = 1520
		jobs = append(jobs, runs(t, graphtest.Backend(t), tiny, 3, s)...)
		s.Seed = 10
		jobs = append(jobs, runs(t, graphtest.Accelerator(t), tiny, 3, s)...)
	}
	return jobs
}

// progressOf returns the updates that the store holds of each job.
func progressOf(s store.Store, jobs []fit.Job) (each []int, total int) {
	for _, job := range jobs {
		update := updateOf(s, job)
		if must(s.Has(job.Key)) {
			update = job.Settings.Updates
		}
		each, total = append(each, update), total+update
	}
	return each, total
}

// The test runs itself as the victim. Checkpoints are written without pause, so that many kills fall inside a write.
// Each kill comes a random moment after the sweep passes a random point, so that on any machine they cover all of it.
func TestFiftyKills(t *testing.T) {
	jobs := everyKind(t)
	if os.Getenv(victimVariable) != "" {
		sweep.SetTimes(t, 2*time.Millisecond, time.Hour)
		fmt.Println("ready")
		must(sweep.Train(t.Context(), must(store.Default()), jobs))
		time.Sleep(time.Minute)
		return
	}
	want, s := neverStopped(t, jobs), storeIn(t, t.TempDir())
	all, rng := len(jobs)*jobs[0].Settings.Updates, rand.New(rand.NewPCG(8, 50))
	var before []int
	var total int
	midRun := map[bool]int{}
	for kill := range 50 {
		victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFiftyKills$")
		var complaints strings.Builder
		victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"=1"), &complaints
		out := bufio.NewReader(must(victim.StdoutPipe()))
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := out.ReadString('\n')
		point := int((float64(kill) + rng.Float64()) / 52 * float64(all))
		for deadline := time.Now().Add(time.Minute); total < point && time.Now().Before(deadline); _, total = progressOf(s, jobs) {
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(time.Duration(rng.Int64N(int64(20 * time.Millisecond))))
		_ = victim.Process.Kill()
		if err := victim.Wait(); line != "ready\n" || total < point || victim.ProcessState.Exited() {
			t.Fatalf("kill %d: the victim ended with %v at update %d of %d: %s%s", kill, err, total, point, line, &complaints)
		}
		var after []int
		after, total = progressOf(s, jobs)
		for i, job := range jobs {
			if before != nil && after[i] < before[i] {
				t.Fatalf("kill %d: run %d went back from update %d to %d", kill, i, before[i], after[i])
			}
			if after[i] > 0 && after[i] < job.Settings.Updates {
				midRun[job.Stacks()]++
			}
		}
		before = after
	}
	count := must(sweep.Train(t.Context(), s, jobs))
	held := must(s.List(t.Context())).ByKind()
	t.Logf("the kills met %d runs alone and %d in stacks midway, and cut %d writes short", midRun[false], midRun[true], len(held[store.Unfinished]))
	if count.Updates != int64(all-total) || midRun[false] < 10 || midRun[true] < 10 {
		t.Errorf("%d updates were left and %d were taken, or too few kills fell inside a run", all-total, count.Updates)
	}
	if !cmp.Equal(outcomesIn(s, jobs), want) {
		t.Error("the runs differ from those of a sweep that was never stopped")
	}
	if found := must(s.Prune(t.Context(), store.Pruning{DryRun: true})); slices.ContainsFunc(found, func(e store.Entry) bool { return e.Kind == store.Damaged }) {
		t.Errorf("the kills damaged entries:\n%s", found)
	}
}
