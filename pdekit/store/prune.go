package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pdekit/lab/pdekit/progress"
)

// Pruning chooses the sound entries that [Store.Prune] removes. The zero value chooses none.
type Pruning struct {
	// Kinds chooses the entries of these kinds, and Unused those that have not been used for this long.
	// With both, an entry must meet both.
	Kinds  []Kind
	Unused time.Duration
	// All chooses every entry.
	All bool
	// DryRun removes nothing.
	DryRun bool
}

// abandoned is the age at which an unfinished file has no writer, even by the clock of another machine.
const abandoned = time.Hour

func (p Pruning) check(entries Entries) error {
	if p.Unused < 0 {
		return fmt.Errorf("an entry cannot be unused for %v: give a time above zero", p.Unused)
	}
	if p.All && (len(p.Kinds) > 0 || p.Unused > 0) {
		return errors.New("all entries and only some were chosen: choose one or the other")
	}
	known := []Kind{Run, Checkpoint, Score, Fit, Pointer, Solved, Other, Damaged, Unfinished}
	for _, kind := range p.Kinds {
		if !slices.Contains(known, kind) && !slices.ContainsFunc(entries, func(e Entry) bool { return e.Kind == kind }) {
			return fmt.Errorf("there is no kind of entry %q: the kinds are %v", kind, known)
		}
	}
	return nil
}

func (p Pruning) chooses(e Entry) bool {
	switch {
	case e.Kind == Unfinished:
		return time.Since(e.Used) > abandoned
	case e.Kind == Damaged || p.All:
		return true
	case len(p.Kinds) > 0 && !slices.Contains(p.Kinds, e.Kind):
		return false
	case p.Unused > 0:
		return time.Since(e.Used) > p.Unused
	}
	return len(p.Kinds) > 0
}

// Prune removes the chosen entries, every damaged one, and what killed writers left over an hour ago. It returns
// what it removed, which is only ever among the files of [Store.List].
func (s Store) Prune(ctx context.Context, p Pruning) (Entries, error) {
	entries, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.check(entries); err != nil {
		return nil, err
	}
	task := progress.Start(ctx, "Pruning the store", int64(len(entries)))
	defer task.Finish()
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	taken := make([]bool, len(entries))
	for i := 0; i < len(entries) && inner.Err() == nil; i++ {
		group.Go(func() (err error) {
			taken[i], err = s.prune(&entries[i], p)
			task.Add(1)
			return err
		})
	}
	err = cmp.Or(group.Wait(), context.Cause(ctx))
	removed := Entries{}
	for i, e := range entries {
		if taken[i] {
			removed = append(removed, e)
		}
	}
	return removed, err
}

// filesAtOnce hides the wait for a disk or a network.
const filesAtOnce = 16

// prune removes one entry if it is chosen or turns out to be damaged, and says whether it is.
func (s Store) prune(e *Entry, p Pruning) (taken bool, err error) {
	if !p.chooses(*e) && e.Kind != Unfinished {
		content, err := readShared(e.Path)
		if err != nil && !gone(err) {
			return false, s.explain(reading, err)
		}
		if _, sound := unseal(e.key, content); err == nil && !sound {
			e.Kind = Damaged
		}
	}
	if taken = p.chooses(*e); taken && !p.DryRun {
		err = s.remove(e.Path)
	}
	return taken && err == nil, err
}
