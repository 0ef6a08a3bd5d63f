package surrogate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/backend"
)

// MaxWeights is the most weights that a model may have.
const MaxWeights = 1 << 28

// Layout places a model's parameters in one flat vector, so that an optimiser is a few long operations.
type Layout struct {
	Params []Param
	// Size is the length of the vector.
	Size int
	// Alone says that the model has no member axis, and so trains one run at a time.
	Alone bool
	// Masked says that the model reads a mask. Support is the number of pairs that it asks for, or 0.
	Masked  bool
	Support int
	// Notes say where the model departs from what was asked for.
	Notes []string
	model Model
	// description is that of the last built-in model that was called.
	description Description
	// start is nil unless the model is pretrained.
	start *started
}

// Param is one parameter: the Size values that start at Offset.
type Param struct {
	Name         string
	Dims         []int
	Offset, Size int
	fill         func(seed uint64, values []float32) error
}

// Trace finds the layout of a model on states of the given numbers of channels, and of points along each direction.
func Trace(b backend.Backend, m Model, channels int, points ...int) (*Layout, error) {
	return trace(b, m, false, channels, points)
}

// TraceMasked is [Trace] for states that have a mask.
func TraceMasked(b backend.Backend, m Model, channels int, points ...int) (*Layout, error) {
	return trace(b, m, true, channels, points)
}

func trace(b backend.Backend, m Model, masked bool, channels int, points []int) (*Layout, error) {
	if m == nil {
		return nil, errors.New("there is no model: pass one, such as surrogate.FNO{}")
	}
	l := &Layout{model: m}
	if s, ok := m.(started); ok {
		l.model, l.start = s.Model, &s
	}
	_, err := b.Digest(func(g *graph.Graph) []*graph.Node {
		states := func(name string, channels int) *graph.Node {
			return graph.Parameter(g, name, shapes.Make(dtypes.Float32, append([]int{1, 2, channels}, points...)...))
		}
		var given Given
		if masked {
			given.Mask = states("mask", 1)
		}
		return []*graph.Node{l.PredictGiven(nil, states("u", channels), given)}
	})
	if err == nil && l.start != nil {
		err = l.start.fits(l)
	}
	if compute.IsNotImplemented(err) && strings.Contains(err.Error(), "FFT") {
		err = errors.New("this backend has no FFT: use surrogate.Spectral or spectral.Filter")
	}
	if err != nil {
		return nil, fmt.Errorf("the model cannot be built: %w", err)
	}
	if l.Size == 0 {
		return nil, errors.New("the model has no parameters to train: use a layer such as surrogate.Pointwise")
	}
	return l, nil
}

func (l *Layout) add(p Param) {
	size := 1.0
	for _, d := range p.Dims {
		if size *= float64(d); d < 1 {
			panic(fmt.Errorf("the parameter %s has the shape %v: widths and modes must be at least 1", p.Name, p.Dims))
		}
	}
	if float64(l.Size)+size > MaxWeights {
		panic(fmt.Errorf("it has more than %d weights: make it narrower", MaxWeights))
	}
	p.Offset, p.Size = l.Size, int(size)
	l.Params, l.Size = append(l.Params, p), l.Size+p.Size
}

// Initial returns the vector that a run with this seed starts from.
func (l *Layout) Initial(seed uint64) ([]float32, error) {
	if l.start != nil {
		return l.start.initial(seed, l.Size)
	}
	values := make([]float32, l.Size)
	for _, p := range l.Params {
		if err := p.fill(seed, values[p.Offset:][:p.Size]); err != nil {
			return nil, fmt.Errorf("cannot initialise %s: %w", p.Name, err)
		}
	}
	return values, nil
}

// Split cuts vectors, [member, Size], into the parameters.
func (l *Layout) Split(vectors *graph.Node) []*graph.Node {
	params := make([]*graph.Node, len(l.Params))
	for i, p := range l.Params {
		part := graph.Slice(vectors, graph.AxisRange(), graph.AxisRange(p.Offset, p.Offset+p.Size))
		params[i] = graph.Reshape(part, append([]int{vectors.Shape().Dim(0)}, p.Dims...)...)
	}
	return params
}

// Join is the inverse of [Layout.Split].
func (l *Layout) Join(params []*graph.Node) *graph.Node {
	parts := make([]*graph.Node, len(params))
	for i, p := range params {
		parts[i] = graph.Reshape(p, p.Shape().Dim(0), l.Params[i].Size)
	}
	return graph.Concatenate(parts, 1)
}

// Predict applies the model to u, with parameters from [Layout.Split].
func (l *Layout) Predict(params []*graph.Node, u *graph.Node) *graph.Node {
	return l.PredictGiven(params, u, Given{})
}

// PredictGiven is [Layout.Predict] for a model that reads a mask or a support set.
func (l *Layout) PredictGiven(params []*graph.Node, u *graph.Node, given Given) *graph.Node {
	out := l.model.Predict(Weights{call: &call{layout: l, input: u, given: given, bound: params, used: map[string]bool{}}}, u)
	if !out.Shape().Equal(u.Shape()) {
		panic(fmt.Errorf("it returns %s for a state of %s, whose third axis is the channels: end it with a layer that has as many channels as the state", out.Shape(), u.Shape()))
	}
	return out
}
