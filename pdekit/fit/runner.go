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
type runner struct {
	*graph.Graph
	key sharedKey
}

func compile(b backend.Backend, build backend.Build) (*runner, error) {
	g, err := b.Compile(build)
	return &runner{Graph: g}, err
}

type sharedKey struct {
	backend          compute.Backend
	digest           store.Key
	members, updates int
}

// idle holds the compiled graphs that nobody is using, since XLA takes seconds to compile one.
var (
	idleMu sync.Mutex
	idle   = map[sharedKey][]*runner{}
)

// borrow returns a runner of build for one goroutine's use. The digest is that of keyed, the same graph for one member.
func (p *program) borrow(digest store.Key, members, updates int, keyed, build backend.Build) (*runner, error) {
	key := sharedKey{p.backend.Backend, digest, members, updates}
	idleMu.Lock()
	free := idle[key]
	if len(free) > 0 {
		idle[key] = free[1:]
	}
	idleMu.Unlock()
	if len(free) > 0 {
		return free[0], nil
	}
	if err := p.unchanged(keyed, digest); err != nil {
		return nil, err
	}
	r, err := compile(p.backend, build)
	r.key = key
	return r, err
}

// giveBack keeps a borrowed runner for the next to ask.
func (r *runner) giveBack() {
	idleMu.Lock()
	defer idleMu.Unlock()
	idle[r.key] = append(idle[r.key], r)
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
