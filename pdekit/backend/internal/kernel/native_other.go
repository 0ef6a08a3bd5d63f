//go:build goexperiment.simd && !amd64

package kernel

func nativeSets() []*Set { return nil }

func transposeBlocks(_ []float32, _ int, _ []float32, _, _, _ int) bool { return false }

// Settle has nothing to do on this architecture.
func Settle() {}

// FlushSubnormals has nothing to do on this architecture.
func FlushSubnormals() (restore func()) { return func() {} }
