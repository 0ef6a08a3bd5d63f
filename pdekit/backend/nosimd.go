//go:build !goexperiment.simd

package backend

import "github.com/gomlx/compute"

const hasSIMD = false

func vectors() string { return "no vectors" }

func withEngine(b compute.Backend, _ bool) compute.Backend { return b }
