//go:build goexperiment.simd && !linux

package engine

func adviseHugePages([]float32) {}
