//go:build goexperiment.simd

package backend

import (
	"slices"
	"strings"

	"github.com/gomlx/compute"

	"github.com/pdekit/lab/pdekit/backend/internal/engine"
	"github.com/pdekit/lab/pdekit/backend/internal/kernel"
)

const hasSIMD = true

// vectors names the kernels' instruction set, and the width of package simd, which some sums and GoMLX's loops use.
func vectors() string {
	var names []string
	sets := kernel.Sets()
	for _, set := range slices.Compact([]*kernel.Set{sets[0], sets[len(sets)-1]}) {
		names = append(names, set.Name)
	}
	return strings.Join(names, ", ")
}

func withEngine(b compute.Backend, stock bool) compute.Backend {
	if stock {
		return engine.New(b, nil)
	}
	return engine.New(b, kernel.Sets()[0])
}
