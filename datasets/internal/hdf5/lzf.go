package hdf5

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

// filterClass is H5Z_class2_t.
type filterClass struct {
	version, id int32
	_, decodes  uint32 // whether it encodes, and whether it decodes
	name        *byte
	_, _        uintptr
	filter      uintptr
}

// lzfName outlives the registration, which keeps its address.
var lzfName = [...]byte{'l', 'z', 'f', 0}

// lzfClass is filter 32000, which h5py has and a stock libhdf5 lacks.
func lzfClass() *filterClass {
	return &filterClass{version: 1, id: 32000, decodes: 1, name: &lzfName[0], filter: purego.NewCallback(lzfFilter)}
}

// lzfFilter replaces a chunk with its decoding and returns the new size, or 0 for a failure.
// h5py's third setting is the size that a chunk must decode to.
func lzfFilter(_ uint32, settingCount int, settings *[3]uint32, size int, capacity *int, buffer **byte) int {
	chunk, ok := decodeLZF(unsafe.Slice(*buffer, size))
	if !ok || len(chunk) == 0 || settingCount >= 3 && settings[2] != 0 && int(settings[2]) != len(chunk) {
		return 0
	}
	decoded := c.H5allocate_memory(len(chunk), false)
	if decoded == nil {
		return 0
	}
	copy(unsafe.Slice(decoded, len(chunk)), chunk)
	c.H5free_memory(unsafe.Pointer(*buffer))
	*buffer, *capacity = decoded, len(chunk)
	return len(chunk)
}

// decodeLZF reads commands. A byte below 32 copies that many of the next bytes, and one more. Any other repeats earlier
// output: its top 3 bits are the length less 2, with a further byte added if they are 7, and its low 5 bits and the
// next byte are the distance less 1.
func decodeLZF(in []byte) (out []byte, ok bool) {
	out = make([]byte, 0, 2*len(in))
	for len(in) > 0 {
		command, rest := int(in[0]), in[1:]
		length := command >> 5
		if length == 0 {
			if len(rest) <= command {
				return nil, false
			}
			out, in = append(out, rest[:command+1]...), rest[command+1:]
			continue
		}
		if length == 7 && len(rest) > 0 {
			length, rest = length+int(rest[0]), rest[1:]
		}
		if len(rest) == 0 {
			return nil, false
		}
		from := len(out) - (command&31<<8 + int(rest[0]) + 1)
		if from < 0 {
			return nil, false
		}
		for i := range length + 2 {
			out = append(out, out[from+i])
		}
		in = rest[1:]
	}
	return out, true
}
