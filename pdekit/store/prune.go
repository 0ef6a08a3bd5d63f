package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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
	known := []Kind{Run, Checkpoint, Score, Fit, Other, Damaged, Unfinished}
	for _, kind := range p.Kinds {
		if !slices.Contains(known, kind) && entries.ByKind()[kind] == nil {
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
	task := progress.Start(ctx, "Checking the store", int64(len(entries)))
	defer task.Finish()
	removed := Entries{}
	for _, e := range entries {
		if err := context.Cause(ctx); err != nil {
			return removed, err
		}
		if task.Add(1); !p.chooses(e) && e.Kind != Unfinished {
			content, err := readShared(e.Path)
			if err != nil && !gone(err) {
				return removed, s.explain(reading, err)
			}
			if _, sound := unseal(e.key, content); err == nil && !sound {
				e.Kind = Damaged
			}
		}
		if !p.chooses(e) {
			continue
		}
		if !p.DryRun {
			if err := s.remove(e.Path); err != nil {
				return removed, err
			}
		}
		removed = append(removed, e)
	}
	return removed, nil
}
