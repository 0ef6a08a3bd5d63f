package hdf5

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// call is one turn at the library. It keeps the first failure, and the handles to close when the turn ends.
// The library refuses a failed handle, so the steps after a failure need no checks of their own.
type call struct {
	err     error
	handles []id
}

var (
	lock sync.Mutex
	// heard is what the callbacks have been told. The lock guards it.
	heard []string
)

// do runs work under the lock, and on one thread, to which the library's error stack belongs.
func do(work func(*call)) error {
	if _, err := Library(); err != nil {
		return err
	}
	lock.Lock()
	defer lock.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c.H5Eset_auto2(0, 0, 0) // or else it prints the stack
	var k call
	work(&k)
	for _, handle := range slices.Backward(k.handles) {
		c.H5Idec_ref(handle)
	}
	return k.err
}

// own checks a new handle, and closes it at the end of the turn.
func (k *call) own(handle id) id {
	if handle < 0 {
		k.check(-1)
	} else {
		k.handles = append(k.handles, handle)
	}
	return handle
}

// check turns a negative status into the innermost message of the library's error stack.
func (k *call) check(status int32) int32 {
	if status < 0 && k.err == nil {
		const upward = 0
		messages := listen(func() { c.H5Ewalk2(0, upward, hearError(), 0) })
		k.err = errors.New(append(messages, "the HDF5 library gives no cause")[0])
	}
	return status
}

func (k *call) fail(err error) {
	if k.err == nil {
		k.err = err
	}
}

// listen returns what the callbacks hear during an iteration.
func listen(iterate func()) []string {
	outer := heard
	heard = nil
	iterate()
	inner := heard
	heard = outer
	return inner
}

// errorRecord is H5E_error2_t.
type errorRecord struct {
	_           [3]id
	_           uint32
	_, _        *byte
	description *byte
}

// A process can make only so many callbacks, so each is made once.
var (
	hearError = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(_ uint32, record *errorRecord, _ uintptr) int32 {
			heard = append(heard, strings.Join(strings.Fields(unix.BytePtrToString(record.description)), " "))
			return 0
		})
	})
	// hearLink leaves out soft and external links, which lead to what has another name, to another file or nowhere.
	hearLink = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(_ id, name *byte, kind *int32, _ uintptr) int32 {
			const hard = 0
			if *kind == hard {
				heard = append(heard, unix.BytePtrToString(name))
			}
			return 0
		})
	})
	hearAttribute = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(_ id, name *byte, _ unsafe.Pointer, _ uintptr) int32 {
			heard = append(heard, unix.BytePtrToString(name))
			return 0
		})
	})
)
