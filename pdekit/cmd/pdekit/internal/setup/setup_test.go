package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func useEmptyCache(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
}

func TestEnsureInstallsOnce(t *testing.T) {
	useEmptyCache(t)
	var installs atomic.Int32
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			dir, err := Package("tool").Ensure(t.Context(), func(dir string) error {
				installs.Add(1)
				return os.MkdirAll(filepath.Join(dir, "bin"), 0o755)
			})
			if _, missing := os.Stat(filepath.Join(dir, "bin")); err != nil || missing != nil {
				t.Errorf("Ensure: %v, %v", err, missing)
			}
		})
	}
	users.Wait()
	if n := installs.Load(); n != 1 {
		t.Errorf("installed %d times", n)
	}
}

func TestEnsureStartsAfreshAfterFailure(t *testing.T) {
	useEmptyCache(t)
	const tool Package = "tool"
	cut := errors.New("cut off")
	if _, err := tool.Ensure(t.Context(), func(dir string) error { return errors.Join(os.Mkdir(dir, 0o755), cut) }); !errors.Is(err, cut) {
		t.Fatalf("got %v, want %v", err, cut)
	}
	if _, installed, _ := tool.Dir(); installed {
		t.Error("a failed installation counts as finished")
	}
	if _, err := tool.Ensure(t.Context(), func(dir string) error { return os.Mkdir(dir, 0o755) }); err != nil {
		t.Errorf("the half-made folder was not cleared: %v", err)
	}
}

func TestOutputQuotesFailure(t *testing.T) {
	_, err := Output(t.Context(), Command(t.Context(), "sh", "-c", "echo disk $((6*7)) is full >&2; exit 3"))
	if err == nil || !strings.Contains(err.Error(), "disk 42 is full") {
		t.Errorf("got %v, want the command's message", err)
	}
}

func ExampleOutput() {
	ctx := context.Background()
	fmt.Println(Output(ctx, Command(ctx, "echo", "ready")))
	// Output: ready <nil>
}
