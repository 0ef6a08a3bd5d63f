package surrogate

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// Weights hands a model its parameters by name.
type Weights struct {
	path string
	call *call
}

// call is one application of a model.
type call struct {
	layout *Layout
	input  *graph.Node
	given  Given
	// bound has a node for each of the layout's parameters, or is nil while the layout is being found.
	bound []*graph.Node
	used  map[string]bool
}

// In returns the weights of a part of the model, whose name is formatted as by [fmt.Sprintf].
func (w Weights) In(format string, args ...any) Weights {
	return Weights{w.path + "/" + fmt.Sprintf(format, args...), w.call}
}

// Param returns a parameter, shaped [member, dims...]. It starts as normal values with the given deviation, which may be 0.
// They depend only on the run's seed and the parameter's name.
func (w Weights) Param(name string, deviation float64, dims ...int) *graph.Node {
	name = w.path + "/" + name
	return w.param(name, dims, func(seed uint64, values []float32) error {
		rng := rand.New(rand.NewPCG(seed, hashOf(name)))
		for i := 0; deviation != 0 && i < len(values); i++ {
			values[i] = float32(deviation * rng.NormFloat64())
		}
		return nil
	})
}

func hashOf(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return hash.Sum64()
}

func (w Weights) param(name string, dims []int, fill func(seed uint64, values []float32) error) *graph.Node {
	c := w.call
	if c.used[name] {
		panic(fmt.Errorf("two parameters are named %s: give each layer its own name, as in w.In(\"block%%d\", i)", name))
	}
	c.used[name] = true
	if c.bound == nil {
		c.layout.add(Param{Name: name, Dims: dims, fill: fill})
		return graph.Parameter(c.input.Graph(), "placeholder "+name, shapes.Make(c.input.DType(), append([]int{c.input.Shape().Dim(0)}, dims...)...))
	}
	i := slices.IndexFunc(c.layout.Params, func(p Param) bool { return p.Name == name && slices.Equal(p.Dims, dims) })
	if i < 0 {
		panic(fmt.Errorf("the parameter %s%v is new: a model must ask for the same parameters on every call", name, dims))
	}
	return c.bound[i]
}

// note tells the user something about the model, once.
func (w Weights) note(text string) {
	if l := w.call.layout; w.call.bound == nil && !slices.Contains(l.Notes, text) {
		l.Notes = append(l.Notes, text)
	}
}
