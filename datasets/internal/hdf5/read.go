package hdf5

import (
	"errors"
	"fmt"
)

// Unreadable is a dataset that is sound, but whose values cannot be had. Its text gives the remedy.
type Unreadable struct{ error }

// maxCompression is twice what deflate can reach. More values than that for each stored byte are only claimed.
const maxCompression = 2064

// Read returns, in the file's order, count values along each axis of a numeric dataset, from start in steps of stride.
// A complex value is a real part and then an imaginary one.
func (f File) Read(path string, start, stride, count []int64) (values []float64, err error) {
	err = do(func(k *call) {
		dataset := k.own(c.H5Oopen(f.handle, path, 0))
		stored := k.own(c.H5Dget_type(dataset))
		if f.checkStorage(k, dataset, c.H5Tget_size(stored), count); k.err != nil {
			return
		}
		if checkChunks(k, dataset, start, stride, count); k.err != nil {
			return
		}
		names, memory := parts(stored), double
		if len(names) == 2 {
			memory = k.own(c.H5Tcreate(compoundClass, 16))
			k.check(c.H5Tinsert(memory, names[0], 0, double))
			k.check(c.H5Tinsert(memory, names[1], 8, double))
		}
		var fileSpace, memorySpace id // A scalar is read whole.
		if len(count) > 0 {
			fileSpace, memorySpace = k.own(c.H5Dget_space(dataset)), k.own(c.H5Screate_simple(int32(len(count)), count, nil))
			k.check(c.H5Sselect_hyperslab(fileSpace, 0, start, stride, count, nil))
		}
		if k.err == nil {
			values = make([]float64, max(len(names), 1)*int(product(count)))
			k.check(c.H5Dread(dataset, memory, memorySpace, fileSpace, 0, values))
		}
	})
	return values, err
}

func product[N int | int64](lengths []N) float64 {
	total := 1.0
	for _, n := range lengths {
		total *= float64(n)
	}
	return total
}

// checkStorage refuses a read that the file's bytes cannot hold. The library would answer it with fill values.
func (f File) checkStorage(k *call, dataset id, valueSize int, count []int64) {
	creation := k.own(c.H5Dget_create_plist(dataset))
	if c.H5Pget_external_count(creation) > 0 {
		k.fail(Unreadable{errors.New("its values are kept in other files: save them in this one")})
	}
	room, filters := min(float64(c.H5Dget_storage_size(dataset)), float64(f.size)), k.check(c.H5Pget_nfilters(creation))
	for i := range filters {
		if filter := k.check(c.H5Pget_filter2(creation, uint32(i), 0, 0, 0, 0, 0, 0)); c.H5Zfilter_avail(filter) <= 0 {
			k.fail(Unreadable{fmt.Errorf("it is compressed with HDF5 filter %d, which is not installed: set HDF5_PLUGIN_PATH to a folder that has it, or save the file with gzip or LZF", filter)})
		}
	}
	needed := product(count)
	if filters > 0 { // Each chunk is unpacked whole.
		room *= maxCompression
		needed = max(needed, product(k.lengths(func(into []int64) int32 { return c.H5Pget_chunk(creation, maxRank, into) })))
	}
	if needed*float64(valueSize) > room {
		k.fail(Unreadable{errors.New("the file stores fewer values than that, so some were never written or lie in other files: write them, or choose those that were with --trajectories or --snapshots")})
	}
}

// checkChunks refuses a read that reaches a chunk which was never written, as a simulation that crashed leaves them.
func checkChunks(k *call, dataset id, start, stride, count []int64) {
	chunk, corner := make([]int64, maxRank), make([]int64, len(count))
	if rank := c.H5Pget_chunk(k.own(c.H5Dget_create_plist(dataset)), maxRank, chunk); rank < 1 || int(rank) != len(count) {
		return // It is not stored in chunks.
	}
	var written func(axis int) bool
	written = func(axis int) bool {
		if axis == len(count) {
			var size uint64
			return c.H5Dget_chunk_storage_size(dataset, corner, &size) >= 0 && size > 0
		}
		corner[axis] = -1
		for i := range count[axis] {
			if next := (start[axis] + i*stride[axis]) / chunk[axis] * chunk[axis]; next != corner[axis] {
				if corner[axis] = next; !written(axis + 1) {
					return false
				}
			}
		}
		return true
	}
	if !written(0) {
		k.fail(Unreadable{fmt.Errorf("its values from index %v were never written: write them, or choose those that were with --trajectories or --snapshots", corner)})
	}
}
