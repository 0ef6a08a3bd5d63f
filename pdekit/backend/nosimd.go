//go:build !goexperiment.simd

package backend

import "github.com/gomlx/compute"

const hasSIMD = false

func vectors() string { return "no vectors" }

func withKernels(stock compute.Backend) compute.Backend { return stock }
