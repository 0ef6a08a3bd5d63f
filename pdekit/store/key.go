package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/pdekit/lab/pdekit/field"
)

// Key is a SHA-256 digest of content.
type Key [sha256.Size]byte

// String returns the key in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

// KeyOf returns the key of a description, which starts with what kind of thing it is, and of the keys that it depends on.
func KeyOf(description string, parts ...Key) Key {
	h := sha256.New()
	h.Write(binary.AppendUvarint(nil, uint64(len(description))))
	h.Write([]byte(description))
	for _, part := range parts {
		h.Write(part[:])
	}
	return Key(h.Sum(nil))
}

// KeyOfValues returns the key of the exact bits of some numbers.
func KeyOfValues[T float32 | float64](values []T) Key {
	return sha256.Sum256(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0)))))
}

// KeyOfTrajectories returns the key of everything that t holds.
func KeyOfTrajectories(t field.Trajectories) Key {
	parts := []Key{KeyOfValues(t.Times), KeyOfValues(t.Values)}
	for _, name := range slices.Sorted(maps.Keys(t.Coefs)) {
		parts = append(parts, KeyOf(name, KeyOfValues(t.Coefs[name])))
	}
	if t.Masks != nil || t.Tasks != nil {
		parts = append(parts, KeyOf(fmt.Sprint("masks and tasks ", t.Tasks), KeyOfValues(t.Masks)))
	}
	return KeyOf(fmt.Sprint("trajectories ", t.Grid.N, t.Grid.Period, t.Grid.Origin, t.Grid.Y, t.Channels), parts...)
}
