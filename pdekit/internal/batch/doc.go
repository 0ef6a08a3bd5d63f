// Package batch does arithmetic and Fourier transforms on several real fields at once, with vector instructions.
//
// The fields are interleaved: a row holds one point or bin of each, and the number of fields is the width. Any width
// works. Each field meets the same operations in the same order whatever the width and whatever its neighbours hold,
// so its result has the same bits in every batch.
package batch
