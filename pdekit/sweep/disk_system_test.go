//go:build system && linux

package sweep_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// The test runs itself again with mounts of its own, and there puts the store on a real disk of a few pages.
func TestADiskThatFillsOrIsReadOnly(t *testing.T) {
	const variable = "PDEKIT_TEST_DISK"
	dir := os.Getenv(variable)
	if dir == "" {
		inner := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		inner.Env = append(os.Environ(), variable+"="+t.TempDir())
		inner.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		if out, err := inner.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	mount := func(flags uintptr, options string) {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", flags, options); err != nil {
			t.Fatal(err)
		}
	}
	says := func(err error, want string) {
		t.Helper()
		if _, failed := errors.AsType[sweep.Failures](err); err == nil || failed || !strings.Contains(err.Error(), dir+" "+want) || !strings.Contains(err.Error(), "set PDEKIT_STORE") {
			t.Fatalf("got %v, want a store that %s", err, want)
		}
	}
	jobs := runs(t, graphtest.Backend(t), tiny, 7, fit.Settings{Updates: 40})
	want, s := neverStopped(t, jobs), storeIn(t, dir)
	sweep.SetTimes(t, 0, time.Hour)

	mount(0, "nr_blocks=4")
	must(sweep.Train(t.Context(), s, jobs[:3]))
	_, err := sweep.Train(t.Context(), s, jobs[:4])
	says(err, "is full")
	if held := must(s.List(t.Context())).ByKind(); len(held) != 2 || len(held[store.Run]) != 3 || updateOf(s, jobs[3]) != 1 {
		t.Fatalf("the full disk holds %v, want three runs and the one checkpoint that had room", held)
	}
	says(s.Writable(), "is full")

	mount(syscall.MS_REMOUNT, "nr_blocks=100")
	if count := must(sweep.Train(t.Context(), s, jobs[:6])); count != (sweep.Count{Trained: 3, Reused: 3, Updates: 119}) {
		t.Errorf("with room again, got %+v", count)
	}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*", "*"))) {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}

	mount(syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
	if count := must(sweep.Train(t.Context(), s, jobs[:6])); count.Reused != 6 || !cmp.Equal(outcomesIn(s, jobs[:6]), want[:6]) {
		t.Errorf("the runs differ, or the read-only store gave %+v", count)
	}
	count, err := sweep.Train(t.Context(), s, jobs)
	if says(err, "is read-only"); count.Updates != 0 {
		t.Errorf("%d updates were taken in vain", count.Updates)
	}
	_, err = s.Prune(t.Context(), store.Pruning{All: true})
	says(err, "is read-only")
}
