// Package hdf5 reads HDF5 files through libhdf5, which it loads on first use, so that a build needs no HDF5.
//
// It calls only functions that have one signature in versions 1.10.3 to 2.x. Every call holds one lock, since the
// library is usually built without its own.
package hdf5

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// PathVariable is the environment variable that names the library's file, in place of a search.
const PathVariable = "PDEKIT_HDF5"

const remedy = "install it with apt install libhdf5-dev, dnf install hdf5, brew install hdf5 or conda install -c conda-forge hdf5, or set " +
	PathVariable + " to the library's file"

// id is hid_t, a handle of any kind. It is negative after a failure, and zero asks for a default.
type id int64

// c holds the library's functions under their own names.
//
//nolint:revive // Each is looked up by its field's name.
var c struct {
	H5open                        func() int32
	H5Eset_auto2                  func(stack id, report, data uintptr) int32
	H5Ewalk2                      func(stack id, direction int32, visit, data uintptr) int32
	H5Fopen                       func(path string, flags uint32, access id) id
	H5Oopen                       func(parent id, path string, access id) id
	H5Iget_type, H5Idec_ref       func(id) int32
	H5Iget_name                   func(object id, name []byte, size int) int
	H5Literate                    func(group id, index, order int32, start, visit, data uintptr) int32
	H5Aiterate2                   func(object id, index, order int32, start, visit, data uintptr) int32
	H5Aopen                       func(object id, name string, access id) id
	H5Aget_type, H5Aget_space     func(id) id
	H5Aread                       func(attribute, memory id, into unsafe.Pointer) int32
	H5Dget_type, H5Dget_space     func(id) id
	H5Dget_create_plist           func(id) id
	H5Dget_storage_size           func(id) uint64
	H5Dget_chunk_storage_size     func(dataset id, corner []int64, size *uint64) int32
	H5Dread                       func(dataset, memory, memorySpace, fileSpace, transfer id, into []float64) int32
	H5Screate_simple              func(rank int32, lengths, most []int64) id
	H5Sget_simple_extent_dims     func(space id, lengths, most []int64) int32
	H5Sget_simple_extent_npoints  func(id) int64
	H5Sselect_hyperslab           func(space id, operation int32, start, stride, count, block []int64) int32
	H5Tget_class, H5Tget_nmembers func(id) int32
	H5Tis_variable_str            func(id) int32
	H5Tget_size                   func(id) int
	H5Tget_member_index           func(compound id, name string) int32
	H5Tcreate                     func(class int32, size int) id
	H5Tinsert                     func(compound id, name string, offset int, member id) int32
	H5Tvlen_create                func(id) id
	H5Pget_chunk                  func(creation id, rank int32, lengths []int64) int32
	H5Pget_nfilters               func(id) int32
	H5Pget_external_count         func(id) int32
	H5Pget_filter2                func(creation id, index uint32, flags, count, values, nameSize, name, config uintptr) int32
	H5Zfilter_avail               func(filter int32) int32
	H5Zregister                   func(*filterClass) int32
	H5Rdereference2               func(object, access id, kind int32, reference *uint64) id
	H5allocate_memory             func(size int, zeroed bool) *byte
	H5free_memory                 func(unsafe.Pointer) int32
}

// The handles of a float64 and of a reference to an object.
var double, objectReference id

// Library loads libhdf5, once, and returns its version and file name. The error says what to install.
var Library = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(PathVariable); path != "" {
		handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
		if err != nil {
			return "", fmt.Errorf("%s names no library that loads (%w): unset it, or %s", PathVariable, err, remedy)
		}
		return bind(handle, path)
	}
	for _, path := range usualPaths() {
		if handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL); err == nil {
			return bind(handle, path)
		}
	}
	return "", errors.New("the HDF5 library was not found: " + remedy)
})

// usualPaths lists the system's library, newest first, and then that of an active conda environment.
func usualPaths() []string {
	paths := []string{"libhdf5.dylib", "/opt/homebrew/lib/libhdf5.dylib", "/usr/local/lib/libhdf5.dylib"}
	if runtime.GOOS != "darwin" {
		paths = nil
		for _, version := range []string{"", ".320", ".310", ".200", ".103"} {
			paths = append(paths, "libhdf5.so"+version, "libhdf5_serial.so"+version)
		}
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		paths = append(paths, filepath.Join(conda, "lib", paths[0]))
	}
	return paths
}

func bind(handle uintptr, path string) (string, error) {
	var major, minor, release uint32
	var version func(major, minor, release *uint32) int32
	address, err := purego.Dlsym(handle, "H5get_libversion")
	if err != nil {
		return "", fmt.Errorf("%s is not the HDF5 library: %s", path, remedy)
	}
	purego.RegisterFunc(&version, address)

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	version(&major, &minor, &release)
	name := fmt.Sprintf("HDF5 %d.%d.%d (%s)", major, minor, release, path)
	if major < 2 && (minor < 10 || minor == 10 && release < 3) {
		return "", fmt.Errorf("%s is older than 1.10.3: %s", name, remedy)
	}
	for field, function := range reflect.ValueOf(&c).Elem().Fields() {
		symbol := field.Name
		if symbol == "H5Literate" && (major > 1 || minor >= 12) {
			symbol += "2" // It differs only in the end of a struct, of which we read the first member.
		}
		if address, err = purego.Dlsym(handle, symbol); err != nil {
			return "", fmt.Errorf("%s lacks %s: %s", name, symbol, remedy)
		}
		purego.RegisterFunc(function.Addr().Interface(), address)
	}
	if c.H5open() < 0 || c.H5Zregister(lzfClass()) < 0 {
		return "", fmt.Errorf("%s does not start: %s", name, remedy)
	}
	for symbol, constant := range map[string]*id{"H5T_NATIVE_DOUBLE_g": &double, "H5T_STD_REF_OBJ_g": &objectReference} {
		if address, err = purego.Dlsym(handle, symbol); err != nil {
			return "", fmt.Errorf("%s lacks %s: %s", name, symbol, remedy)
		}
		*constant = **(**id)(unsafe.Pointer(&address))
	}
	return name, nil
}
