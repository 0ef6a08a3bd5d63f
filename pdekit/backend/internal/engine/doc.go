// Package engine puts faster kernels behind GoMLX's backend interface, for the operations that dominate the training
// of a small neural operator. Every other operation runs on GoMLX's own Go backend, one at a time,
// and a graph with loops or branches runs there whole.
//
// A graph compiles to a fixed list of steps on one core, over arrays whose memory is planned once:
//   - a transpose, slice, reshape or broadcast is a view, and moves nothing;
//   - a sum of products, and a bias added to it, is one pass that reads its operands through their strides;
//   - neighbouring pointwise operations run together, a cache-sized chunk at a time;
//   - whatever depends only on constants is computed while compiling.
//
// The package is empty unless the build has the SIMD experiment.
package engine
