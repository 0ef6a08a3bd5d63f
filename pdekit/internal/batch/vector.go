package batch

// vector is the one-lane vector that every processor has. Its methods are named as in simd/archsimd.
type vector float64

const lanes = 1

func load(c cursor, i int) vector     { return vector(c.at(i)[0]) }
func store(c cursor, i int, v vector) { c.at(i)[0] = float64(v) }
func broadcast(x float64) vector      { return vector(x) }

func (x vector) Add(y vector) vector       { return x + y }
func (x vector) Sub(y vector) vector       { return x - y }
func (x vector) Mul(y vector) vector       { return x * y }
func (x vector) MulAdd(y, z vector) vector { return x*y + z }
