// Package solve integrates an equation from a batch of starting fields, in float64.
//
// The method is pseudo-spectral ETDRK4 (Cox and Matthews, with the contour integrals of Kassam and Trefethen). The
// equation's Fourier symbol is integrated exactly and the remainder to fourth order, dealiased by the 2/3 rule. A
// trajectory has the same bits in every batch and on any number of cores.
package solve
