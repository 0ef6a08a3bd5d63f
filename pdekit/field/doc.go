// Package field holds functions on a periodic grid in one or two dimensions: single snapshots, sets of trajectories, and
// their spectra and spectral derivatives. Everything is float64, and any number of points works.
package field
