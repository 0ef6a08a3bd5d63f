package store

import (
	"bytes"
	"crypto/sha256"
	"path/filepath"
	"regexp"
)

// This file is format 1, which docs/store.md describes. The version ends each file's name and starts its content,
// so releases with different formats can share a folder.
const (
	suffix = ".pdekit1"
	magic  = "pdekit result 1 "
	// longestHeader has room for the magic, a kind and the newline.
	longestHeader = 64
)

var (
	header = regexp.MustCompile(`^` + magic + `([a-z]{1,32})\n`)
	// The names that the store gives: a folder, an entry in it, and an entry that is being written.
	folderName     = regexp.MustCompile(`^[0-9a-f]{2}$`)
	entryName      = regexp.MustCompile(`^([0-9a-f]{62})` + regexp.QuoteMeta(suffix) + `$`)
	unfinishedName = regexp.MustCompile(`^\.[0-9a-f]{62}` + regexp.QuoteMeta(suffix) + `[0-9]+$`)
)

// Kind says what an entry holds, in a word of lower-case letters.
type Kind string

// The kinds of entry that pdekit makes.
const (
	// Run is a trained network.
	Run Kind = "run"
	// Checkpoint is what an unfinished run needs to go on.
	Checkpoint Kind = "checkpoint"
	// Score is a run's error on one split.
	Score Kind = "score"
	// Fit is the predictions of one fit in a price study.
	Fit Kind = "fit"
	// Pointer leads to a run from any kind of machine.
	Pointer Kind = "pointer"
	// Solved is the solver's steps from a training set's snapshots.
	Solved Kind = "solved"
	// Other is a value that names no kind.
	Other Kind = "other"
)

// The kinds of file that hold nothing of use.
const (
	// Damaged is an entry that has changed since it was written.
	Damaged Kind = "damaged"
	// Unfinished is an entry that is being written, or whose writer was killed.
	Unfinished Kind = "unfinished"
)

func (k Kind) header() string { return magic + string(k) + "\n" }

func (s Store) path(key Key) string {
	name := key.String()
	return filepath.Join(s.dir, name[:2], name[2:]+suffix)
}

// seal returns what goes before an entry's payload: the header, and a SHA-256 of the key, the header and the payload.
func seal(key Key, header string, payload []byte) []byte {
	h := sha256.New()
	h.Write(key[:])
	h.Write([]byte(header))
	h.Write(payload)
	return h.Sum([]byte(header))
}

// unseal returns an entry's payload, and whether the entry is sound.
func unseal(key Key, entry []byte) (payload []byte, sound bool) {
	line := header.Find(entry[:min(len(entry), longestHeader)])
	start := len(line) + sha256.Size
	if line == nil || len(entry) < start {
		return nil, false
	}
	return entry[start:], bytes.Equal(entry[:start], seal(key, string(line), entry[start:]))
}
