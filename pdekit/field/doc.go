// Package field holds functions on a periodic grid: single snapshots, sets of trajectories, and their spectra and
// spectral derivatives. Everything is float64, and any number of points works.
package field
