// Package kernel holds the float32 inner loops of the engine: matrix products, pointwise functions, sums and copies.
// It is empty unless the build has the SIMD experiment.
//
// Loops move whole vectors. Every array that they are given must be followed by [Slack] values that may be read,
// and, for a pointwise result, written. What is read there never reaches a result.
package kernel

//go:generate go run generate.go

// Slack is the number of values that a loop may touch past the end of an array.
const Slack = 32
