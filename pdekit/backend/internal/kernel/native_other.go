//go:build goexperiment.simd && !amd64

package kernel

func nativeTiles() []tiles { return portableTiles }

func transposeBlocks(_ []float32, _ int, _ []float32, _, _, _ int) bool { return false }

// Settle has nothing to do on this architecture.
func Settle() {}
