// Package datasets makes, reads, splits and writes sets of trajectories.
//
// [Generate] solves any equation from seeded random fields, and [Families] holds the five benchmarks of
// "When Known Physics Helps Neural PDE Models". [Open] reads a NumPy, MAT, HDF5 or CSV file, [Split] divides it
// for a fair comparison, and [Write] and [WriteTable] save results as .npz or CSV.
package datasets

// MaxValues is the most values in one array that is read or generated. They take 1 GiB as float64.
const MaxValues = 1 << 27
