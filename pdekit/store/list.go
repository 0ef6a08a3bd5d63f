package store

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pdekit/lab/pdekit/table"
)

// Entry describes one of the store's files.
type Entry struct {
	Path  string `json:"path"`
	Kind  Kind   `json:"kind"`
	Bytes int64  `json:"bytes"`
	// Used is when it was last written or read, to within an hour.
	Used time.Time `json:"used"`
	key  Key
}

// Entries are some of a store's files.
type Entries []Entry

// List returns the store's own files, and none of whatever else its folder holds. It follows no link inside the
// folder. It reads only each entry's first line, so damage further in shows only to [Store.Prune].
func (s Store) List(ctx context.Context) (Entries, error) {
	folders, err := os.ReadDir(s.dir)
	if err != nil && !gone(err) {
		return nil, s.explain(reading, err)
	}
	entries := Entries{}
	for _, folder := range folders {
		if !folder.IsDir() || !folderName.MatchString(folder.Name()) {
			continue
		}
		files, err := os.ReadDir(filepath.Join(s.dir, folder.Name()))
		if err != nil && !gone(err) {
			return nil, s.explain(reading, err)
		}
		for _, file := range files {
			if !file.Type().IsRegular() || !entryName.MatchString(file.Name()) && !unfinishedName.MatchString(file.Name()) {
				continue
			}
			if entry, err := s.describe(folder.Name(), file); err == nil {
				entries = append(entries, entry)
			} else if !gone(err) {
				return nil, s.explain(reading, err)
			}
		}
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (s Store) describe(folder string, file fs.DirEntry) (Entry, error) {
	info, err := file.Info()
	if err != nil {
		return Entry{}, err
	}
	e := Entry{Path: filepath.Join(s.dir, folder, file.Name()), Kind: Unfinished, Bytes: info.Size(), Used: info.ModTime()}
	if name := entryName.FindStringSubmatch(file.Name()); name != nil {
		_, _ = hex.Decode(e.key[:], []byte(folder+name[1])) // The patterns admit only hexadecimal.
		e.Kind, err = kindIn(e.Path)
	}
	return e, err
}

func kindIn(path string) (Kind, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	start, err := io.ReadAll(io.LimitReader(file, longestHeader))
	kind := Damaged
	if line := header.FindSubmatch(start); line != nil {
		kind = Kind(line[1])
	}
	return kind, errors.Join(err, file.Close())
}

// Bytes returns their total size.
func (entries Entries) Bytes() (total int64) {
	for _, e := range entries {
		total += e.Bytes
	}
	return total
}

// ByKind sorts them into kinds.
func (entries Entries) ByKind() map[Kind]Entries {
	kinds := map[Kind]Entries{}
	for _, e := range entries {
		kinds[e.Kind] = append(kinds[e.Kind], e)
	}
	return kinds
}

// Table gives the number and size of each kind, and the span of days on which its entries were last used.
func (entries Entries) Table() table.Table {
	t := table.Table{Header: []string{"kind", "entries", "MB", "last used from", "to"}}
	add := func(name string, some Entries) {
		byUse := func(a, b Entry) int { return a.Used.Compare(b.Used) }
		first, last := "", ""
		if len(some) > 0 {
			first, last = slices.MinFunc(some, byUse).Used.Format(time.DateOnly), slices.MaxFunc(some, byUse).Used.Format(time.DateOnly)
		}
		t.Rows = append(t.Rows, []string{name, fmt.Sprint(len(some)), fmt.Sprintf("%.3f", float64(some.Bytes())/1e6), first, last})
	}
	kinds := entries.ByKind()
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		add(string(kind), kinds[kind])
	}
	add("total", entries)
	return t
}

// Parts returns what a notebook shows.
func (entries Entries) Parts() []fmt.Stringer { return []fmt.Stringer{entries.Table()} }

func (entries Entries) String() string { return entries.Table().String() }
