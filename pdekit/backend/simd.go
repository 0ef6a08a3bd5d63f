//go:build goexperiment.simd

package backend

import (
	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/engine"
	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

const hasSIMD = true

func vectors() string { return kernel.Sets()[0].Name }

func withEngine(b compute.Backend, stock bool) compute.Backend {
	if stock {
		return engine.New(b, nil)
	}
	return engine.New(b, kernel.Sets()[0])
}
