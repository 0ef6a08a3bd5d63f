// Package setup installs programs, once each, in a folder that is private to pdekit.
package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Cache returns pdekit's folder within the user's cache folder.
func Cache() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the notebooks' tools (%w): set HOME to a folder that you can write to", err)
	}
	if strings.Contains(cache, ":") {
		return "", fmt.Errorf("the notebooks' tools cannot go on PATH from %s, which has a colon in it: set XDG_CACHE_HOME to another folder", cache)
	}
	return filepath.Join(cache, "pdekit"), nil
}

// A Package is the name of one installation's folder. A new version takes a new name.
type Package string

// Dir returns the package's folder, under the user's cache folder, and whether an installation
// there has finished.
func (p Package) Dir() (dir string, installed bool, err error) {
	cache, err := Cache()
	if err != nil {
		return "", false, err
	}
	dir = filepath.Join(cache, "tools", string(p))
	_, err = os.Stat(marker(dir))
	return dir, err == nil, nil
}

// marker names the file that is written last, so that a half-made folder is never used.
func marker(dir string) string { return filepath.Join(dir, ".installed") }

// Ensure returns the package's folder, after calling install to create it if it is missing or
// unfinished. Of several processes that need it at once, one installs and the others wait.
func (p Package) Ensure(ctx context.Context, install func(dir string) error) (string, error) {
	dir, installed, err := p.Dir()
	if err != nil || installed {
		return dir, err
	}
	return dir, Locked(ctx, dir, func() error {
		if _, installed, err := p.Dir(); err != nil || installed {
			return err
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := install(dir); err != nil {
			return err
		}
		return os.WriteFile(marker(dir), nil, 0o644)
	})
}

// Locked calls work while no other process or goroutine holds the lock on path.
func Locked(ctx context.Context, path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("cannot install the notebooks' tools (%w): set XDG_CACHE_HOME to a folder that you can write to", err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

// Prepend returns the environment entry that puts dirs first in a variable's list of folders.
func Prepend(variable string, dirs ...string) string {
	return variable + "=" + strings.Join(append(dirs, filepath.SplitList(os.Getenv(variable))...), string(filepath.ListSeparator))
}

// Command returns a command that is interrupted when ctx ends, and killed if it lingers.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// Output runs cmd and returns its standard output, trimmed. An error quotes the command's last words.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, LastLines(stdout.String()+stderr.String(), 20))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// LastLines returns the last n lines of text.
func LastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
