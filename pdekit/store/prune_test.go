package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

type kinded Kind

func (k kinded) StoreKind() Kind { return Kind(k) }

const day = 24 * time.Hour

// stocked returns a store with files of every sort, and the name of each by its path.
func stocked(t *testing.T) (Store, map[string]string) {
	s, names := in(t.TempDir()), map[string]string{}
	age := func(path, name string) {
		if names[path] = name; strings.HasPrefix(name, "old") {
			check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-10*day)))
		}
	}
	for name, kind := range map[string]Kind{"run": Run, "old-run": Run, "old-but-read": Run, "score": Score, "old-score": Score, "empty": Run, "cut": Run} {
		check(t, Put(s, KeyOf(name), kinded(kind)))
		age(s.path(KeyOf(name)), name)
	}
	_, err := s.Has(KeyOf("old-but-read"))
	check(t, err, os.Truncate(s.path(KeyOf("empty")), 0), os.Truncate(s.path(KeyOf("cut")), 54))
	for _, name := range []string{"writing", "old-writing"} {
		file, err := create(s.path(KeyOf(name)))
		check(t, err, file.Close())
		age(file.Name(), name)
	}
	return s, names
}

func TestWhatPruningRemoves(t *testing.T) {
	for want, p := range map[string]Pruning{
		"":                  {},
		"old-run old-score": {Unused: 9 * day},
		"old-score score":   {Kinds: []Kind{Score}},
		"old-run":           {Kinds: []Kind{Run, Fit}, Unused: day},
		"old-but-read old-run old-score run score": {All: true},
	} {
		s, names := stocked(t)
		wanted := slices.Sorted(slices.Values(strings.Fields(want + " cut empty old-writing")))
		for _, p.DryRun = range []bool{true, false} {
			removed, err := s.Prune(t.Context(), p)
			check(t, err)
			var got []string
			for _, e := range removed {
				got = append(got, names[e.Path])
			}
			if slices.Sort(got); !slices.Equal(got, wanted) {
				t.Errorf("%+v: removed %v, want %v", p, got, wanted)
			}
			for path, name := range names {
				if _, err := os.Stat(path); (err != nil) != (!p.DryRun && slices.Contains(wanted, name)) {
					t.Errorf("%+v: %s gives %v", p, name, err)
				}
			}
		}
	}
}

func TestAPruningThatMakesNoSenseRemovesNothing(t *testing.T) {
	s, names := stocked(t)
	for _, p := range []Pruning{{Unused: -day}, {All: true, Unused: day}, {Kinds: []Kind{"runs"}}} {
		_, err := s.Prune(t.Context(), p)
		if left, _ := s.List(t.Context()); err == nil || len(left) != len(names) {
			t.Errorf("%+v: got %v, and %d files are left", p, err, len(left))
		}
	}
}

// The folder is as if PDEKIT_STORE named a home folder, git's objects, or a store that a later release shares.
func TestPruningLeavesWhatIsNotTheStores(t *testing.T) {
	s, elsewhere, key := in(t.TempDir()), in(t.TempDir()), KeyOf("test")
	check(t, Put(elsewhere, key, 1), Put(s, KeyOf("own"), 1))
	entry, err := os.ReadFile(elsewhere.path(key))
	check(t, err)
	digits := strings.Repeat("c", 62)
	others := []string{elsewhere.path(key)}
	for _, name := range []string{
		"thesis.tex", digits + suffix, "ab/" + digits, "ab/" + digits + ".pdekit2", "ab/" + digits + ".pdekit10", "ab/" + digits + suffix + ".bak",
		"ab/." + digits + "123", "ab/.nfs0001", "ab/notes" + suffix, "backup/ab/" + digits + suffix, "zz/" + digits + suffix, "ac/" + digits + suffix + "/inside",
	} {
		path := filepath.Join(s.dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, entry, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-day)))
		others = append(others, path)
	}
	link := filepath.Join(s.dir, "ab", digits+suffix)
	check(t, os.Symlink(filepath.Dir(elsewhere.path(key)), filepath.Dir(s.path(key))), os.Symlink(elsewhere.path(key), link))
	if removed, err := s.Prune(t.Context(), Pruning{All: true}); len(removed) != 1 || removed[0].Path != s.path(KeyOf("own")) {
		t.Errorf("removed %v, %v", removed, err)
	}
	for _, path := range append(others, link) {
		_, err := os.Lstat(path)
		check(t, err)
	}
}

func TestAKindIsOneWord(t *testing.T) {
	for _, kind := range []kinded{"", "two words", "run\nmore"} {
		if err := Put(in(t.TempDir()), KeyOf("test"), kind); err == nil {
			t.Errorf("%q was taken", kind)
		}
	}
}

func ExampleStore_Prune() {
	dir, _ := os.MkdirTemp("", "store")
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, s := context.Background(), in(dir)
	_ = Put(s, KeyOf("square of 12"), 144)
	held, _ := s.List(ctx)
	old, _ := s.Prune(ctx, Pruning{Unused: 30 * 24 * time.Hour})
	all, _ := s.Prune(ctx, Pruning{All: true})
	fmt.Println(held[0].Kind, len(held), len(old), len(all))
	// Output: other 1 0 1
}
