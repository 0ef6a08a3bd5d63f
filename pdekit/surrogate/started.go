package surrogate

import (
	"errors"
	"fmt"
	"slices"
)

// started is a model whose runs begin from weights that it has already learnt.
type started struct {
	Model
	params  []Param
	weights map[uint64][]float32
}

// StartingFrom returns the layout's model, such that a run with one of these seeds starts from that seed's vector.
func (l *Layout) StartingFrom(weights map[uint64][]float32) Model {
	return started{l.model, l.Params, weights}
}

// fits returns an error unless the weights suit a layout of the model.
func (s started) fits(l *Layout) error {
	if !slices.EqualFunc(s.params, l.Params, func(a, b Param) bool { return a.Name == b.Name && slices.Equal(a.Dims, b.Dims) }) {
		return errors.New("the pretrained model has other parameters on this data: pretrain on data with as many dimensions, and with masks only if this has them")
	}
	return nil
}

// initial returns a copy of a seed's vector.
func (s started) initial(seed uint64, size int) ([]float32, error) {
	if len(s.weights[seed]) != size {
		return nil, fmt.Errorf("the model was not pretrained with seed %d: pretrain with the seeds that it goes on with", seed)
	}
	return slices.Clone(s.weights[seed]), nil
}
