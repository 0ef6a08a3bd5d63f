package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Root may write anywhere, so root runs this test as nobody.
func TestAStoreWithoutWritePermissionIsReadAndNotChanged(t *testing.T) {
	s, key := in(t.TempDir()), KeyOf("test")
	check(t, Put(s, key, 7))
	folders := []string{filepath.Dir(s.path(key)), s.dir, filepath.Dir(s.dir)}
	chmod := func(mode os.FileMode) {
		for _, folder := range folders {
			check(t, os.Chmod(folder, mode))
		}
	}
	check(t, os.Chmod(s.path(key), 0o444))
	chmod(0o555)
	defer chmod(0o755)
	if os.Geteuid() == 0 {
		check(t, syscall.Seteuid(65534))
		defer func() { check(t, syscall.Seteuid(0)) }()
	}

	if value, _, err := Get[int](s, key); value != 7 {
		t.Errorf("got %v, %v", value, err)
	}
	_, pruned := s.Prune(t.Context(), Pruning{All: true})
	for _, err := range []error{s.Writable(), Put(s, key, 8), Put(s, KeyOf("other"), 8), pruned} {
		if !errors.Is(err, syscall.EACCES) || !strings.Contains(err.Error(), s.dir+" is read-only") {
			t.Errorf("got %v", err)
		}
	}
}
