package surrogate

import "github.com/gomlx/gomlx/core/graph"

// FNO is a Fourier neural operator in residual form: u + head(blocks(lift(u))). It has no coordinate channel,
// so it commutes with shifts of the grid. It reads the mask of any obstacles.
// The zero value has width 32, 3 blocks and 16 modes, or 8 in two dimensions.
type FNO struct {
	Width int
	// Modes keeps the wavenumbers 0 to Modes−1, in each direction.
	Modes int
	Depth int
	// Positioned puts [Positioned] after the first block, so that the model no longer commutes with shifts.
	// Set it for an equation that has a forcing or a coefficient in x or y, as equation.Equation.Positioned tells.
	Positioned bool
}

// Predict implements [Model].
func (f FNO) Predict(w Weights, u *graph.Node) *graph.Node {
	width, modes, depth := sizes("Fourier neural operator", u, f.Width, f.Modes, f.Depth)
	w.describe(Description{Name: "fno", Width: width, Modes: modes, Depth: depth, Positioned: f.Positioned})
	h := LiftedBlock(w.In("lift"), w.In("block0"), w.Inputs(u), width, modes)
	if f.Positioned {
		h = Positioned(w.In("position"), h, modes)
	}
	for i := 1; i < depth; i++ {
		h = Block(w.In("block%d", i), h, modes)
	}
	h = GELU(Pointwise(w.In("hidden"), h, width))
	return graph.Add(u, Readout(w.In("readout"), h, channels(u)))
}
