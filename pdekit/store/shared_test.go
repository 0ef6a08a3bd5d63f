package store

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/pdekit/progress"
)

type noted struct{ notes []string }

func (*noted) Progress(progress.Report) {}
func (n *noted) Note(text string)       { n.notes = append(n.notes, text) }

func TestADamagedEntryIsNamedOnceAndMadeAgain(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	var heard noted
	s, err := Open(progress.With(t.Context(), &heard))
	check(t, err)
	bad, good := KeyOf("bad"), KeyOf("good")
	check(t, Put(s, bad, 1), Put(s, good, 2))
	// A whole entry under the wrong name is damaged too.
	entry, err := os.ReadFile(s.path(good))
	check(t, err, os.WriteFile(s.path(bad), entry, 0o600))
	found, err := s.Has(bad)
	check(t, err)
	var got []int
	for _, key := range []Key{bad, good, bad} {
		value, err := Memo(s, key, func() (int, error) { return 10 + len(got), nil })
		check(t, err)
		got = append(got, value)
	}
	if found || !slices.Equal(got, []int{10, 2, 10}) || len(heard.notes) != 1 || !strings.Contains(heard.notes[0], s.path(bad)+" is damaged") {
		t.Errorf("got %v, %v and the notes %q", found, got, heard.notes)
	}
}

func TestAReadOutlastsTheFaultsOfANetwork(t *testing.T) {
	s, key := in(t.TempDir()), KeyOf("test")
	check(t, Put(s, key, 7))
	defer func() { readFile = os.ReadFile }()
	for _, faults := range [][]syscall.Errno{{syscall.ENOENT}, {syscall.ESTALE, syscall.ESTALE}, {syscall.ENOENT, syscall.ESTALE}, {syscall.EIO}} {
		lasting := faults[0] == syscall.EIO
		readFile = func(path string) ([]byte, error) {
			if len(faults) == 0 {
				return os.ReadFile(path)
			}
			err := &fs.PathError{Op: "read", Path: path, Err: faults[0]}
			faults = faults[1:]
			return nil, err
		}
		if value, _, err := Get[int](s, key); (value == 7) == lasting || (err != nil) != lasting {
			t.Errorf("got %v, %v", value, err)
		}
	}
}

func TestWritersReadersAndPrunersAtOnce(t *testing.T) {
	var heard noted
	s := Store{t.TempDir(), &notes{ctx: progress.With(t.Context(), &heard)}}
	var group errgroup.Group
	for writer := range 4 {
		group.Go(func() error {
			for i := range 25 {
				key := KeyOf(fmt.Sprint(i % 2))
				if err := Put(s, key, slices.Repeat([]int{writer}, 5000)); err != nil {
					return err
				}
				if got, found, err := Get[[]int](s, key); err != nil || found && (len(got) != 5000 || slices.Min(got) != slices.Max(got)) {
					return fmt.Errorf("an entry was read in part: %w", err)
				}
				if removed, err := s.Prune(t.Context(), Pruning{All: writer == 0}); err != nil || writer > 0 && len(removed) > 0 {
					return fmt.Errorf("removed %v: %w", removed, err)
				}
			}
			return nil
		})
	}
	if check(t, group.Wait()); heard.notes != nil {
		t.Errorf("got the notes %q", heard.notes)
	}
}
