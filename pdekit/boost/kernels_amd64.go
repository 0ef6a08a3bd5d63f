//go:build goexperiment.simd

package boost

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

// The kernels of wide_amd64.go are copied with each 8 turned into a 4, so that digit must mean nothing else there.
//
//go:generate go run generate.go

func init() {
	if archsimd.X86.AVX2() && archsimd.X86.FMA() {
		supported = append(supported, &kernels{"AVX2", routeAVX2, descendBy(routeAVX2), collectAVX2, accumulateAVX, settleAVX, bestCutx4, addValues, logisticx4})
	}
	if archsimd.X86.AVX512() {
		set := kernels{"AVX-512", routeAVX512, descendAVX512, collectAVX2, accumulateAVX, settleAVX, bestCutx8, addValuesAVX512, logisticx8}
		if archsimd.X86.AVX512VBMI2() {
			set.collect = collectVBMI2
		}
		supported = append(supported, &set)
	}
	active = supported[len(supported)-1]
}

// at returns the array A that starts at s[i], with no check of bounds.
func at[A, E any](s []E, i int) *A {
	return (*A)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), uintptr(i)*unsafe.Sizeof(s[0])))
}

// Each kernel that uses wide vectors ends by clearing their upper halves, or Intel's processors would run SSE code slowly.

func routeAVX512(leaves, bins []uint8, s split, to uint8) {
	from, next := archsimd.BroadcastUint8x64(s.leaf), archsimd.BroadcastUint8x64(to)
	shift, last := archsimd.BroadcastUint8x64(s.shift), archsimd.BroadcastUint8x64(s.last)
	for i := 0; i < len(leaves); i += 64 {
		leaf := archsimd.LoadUint8x64Array(at[[64]uint8](leaves, i))
		right := archsimd.LoadUint8x64Array(at[[64]uint8](bins, i)).Sub(shift).Greater(last)
		next.IfElse(right, leaf).IfElse(leaf.Equal(from), leaf).StoreArray(at[[64]uint8](leaves, i))
	}
	archsimd.ClearAVXUpperBits()
}

// routeAVX2 takes 128 from both sides of the comparison, which AVX2 has only with signs.
func routeAVX2(leaves, bins []uint8, s split, to uint8) {
	from, change := archsimd.BroadcastInt8x32(int8(s.leaf)), archsimd.BroadcastInt8x32(int8(s.leaf^to))
	shift, last := archsimd.BroadcastInt8x32(int8(s.shift+128)), archsimd.BroadcastInt8x32(int8(s.last-128))
	for i := 0; i < len(leaves); i += 32 {
		leaf := archsimd.LoadInt8x32Array(at[[32]int8](leaves, i))
		right := archsimd.LoadInt8x32Array(at[[32]int8](bins, i)).Sub(shift).Greater(last)
		leaf.Xor(change.Masked(right.And(leaf.Equal(from)))).StoreArray(at[[32]int8](leaves, i))
	}
	archsimd.ClearAVXUpperBits()
}

// descendAVX512 is assembly so that the leaves of all 1024 rows stay in registers through the tree.
//
//go:noescape
func descendAVX512(leaves []uint8, bins [][1024]uint8, splits []split)

// counting is 0, 1, 2 and so on, and setBits[b] starts with the places of b's set bits.
var counting, setBits = func() (counting [64]uint8, setBits [256][8]uint16) {
	for i := range counting {
		counting[i] = uint8(i)
	}
	for b := range setBits {
		for i, rest := 0, uint(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			setBits[b][i] = uint16(bits.TrailingZeros(rest))
		}
	}
	return counting, setBits
}()

func collectVBMI2(rows *[blockRows]uint16, leaves []uint8, leaf uint8) int {
	wanted, places := archsimd.BroadcastUint8x64(leaf), archsimd.LoadUint8x64Array(&counting)
	var first archsimd.Uint16x32
	n, step := 0, archsimd.BroadcastUint16x32(64)
	for i := 0; i < len(leaves); i, first = i+64, first.Add(step) {
		in := archsimd.LoadUint8x64Array(at[[64]uint8](leaves, i)).Equal(wanted)
		found := places.Compress(in)
		found.GetLo().ExtendToUint16().Add(first).StoreArray(at[[32]uint16](rows[:], n))
		found.GetHi().ExtendToUint16().Add(first).StoreArray(at[[32]uint16](rows[:], n+32))
		n += bits.OnesCount64(in.ToBits())
	}
	archsimd.ClearAVXUpperBits()
	return n
}

func collectAVX2(rows *[blockRows]uint16, leaves []uint8, leaf uint8) int {
	var first archsimd.Uint16x8
	n, wanted, step := 0, archsimd.BroadcastUint8x32(leaf), archsimd.BroadcastUint16x8(8)
	for i := 0; i < len(leaves); i += 32 {
		in := archsimd.LoadUint8x32Array(at[[32]uint8](leaves, i)).Equal(wanted).ToBits()
		for range 4 {
			archsimd.LoadUint16x8Array(&setBits[uint8(in)]).Add(first).StoreArray(at[[8]uint16](rows[:], n))
			n, in, first = n+bits.OnesCount8(uint8(in)), in>>8, first.Add(step)
		}
	}
	archsimd.ClearAVXUpperBits()
	return n
}

const histogramBytes = unsafe.Sizeof(histogram{}) //nolint:unused // The assembly reads it.

// accumulateAVX is assembly because Go cannot prefetch, and a long table's rows come from main memory.
//
//go:noescape
func accumulateAVX(histograms []histogram, rows []uint16, derivatives []sums, bins []uint8, stride int)

func settleAVX(running, parent, counted []sums) {
	var total archsimd.Uint64x2
	for bin := range counted {
		total = total.Add(archsimd.LoadUint64x2Array(at[[2]uint64](counted, bin)))
		archsimd.LoadUint64x2Array(at[[2]uint64](parent, bin)).Sub(total).StoreArray(at[[2]uint64](parent, bin))
		total.StoreArray(at[[2]uint64](running, bin))
	}
	clear(counted)
}

func addValuesAVX512(score []float64, leaves []uint8, values []float64) {
	if len(values) > fewLeaves {
		addValues(score, leaves, values)
		return
	}
	values = values[:fewLeaves]
	a, b := archsimd.LoadFloat64x8(values), archsimd.LoadFloat64x8(values[8:])
	c, d := archsimd.LoadFloat64x8(values[16:]), archsimd.LoadFloat64x8(values[24:])
	half := archsimd.BroadcastUint64x8(fewLeaves / 2)
	var word archsimd.Uint64x2
	for i := 0; i < len(score); i += 8 {
		leaf, sum := word.SetElem(0, *at[uint64](leaves, i)).ReshapeToUint8s().ExtendLo8ToUint64(), at[[8]float64](score, i)
		a.ConcatPermute(b, leaf).IfElse(leaf.Less(half), c.ConcatPermute(d, leaf)).Add(archsimd.LoadFloat64x8Array(sum)).StoreArray(sum)
	}
	archsimd.ClearAVXUpperBits()
}

// pairUpx8 returns the first and the second half of a[0], b[0], a[1], b[1] and so on.
func pairUpx8(a, b archsimd.Uint64x8) (_, _ archsimd.Uint64x8) {
	return a.ConcatPermute(b, archsimd.LoadUint64x8Array(&pairOrder[0])), a.ConcatPermute(b, archsimd.LoadUint64x8Array(&pairOrder[1]))
}

var pairOrder = [2][8]uint64{{0, 8, 1, 9, 2, 10, 3, 11}, {4, 12, 5, 13, 6, 14, 7, 15}}

func pairUpx4(a, b archsimd.Uint64x4) (_, _ archsimd.Uint64x4) {
	even, odd := a.InterleaveLoGrouped(b), a.InterleaveHiGrouped(b)
	return even.ConcatPermute128Scalars(0, 2, odd), even.ConcatPermute128Scalars(1, 3, odd)
}

// laneOrderx8 and laneOrderx4 say which sums each lane holds, once two vectors of them have been interleaved.
var (
	laneOrderx8 = [8]float64{0, 4, 1, 5, 2, 6, 3, 7}
	laneOrderx4 = [4]float64{0, 2, 1, 3}
)
