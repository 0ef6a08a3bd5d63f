package batch

import "unsafe"

// vector is the one-lane vector that every processor has. Its methods are named as in simd/archsimd.
type vector float64

const lanes = 1

func load(c cursor, i int) vector     { return *(*vector)(unsafe.Add(c, 8*i)) }
func store(c cursor, i int, v vector) { *(*vector)(unsafe.Add(c, 8*i)) = v }
func broadcast(x float64) vector      { return vector(x) }

func (x vector) Add(y vector) vector       { return x + y }
func (x vector) Sub(y vector) vector       { return x - y }
func (x vector) Mul(y vector) vector       { return x * y }
func (x vector) MulAdd(y, z vector) vector { return x*y + z }
