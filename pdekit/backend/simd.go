//go:build goexperiment.simd

package backend

import (
	"fmt"
	"simd"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/engine"
)

const hasSIMD = true

func vectors() string {
	if simd.Emulated() {
		return "emulated vectors"
	}
	return fmt.Sprintf("%d-bit vectors", simd.VectorBitSize())
}

func withKernels(stock compute.Backend) compute.Backend { return engine.New(stock) }
