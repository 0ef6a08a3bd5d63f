//go:build goexperiment.simd

package engine

import (
	"github.com/gomlx/compute/dtypes"
	"golang.org/x/sys/unix"
)

// adviseHugePages asks for large pages, which spare the address translations of a walk through megabytes.
func adviseHugePages(data []float32) {
	_ = unix.Madvise(dtypes.UnsafeByteSlice(data), unix.MADV_HUGEPAGE) // It is only advice.
}
