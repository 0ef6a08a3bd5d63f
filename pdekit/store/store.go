// Package store keeps results on disk under a digest of everything that produced them.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// header starts each entry and names the format's version. A SHA-256 of the key and the value follows,
// and then the value in gob's encoding.
const header = "pdekit result 1\n"

// Store is a folder of results. Any number of processes may use one at once.
type Store struct{ dir string }

// Default opens the store that PDEKIT_STORE names, or the one in the user's cache folder.
func Default() (Store, error) {
	if dir := os.Getenv("PDEKIT_STORE"); dir != "" {
		return Store{dir}, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Store{}, fmt.Errorf("there is no place for results (%w): set PDEKIT_STORE to a folder", err)
	}
	return Store{filepath.Join(cache, "pdekit", "store")}, nil
}

// Dir returns the store's folder.
func (s Store) Dir() string { return s.dir }

// Writable returns an error if results could not be kept, so that no work is done in vain.
func (s Store) Writable() error {
	file, err := s.create(filepath.Join(s.dir, "probe"))
	if err == nil {
		err = file.Cleanup()
	}
	return s.explain(err)
}

func (s Store) path(key Key) string {
	name := key.String()
	return filepath.Join(s.dir, name[:2], name[2:])
}

func (s Store) create(path string) (*renameio.PendingFile, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
}

func (s Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the result store %s (%w): set PDEKIT_STORE to a folder that you can write to and that has room", s.dir, err)
}

func seal(key Key, payload []byte) []byte {
	h := sha256.New()
	h.Write(key[:])
	h.Write(payload)
	return h.Sum([]byte(header))
}

func (s Store) read(key Key) (payload []byte, found bool, err error) {
	entry, err := os.ReadFile(s.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	start := len(header) + sha256.Size
	if err != nil || len(entry) < start || !bytes.Equal(entry[:start], seal(key, entry[start:])) {
		return nil, false, s.explain(err)
	}
	return entry[start:], true, nil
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
	err = gob.NewDecoder(bytes.NewReader(payload)).Decode(&value)
	return value, err == nil, s.explain(err)
}

// Put keeps a value under a key. The entry appears whole or not at all.
func Put[T any](s Store, key Key, value T) error {
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(value); err != nil {
		return err
	}
	file, err := s.create(s.path(key))
	if err != nil {
		return s.explain(err)
	}
	if _, err = file.Write(append(seal(key, payload.Bytes()), payload.Bytes()...)); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return s.explain(errors.Join(err, file.Cleanup()))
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
