package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/store"
)

// Window is the number of updates that each entry of [Outcome.Losses] averages, and that an accelerator takes in one call.
const Window = 50

// Outcome is what training leaves.
type Outcome struct {
	Weights []float32
	// Losses holds the mean training loss of each [Window] of updates.
	Losses []float64
	// Gradients holds the gradient's size at up to 20 evenly spaced updates, the last among them.
	Gradients []GradientSize
	// Diverged says that the loss or a weight stopped being finite.
	Diverged bool
}

// StoreKind lists it among the runs.
func (Outcome) StoreKind() store.Kind { return store.Run }

// Train runs jobs that have the same [Job.Stack] as one computation, and returns what each would give alone.
// It calls advanced, if that is not nil, whenever every job has taken some more updates.
func Train(ctx context.Context, jobs []Job, advanced func(updates int)) ([]Outcome, error) {
	return Training{Advanced: func(member, updates int) {
		if member == 0 && advanced != nil {
			advanced(updates)
		}
	}}.Run(ctx, jobs)
}

// Training is [Train] with checkpoints. Any field may be left zero.
type Training struct {
	// From holds the checkpoint that each job goes on from.
	From []Checkpoint
	// Keep is given each job's checkpoint whenever Every has passed, and when the context ends. Its error ends the training.
	Keep  func([]Checkpoint) error
	Every time.Duration
	// Advanced is told of the updates that each job takes, a [Window] at a time.
	Advanced func(member, updates int)
}

// Run trains the jobs as one stack.
func (r Training) Run(ctx context.Context, jobs []Job) ([]Outcome, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	kept := time.Now()
	t, err := newTrainer(jobs)
	if err != nil {
		return nil, fmt.Errorf("cannot start training: %w", err)
	}
	defer t.release()
	if err := t.startFrom(r.From); err != nil {
		return nil, fmt.Errorf("cannot resume training: %w", err)
	}
	for start := t.done; t.unfinished(); {
		stopped := context.Cause(ctx)
		if r.Keep != nil && t.done > start && (stopped != nil || time.Since(kept) >= r.Every) {
			kept = time.Now()
			checkpoints, err := t.checkpoints()
			if err == nil {
				err = r.Keep(checkpoints)
			}
			if err != nil {
				return nil, err
			}
		}
		if stopped != nil {
			return nil, stopped
		}
		if err := t.proceed(r.Advanced); err != nil {
			return nil, err
		}
	}
	weights, err := tensors.CopyFlatData[float32](t.state[0])
	if err != nil {
		return nil, err
	}
	for m, vector := range slices.Collect(slices.Chunk(weights, t.layout.Size)) {
		t.outcomes[m].Weights = vector
		t.outcomes[m].Diverged = t.outcomes[m].Diverged || slices.ContainsFunc(vector, func(w float32) bool { return !finite(float64(w)) })
	}
	return t.outcomes, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// trainer holds a stack's state and tables on the backend.
type trainer struct {
	*program
	jobs  []Job
	graph *runner
	feeds []*feed
	draws draws
	// chunk is the number of updates in one call.
	chunk         int
	state, tables []*tensors.Tensor
	// drawn holds the first of the tables, which are this stack's own.
	drawn []*tensors.Tensor
	// done of the total updates are taken.
	done, total int
	// Each member has its starting point, its history, and the sum of its losses in this window.
	from     []Checkpoint
	outcomes []Outcome
	sums     []float64
}

// chunk returns the number of updates in one call.
func (j Job) chunk() int {
	if j.Stacks() {
		return Window
	}
	return 1
}

// updater borrows the graph that trains a stack of runs like this one.
func (j Job) updater(members int) (*runner, error) {
	p := j.program
	if err := p.independent(); err != nil {
		return nil, err
	}
	return p.borrow(p.update, members, j.chunk(), p.buildUpdates(1, 1), p.buildUpdates(members, j.chunk()))
}

func newTrainer(jobs []Job) (*trainer, error) {
	p, members := jobs[0].program, len(jobs)
	if slices.ContainsFunc(jobs, func(j Job) bool { return j.Stack() != jobs[0].Stack() }) || members > 1 && p.layout.Alone {
		return nil, errors.New("these runs differ in model, loss, data or length, or have no member axis, so they cannot train as one stack")
	}
	t := &trainer{
		program: p, jobs: jobs, chunk: jobs[0].chunk(), total: jobs[0].Settings.Updates,
		from: make([]Checkpoint, members), outcomes: make([]Outcome, members), sums: make([]float64, members),
	}
	var err error
	if t.graph, err = jobs[0].updater(members); err != nil {
		return nil, err
	}
	weights := make([]float32, 0, members*p.layout.Size)
	for _, j := range jobs {
		initial, err := j.program.layout.Initial(j.Settings.Seed)
		if err != nil {
			return nil, err
		}
		weights, t.feeds = append(weights, initial...), append(t.feeds, newFeed(j))
	}
	zeros := make([]float32, len(weights))
	t.state = []*tensors.Tensor{input(t.graph, 0, weights), input(t.graph, 1, zeros), input(t.graph, 2, zeros)}
	if t.drawTable((*feed).mask); p.noisyLabels {
		t.drawTable((*feed).labelErrors)
	}
	t.tables = slices.Concat(t.drawn, p.data.tables(p.backend))
	t.draws = draws{rows: make([]int32, t.chunk*(1+2*p.steps)*members*p.batch), knobs: make([]float32, t.chunk*members*knobs)}
	if p.noisy {
		t.draws.noise = make([]float32, t.chunk*members*p.batch*p.data.grid.Points())
	}
	if p.layout.Support > 0 {
		t.draws.perMember = p.sets() * p.layout.Support * 2 * p.data.grid.Points()
		t.draws.support = make([]float32, t.chunk*members*t.draws.perMember)
	}
	return t, nil
}

// drawTable adds a table of which each member fills its own part.
func (t *trainer) drawTable(fill func(*feed, []float32)) {
	size := t.maskRows() * t.data.grid.Points()
	values := make([]float32, len(t.feeds)*size)
	t.eachMember(func(m int) { fill(t.feeds[m], values[m*size:][:size]) })
	t.drawn = append(t.drawn, input(t.graph, len(t.state)+len(t.drawn), values))
}

// eachMember calls do for each member. Those of a stack draw side by side, or an accelerator would wait for the host.
func (t *trainer) eachMember(do func(member int)) {
	var others sync.WaitGroup
	for m := 1; m < len(t.feeds); m++ {
		others.Go(func() { do(m) })
	}
	do(0)
	others.Wait()
}

// unfinished says whether some member has updates left to take.
func (t *trainer) unfinished() bool {
	for m, o := range t.outcomes {
		if t.done < t.total && (!o.Diverged || t.waiting(m)) {
			return true
		}
	}
	return false
}

// proceed makes one call, which goes no further than the end of the window or a waiting member's checkpoint.
func (t *trainer) proceed(advanced func(member, updates int)) error {
	start := t.done / Window * Window
	end := min(start+Window, t.total)
	count := min(t.chunk, end-t.done)
	for m, c := range t.from {
		if t.waiting(m) {
			count = min(count, c.Update-t.done)
		}
	}
	if err := t.advance(count); err != nil {
		return err
	}
	if t.done < end {
		return t.admit()
	}
	for m, sum := range t.sums {
		o := &t.outcomes[m]
		o.Losses, o.Diverged, t.sums[m] = append(o.Losses, sum/float64(end-start)), o.Diverged || !finite(sum), 0
		if taken := end - max(start, t.from[m].Update); taken > 0 && advanced != nil {
			advanced(m, taken)
		}
	}
	if end*gradientSamples/t.total > start*gradientSamples/t.total {
		if err := t.recordGradients(t.outcomes, end); err != nil {
			return err
		}
	}
	return t.admit()
}

// advance takes at most a chunk of updates, and adds their losses to the sums.
func (t *trainer) advance(count int) error {
	t.eachMember(func(m int) {
		for slot := range count {
			t.draws.fill(t.feeds, m, slot, t.done+slot)
		}
	})
	at := len(t.state) + len(t.tables)
	passing := []*tensors.Tensor{input(t.graph, at, t.draws.rows), input(t.graph, at+1, t.draws.knobs)}
	for _, drawn := range [][]float32{t.draws.noise, t.draws.support} {
		if drawn != nil {
			passing = append(passing, input(t.graph, at+len(passing), drawn))
		}
	}
	if t.chunk > 1 {
		passing = append(passing, tensors.FromScalar(int32(count)))
	}
	out, err := t.graph.run(t.state, t.tables, passing)
	if err != nil {
		return fmt.Errorf("training failed: %w", err)
	}
	t.state, t.done = out[:3], t.done+count
	losses, err := fetch(out[3])
	for m, loss := range losses {
		t.sums[m] += float64(loss)
	}
	return err
}

// release frees the state and the drawn tables. A CPU compiles in milliseconds, so there it lets the graph's working memory go too.
func (t *trainer) release() {
	release(slices.Concat(t.state, t.drawn))
	if t.backend.Info.Accelerator {
		t.graph.giveBack()
	}
}
