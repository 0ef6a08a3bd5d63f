// Package store keeps results on disk under a digest of everything that produced them.
package store

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"github.com/pdekit/lab/pdekit/progress"
)

// Store is a folder of results. Any number of processes, on any number of machines, may use one at once.
// It takes no locks: an entry appears by a rename, and whoever writes one writes an equally good value.
type Store struct {
	dir   string
	notes *notes
}

// notes tells a listener of each damaged entry, once.
type notes struct {
	ctx  context.Context
	told sync.Map
}

// Open opens the store that PDEKIT_STORE names, or the one in the user's cache folder.
// The context's listener is told of each damaged entry that is met.
func Open(ctx context.Context) (Store, error) {
	dir := os.Getenv("PDEKIT_STORE")
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return Store{}, fmt.Errorf("there is no place for results (%w): set PDEKIT_STORE to a folder", err)
		}
		dir = filepath.Join(cache, "pdekit", "store")
	}
	return Store{dir, &notes{ctx: ctx}}, nil
}

// Default is [Open] with no listener.
func Default() (Store, error) { return Open(context.Background()) }

// Dir returns the store's folder.
func (s Store) Dir() string { return s.dir }

// Writable returns an error if results could not be kept, so that no work is done in vain.
func (s Store) Writable() error {
	file, err := create(s.path(Key{}))
	if err == nil {
		_, err = file.WriteString(magic)
		err = errors.Join(err, file.Sync(), file.Cleanup())
	}
	return s.explain(writing, err)
}

func create(path string) (*renameio.PendingFile, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
}

const reading, writing = "read", "write to"

// explain names the cause of a failure and its remedy.
func (s Store) explain(action string, err error) error {
	if err == nil {
		return nil
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	switch {
	case errno == syscall.ENOSPC || errno == syscall.EDQUOT:
		return fmt.Errorf("the result store %s is full (%w), and what it holds is unharmed: make room, with `pdekit store prune` for one, or set PDEKIT_STORE to a folder that has some", s.dir, errno)
	case action == writing && (errno == syscall.EROFS || errors.Is(err, fs.ErrPermission)):
		return fmt.Errorf("the result store %s is read-only (%w), so nothing in it can change: set PDEKIT_STORE to a folder that you can write to, such as a copy of it", s.dir, errno)
	}
	return fmt.Errorf("cannot %s the result store %s (%w): set PDEKIT_STORE to a folder of your own", action, s.dir, err)
}

// readFile is a variable so that tests can give it the faults of a network.
var readFile = os.ReadFile

// readShared reads a file that another machine may have just written. NFS remembers that a name was absent until
// its folder is opened again, and calls a file stale if it is replaced during the read.
func readShared(path string) (content []byte, err error) {
	if content, err = readFile(path); errors.Is(err, fs.ErrNotExist) {
		for _, dir := range []string{filepath.Dir(filepath.Dir(path)), filepath.Dir(path)} {
			if folder, err := os.Open(dir); err == nil {
				_ = folder.Close()
			}
		}
		content, err = readFile(path)
	}
	for tries := 0; tries < 5 && errors.Is(err, syscall.ESTALE); tries++ {
		content, err = readFile(path)
	}
	return content, err
}

// read returns the encoded value of a sound entry, and marks the entry as used.
func (s Store) read(key Key) (payload []byte, found bool, err error) {
	path := s.path(key)
	entry, err := readShared(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, s.explain(reading, err)
	}
	if payload, found = unseal(key, entry); !found {
		if _, told := s.notes.told.LoadOrStore(key, true); !told {
			progress.Note(s.notes.ctx, fmt.Sprintf("The stored result %s is damaged. It is not used, and will be computed again.", path))
		}
		return nil, false, nil
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Hour {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // A store that is read-only is still good to read.
	}
	return payload, true, nil
}

// Has says whether there is a sound entry under a key.
func (s Store) Has(key Key) (bool, error) {
	_, found, err := s.read(key)
	return found, err
}

// Get returns the value under a key. A damaged entry counts as missing, so it is made again.
func Get[T any](s Store, key Key) (value T, found bool, err error) {
	payload, found, err := s.read(key)
	if !found {
		return value, false, err
	}
	if err := gob.NewDecoder(bytes.NewReader(payload)).Decode(&value); err != nil {
		return value, false, fmt.Errorf("the stored result %s is not a %T (%w): give each type of value keys of its own", s.path(key), value, err)
	}
	return value, true, nil
}

// Put keeps a value under a key. The entry appears whole or not at all.
// It is listed under the [Kind] that the value's StoreKind method returns, or else as [Other].
func Put[T any](s Store, key Key, value T) error {
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(value); err != nil {
		return err
	}
	kind := Other
	if named, ok := any(value).(interface{ StoreKind() Kind }); ok {
		kind = named.StoreKind()
	}
	if header.FindString(kind.header()) != kind.header() {
		return fmt.Errorf("%q cannot be a kind of entry: use 1 to 32 lower-case letters", kind)
	}
	file, err := create(s.path(key))
	if err != nil {
		return s.explain(writing, err)
	}
	if _, err = file.Write(append(seal(key, kind.header(), payload.Bytes()), payload.Bytes()...)); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	_ = file.Cleanup() // What it leaves is pruned as unfinished.
	return s.explain(writing, err)
}

// Memo returns the value under a key, computing and keeping it first if it is missing.
func Memo[T any](s Store, key Key, compute func() (T, error)) (T, error) {
	value, found, err := Get[T](s, key)
	if found || err != nil {
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, Put(s, key, value)
}

// Delete removes the entry under a key, if there is one.
func (s Store) Delete(key Key) error { return s.remove(s.path(key)) }

func (s Store) remove(path string) error {
	if err := os.Remove(path); !gone(err) {
		return s.explain(writing, err)
	}
	return nil
}

// gone says whether an error only means that a file is no longer there, as when another process has removed it.
func gone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESTALE) }
