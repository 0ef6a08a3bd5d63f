// Package price measures what a hard monotone prior costs a model of a table, and bounds that cost.
//
// A function that ignores a feature both rises and falls with it. So the models that ignore the drivers lie among
// those that are monotone in them, which lie among the free ones, and for the best model of each kind
//
//	0 ≤ price = free − constrained ≤ gap = free − ablated.
//
// A [Question] names a table's columns and gives a [Study]. [Study.Screen] fits only the free and the ablated arm,
// and says whether the experiment can show anything. [Study.Run] fits every arm. Fits are kept in the result store.
package price
