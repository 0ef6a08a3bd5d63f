package equation

import "math"

// Function is an elementary function that an [Algebra] must provide. The others are written in terms of these.
type Function uint8

// The functions of an [Algebra].
const (
	Sin Function = iota
	Cos
	Exp
	Log
	Tanh
	Abs
)

var primitives = []string{Sin: "sin", Cos: "cos", Exp: "exp", Log: "log", Tanh: "tanh", Abs: "abs"}

// String returns the function's name in an equation.
func (f Function) String() string { return primitives[f] }

// Float64 returns the function on numbers, such as math.Sin for Sin.
func (f Function) Float64() func(float64) float64 { return functions[f.String()].of }

// function is one that may appear in the text.
type function struct {
	of func(float64) float64
	// expand rewrites a call of a function that is not a Function.
	expand func(a *node) *node
}

var functions = map[string]function{
	"sin":  {of: math.Sin},
	"cos":  {of: math.Cos},
	"exp":  {of: math.Exp},
	"log":  {of: math.Log},
	"tanh": {of: math.Tanh},
	"abs":  {of: math.Abs},
	"sqrt": {math.Sqrt, func(a *node) *node { return binary(power, a, constant(0.5)) }},
	"tan":  {math.Tan, func(a *node) *node { return binary(quotient, apply("sin", a), apply("cos", a)) }},
	"cosh": {math.Cosh, func(a *node) *node {
		return binary(quotient, binary(sum, apply("exp", a), apply("exp", negate(a))), constant(2))
	}},
	// A difference of exponentials would cancel near zero.
	"sinh": {math.Sinh, func(a *node) *node { return binary(product, apply("tanh", a), apply("cosh", a)) }},
	"sech": {func(x float64) float64 { return 1 / math.Cosh(x) }, func(a *node) *node { return binary(quotient, one, apply("cosh", a)) }},
}
