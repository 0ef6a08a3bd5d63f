package equation

// Value returns the value that [Equation.With] gave a named coefficient, and whether it has one.
func (e Equation) Value(name string) (float64, bool) {
	value, ok := e.values[name]
	return value, ok
}
