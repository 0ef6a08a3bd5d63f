//go:build system

package slurm_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// awkward would trouble a shell, sbatch's patterns for file names, or a directive in a script.
const awkward = "it's $(touch ran) `touch ran`; \"%j\" \\\n#SBATCH"

func program(name string) string { return filepath.Join(os.Getenv(programsVariable), name) }

// newStore moves to an empty folder, with an empty store that is named relative to it.
func newStore(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PDEKIT_STORE", "store "+awkward)
	t.Setenv("PDEKIT_SCALE", "smoke")
}

// jobs returns the name of each array that Slurm has been given, the oldest first.
func jobs(t *testing.T) (names []string) {
	for _, line := range slices.Sorted(strings.Lines(ask(t, "squeue", "--noheader", "--states=all", "--format=%.9F %j"))) {
		names = append(names, strings.Fields(line)[1])
	}
	return slices.Compact(names)
}

func fileOf(job, name string) string {
	return filepath.Join(os.Getenv("PDEKIT_STORE"), "slurm", "0", job, name)
}

func sharesOf(t *testing.T, job string) [][]string {
	return decode[struct{ Shares [][]string }](t, string(must(os.ReadFile(fileOf(job, "plan.json"))))).Shares
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

// untrained returns those of a task's runs that are not in the store.
func untrained(share []string) []string {
	s := must(store.Default())
	return slices.DeleteFunc(slices.Clone(share), func(name string) bool {
		pointer, found, _ := store.Get[sweep.Pointer](s, store.Key(must(hex.DecodeString(name))))
		return found && must(s.Has(pointer.Key))
	})
}

// cancelMidway cancels the first task of job 1 once it has trained a run, and returns its share.
func cancelMidway(t *testing.T) []string {
	await(t, "a job", func() bool { return len(jobs(t)) > 0 })
	share := sharesOf(t, jobs(t)[0])[0]
	await(t, "a first run", func() bool { return len(untrained(share)) < len(share) })
	ask(t, "scancel", "1_0")
	return share
}

// checkResubmitted checks that the second array had just these runs.
func checkResubmitted(t *testing.T, missing []string) {
	t.Helper()
	got := slices.Concat(sharesOf(t, jobs(t)[1])...)
	if diff := cmp.Diff(slices.Sorted(slices.Values(missing)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("the second array is not what was missing: %s", diff)
	}
}

type result struct {
	Rows            []map[string]any
	Protocols       map[string]any
	Trained, Reused int
}

func TestACommandSurvivesAKillAndACancelledTask(t *testing.T) {
	startSlurm(t)
	study := strings.Fields("run headline --json --set family=burgers --set density=1 --set epochs=80")
	newStore(t)
	local := decode[result](t, ask(t, program("pdekit"), study...))

	newStore(t)
	submit := func() *process {
		return start(t, program("pdekit"), append(study, "--slurm", "--tasks=3", "--partition=short", "--account=lab", "--time=7", "--sbatch=--comment="+awkward)...)
	}
	ask(t, "scontrol", "update", "PartitionName=short", "State=DOWN")
	first := submit()
	await(t, "the submission", func() bool { return strings.Contains(first.said(), "Submitted job 1 (runs: 20, tasks: 3)") })
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if got, want := ask(t, "squeue", "--noheader", "--format=%i %P %a %l %k"), "1_[0-2] short lab 7:00 "+awkward+"\n"; got != want {
		t.Errorf("the queue has %q, want %q", got, want)
	}
	second := submit()
	await(t, "the reason for waiting", func() bool { return strings.Contains(second.said(), "PartitionDown") })
	ask(t, "scontrol", "update", "PartitionName=short", "State=UP")
	share := cancelMidway(t)
	second.finish(t, 1, "Following job 1,", "Task 1_0 was cancelled", "Interrupted.", "only what is missing")
	missing := untrained(share)

	merged := decode[result](t, submit().finish(t, 0))
	checkResubmitted(t, missing)
	if diff := cmp.Diff(local.Rows, merged.Rows); diff != "" || len(local.Rows) != 6 || merged.Trained != len(missing) || merged.Reused != 20-len(missing) {
		t.Errorf("with %d missing, %d were trained and %d reused: %s", len(missing), merged.Trained, merged.Reused, diff)
	}
	for _, again := range []string{submit().finish(t, 0), ask(t, program("pdekit"), study...)} {
		if got := decode[result](t, again); got.Trained != 0 || !cmp.Equal(got.Rows, local.Rows) || len(jobs(t)) != 2 {
			t.Errorf("with nothing missing, got %+v and the jobs %v", got, jobs(t))
		}
	}
	for _, path := range []string{"ran", fileOf(jobs(t)[0], "program")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is there", path)
		}
	}
}

func TestACellSurvivesACancelledTask(t *testing.T) {
	startSlurm(t)
	newStore(t)
	local := ask(t, program("cell"))

	newStore(t)
	first := start(t, program("cell"), "main")
	share := cancelMidway(t)
	first.finish(t, 1, "Task 1_0 was cancelled", "Interrupted.")
	missing := untrained(share)
	if merged := ask(t, program("cell"), "main"); merged != local || !strings.Contains(local, "printed last") {
		t.Errorf("got\n%swant\n%s", merged, local)
	}
	checkResubmitted(t, missing)
	if len(jobs(t)) != 3 {
		t.Fatalf("got the jobs %v, want two for the first study and one for the second", jobs(t))
	}
	if log := string(must(os.ReadFile(fileOf(jobs(t)[2], "task-0.log")))); !strings.Contains(log, "1 trained now") || strings.Contains(log, "shown") || strings.Contains(log, "printed") {
		t.Errorf("a task wrote %q", log)
	}
}

func writeTable(t *testing.T, name string, slope float64) {
	text := "heat,place,burn\n"
	for row := range 300 {
		heat, place := math.Sin(float64(row)), math.Cos(float64(7*row))
		text += fmt.Sprintf("%.3f,%.3f,%.3f\n", heat, place, slope*heat+place*place)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestAPriceAndWhatCanGoWrong(t *testing.T) {
	startSlurm(t)
	name := "table " + awkward + ".csv"
	price := func(more ...string) *process {
		return start(t, program("pdekit"), slices.Concat([]string{"price", name, "--auxiliary", ""}, strings.Fields("--json --target burn --monotone heat=+ --free place --screen-signs"), more)...)
	}
	newStore(t)
	writeTable(t, name, 1)
	local := decode[result](t, price().finish(t, 0))
	newStore(t)
	writeTable(t, name, 1)
	if diff := cmp.Diff(local, decode[result](t, price("--slurm", "--tasks=2").finish(t, 0))); diff != "" || len(jobs(t)) != 1 || local.Trained == 0 {
		t.Errorf("after the jobs %v: %s", jobs(t), diff)
	}

	writeTable(t, name, 2)
	price("--slurm", "--partition=absent").finish(t, 1, "nothing was submitted", "invalid partition")
	ask(t, "scontrol", "update", "PartitionName=main", "State=DOWN")
	twins := []*process{price("--slurm", "--tasks=1"), price("--slurm", "--tasks=1")}
	for _, twin := range twins {
		await(t, "the submission", func() bool { return strings.Contains(twin.said(), "job") })
	}
	if len(jobs(t)) != 2 {
		t.Fatalf("two commands at once left the jobs %v", jobs(t))
	}
	writeTable(t, name, 3)
	unseen := price("--slurm", "--tasks=1")
	await(t, "the submission", func() bool { return len(jobs(t)) == 3 })
	if err := os.Symlink("absent/log", fileOf(jobs(t)[2], "task-0.log")); err != nil {
		t.Fatal(err)
	}
	ask(t, "scontrol", "update", "PartitionName=main", "State=UP")
	for _, twin := range twins {
		twin.finish(t, 1, "failed", "not the study that was submitted")
	}
	unseen.finish(t, 1, "left no log", "PDEKIT_STORE")

	start(t, program("pdekit"), "run", "headline", "--slurm", "--gpus=1", "--tasks=1").finish(t, 1, "was given a GPU", "GOMLX_BACKEND=go")
}

// The recipe has two stages, so the nodes must also agree with this machine on what the first one chose.
func TestAnotherKindOfNodeGivesItsResult(t *testing.T) {
	startSlurm(t)
	type ran struct {
		Rows []struct {
			Arm, Chosen string
			Error       float64
		}
		Elsewhere string
		Trained   int
	}
	study := strings.Fields("run recipe --json --set epochs=1")
	newStore(t)
	local := decode[ran](t, ask(t, program("pdekit"), study...))
	newStore(t)
	merged := decode[ran](t, ask(t, program("pdekit"), append(study, "--slurm", "--partition=other", "--tasks=2")...))
	if diff := cmp.Diff(local.Rows, merged.Rows, cmpopts.EquateApprox(1e-3, 0)); diff != "" || merged.Trained != local.Trained || !strings.Contains(merged.Elsewhere, "stock kernels") {
		t.Errorf("got %+v: %s", merged, diff)
	}
	if again := decode[ran](t, start(t, program("pdekit"), study...).finish(t, 0, "--shard 0/1")); !cmp.Equal(local, again) {
		t.Errorf("without Slurm, got %+v, want %+v", again, local)
	}
}
