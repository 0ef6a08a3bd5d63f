package surrogate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// MaxSupport is the most pairs that a support set has.
const MaxSupport = 1024

// Given is what a model may read beside its state and its weights.
type Given struct {
	// Mask is shaped as a state of one channel, or is nil.
	Mask    *graph.Node
	Support Support
}

// Support is some sets of example steps, from which a model can tell which dynamics it is to follow.
// The batch is as many equal, consecutive parts as there are sets, and part i belongs to set i.
type Support struct {
	// Pairs is [member, Sets·n, 2, x], set by set. Channel 0 is a state, and channel 1 its change over one step,
	// divided by Δt in the model's units. The change holds only what the run's labels hold.
	Pairs *graph.Node
	Sets  int
}

// Inputs returns u with the mask of its obstacles as a last channel, or just u if the data has no masks.
func (w Weights) Inputs(u *graph.Node) *graph.Node {
	c := w.call
	if c.given.Mask == nil {
		return u
	}
	if c.bound == nil {
		c.layout.Masked = true
	}
	return graph.Concatenate([]*graph.Node{u, c.given.Mask}, 2)
}

// Support asks for support sets. In training each has that many pairs, drawn afresh from the task of its part of the
// batch. In prediction there is one set, of any size up to [MaxSupport].
func (w Weights) Support(pairs int) Support {
	c := w.call
	if c.bound == nil {
		if pairs < 1 || pairs > MaxSupport || c.layout.Support != 0 {
			panic(fmt.Errorf("it asks for a support set of %d pairs: ask once, for 1 to %d", pairs, MaxSupport))
		}
		c.layout.Support = pairs
		dims := slices.Clone(c.input.Shape().Dimensions)
		dims[1], dims[2] = pairs, 2
		return Support{graph.Parameter(c.input.Graph(), "placeholder support", shapes.Make(c.input.DType(), dims...)), 1}
	}
	if c.given.Support.Pairs == nil {
		panic(errors.New("it asks for a support set, and was given none"))
	}
	return c.given.Support
}
