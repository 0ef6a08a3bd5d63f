package fit

import (
	"errors"
	"runtime"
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
	// key finds it among the idle, or is zero if it is shared.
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

// sharesGraphs says whether goroutines can run one compiled graph at once. XLA's can, and take seconds to compile.
// One of the Go backend's holds its own working memory.
func (p *program) sharesGraphs() bool { return p.backend.Info.Name == "xla" }

var (
	// shared holds, for each graph that is shared, a function that compiles it once.
	shared sync.Map
	// idle holds the other compiled graphs, while nobody is using them. The one last used is first.
	idleMu sync.Mutex
	idle   []*runner
)

// idlePerCore bounds the idle graphs, and so the memory of a program that tries many models.
const idlePerCore = 4

// borrow returns a runner of build for one goroutine's use. The digest is that of keyed, the same graph for one member.
func (p *program) borrow(digest store.Key, members, updates int, keyed, build backend.Build) (*runner, error) {
	key := sharedKey{p.backend.Backend, digest, members, updates}
	fresh := func() (*runner, error) {
		if err := p.unchanged(keyed, digest); err != nil {
			return nil, err
		}
		return compile(p.backend, build)
	}
	if p.sharesGraphs() {
		once, _ := shared.LoadOrStore(key, sync.OnceValues(fresh))
		r, err := once.(func() (*runner, error))()
		if err != nil {
			shared.Delete(key) // It may have lacked only memory.
		}
		return r, err
	}
	if r := takeIdle(key); r != nil {
		return r, nil
	}
	r, err := fresh()
	if err != nil {
		return nil, err
	}
	r.key = key
	return r, nil
}

func takeIdle(key sharedKey) (r *runner) {
	idleMu.Lock()
	defer idleMu.Unlock()
	if i := slices.IndexFunc(idle, func(r *runner) bool { return r.key == key }); i >= 0 {
		r = idle[i]
		idle = slices.Delete(idle, i, i+1)
	}
	return r
}

// giveBack keeps a borrowed runner for the next to ask.
func (r *runner) giveBack() {
	if r.key == (sharedKey{}) {
		return
	}
	idleMu.Lock()
	defer idleMu.Unlock()
	idle = slices.Insert(idle, 0, r)
	idle = slices.Delete(idle, min(len(idle), idlePerCore*runtime.GOMAXPROCS(0)), len(idle))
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
