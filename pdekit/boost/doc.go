// Package boost fits histogram gradient-boosted trees under hard monotone constraints, to a real, binary or ordinal target.
//
// Tables are by column, x[feature][row], and NaN is a missing value. A fit has the same bits on any number of workers.
// A prediction is exactly monotone, rounding included, in each feature that was given a sign.
package boost

// Version is raised by any change that alters fitted models. It belongs in the key of a stored result.
const Version = 1
