//go:build goexperiment.simd

package batch

import "simd/archsimd"

// The portable simd package would choose for us, but it falls to 128 bits on processors without VPCLMULQDQ, which is
// most of those whose widest set is AVX2.
func init() {
	if archsimd.X86.AVX2() && archsimd.X86.FMA() {
		supported = append(supported, &kernelsAVX2)
	}
	if archsimd.X86.AVX512() {
		supported = append(supported, &kernelsAVX512)
	}
	active = supported[len(supported)-1]
}
