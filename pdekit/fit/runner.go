package fit

import (
	"errors"
	"slices"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/store"
)

// runner calls a compiled graph, and frees the backend's memory as soon as it is done with.
type runner struct{ *graph.Graph }

func compile(b backend.Backend, build backend.Build) (*runner, error) {
	g, err := b.Compile(build)
	return &runner{g}, err
}

type sharedKey struct {
	backend compute.Backend
	digest  store.Key
	members int
}

var (
	sharedMu sync.Mutex
	shared   = map[sharedKey]*runner{}
)

// compileShared compiles a graph once for the process, since XLA takes seconds over each.
func compileShared(b backend.Backend, digest store.Key, members int, build backend.Build) (*runner, error) {
	sharedMu.Lock()
	defer sharedMu.Unlock()
	key := sharedKey{b.Backend, digest, members}
	if shared[key] == nil {
		r, err := compile(b, build)
		if err != nil {
			return nil, err
		}
		shared[key] = r
	}
	return shared[key], nil
}

// input copies values into a tensor that has the shape of the graph's input i.
func input[T float32 | int32](r *runner, i int, values []T) *tensors.Tensor {
	return tensors.FromFlatDataAndDimensions(values, r.GetParameterByHandle(graph.ParameterHandle(i)).Shape().Dimensions...)
}

// run passes the three lists of inputs in order. The first is donated to the outputs, the second is kept,
// and the third is freed. Any further inputs are the unread variables of a plain GoMLX model.
func (r *runner) run(donated, kept, passing []*tensors.Tensor) (outputs []*tensors.Tensor, err error) {
	for i := len(donated) + len(kept) + len(passing); i < r.NumParameters(); i++ {
		passing = append(passing, tensors.FromShape(r.GetParameterByHandle(graph.ParameterHandle(i)).Shape()))
	}
	defer release(passing)
	inputs := slices.Concat(donated, kept, passing)
	buffers, donate := make([]compute.Buffer, len(inputs)), make([]bool, len(inputs))
	for i, t := range inputs {
		if donate[i] = i < len(donated); donate[i] {
			buffers[i], err = t.DonateBuffer(r.Backend(), 0)
		} else {
			buffers[i], err = t.Buffer(r.Backend(), 0)
		}
		if err != nil {
			return nil, err
		}
	}
	err = backend.Catch(func() { outputs = r.RunWithBuffers(buffers, donate, 0) })
	return outputs, err
}

// fetch returns a tensor's values and frees it.
func fetch(t *tensors.Tensor) ([]float32, error) {
	values, err := tensors.CopyFlatData[float32](t)
	return values, errors.Join(err, t.FinalizeAll())
}

func release(list []*tensors.Tensor) {
	for _, t := range list {
		_ = t.FinalizeAll() // What cannot be freed now is left to the garbage collector.
	}
}
