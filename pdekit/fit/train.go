package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"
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

// Train runs jobs that have the same [Job.Stack] as one computation, and returns what each would give alone.
// It calls advanced, if that is not nil, whenever every job has taken some more updates.
func Train(ctx context.Context, jobs []Job, advanced func(updates int)) ([]Outcome, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	first := jobs[0]
	if slices.ContainsFunc(jobs, func(j Job) bool { return j.Stack() != first.Stack() }) || len(jobs) > 1 && first.program.layout.Alone {
		return nil, errors.New("these runs differ in model, loss, data or length, or have no member axis, so they cannot train as one stack")
	}
	t, err := newTrainer(jobs)
	if err != nil {
		return nil, fmt.Errorf("cannot start training: %w", err)
	}
	defer t.release()
	outcomes := make([]Outcome, len(jobs))
	for done := 0; done < first.Settings.Updates && slices.ContainsFunc(outcomes, func(o Outcome) bool { return !o.Diverged }); {
		count := min(Window, first.Settings.Updates-done)
		sums, err := t.advance(ctx, done, count)
		if err != nil {
			return nil, err
		}
		for m, sum := range sums {
			outcomes[m].Losses = append(outcomes[m].Losses, sum/float64(count))
			outcomes[m].Diverged = outcomes[m].Diverged || !finite(sum)
		}
		if done += count; advanced != nil {
			advanced(count)
		}
		if total := first.Settings.Updates; done*gradientSamples/total > (done-count)*gradientSamples/total {
			if err := t.recordGradients(outcomes, done); err != nil {
				return nil, err
			}
		}
	}
	weights, err := tensors.CopyFlatData[float32](t.state[0])
	if err != nil {
		return nil, err
	}
	for m, vector := range slices.Collect(slices.Chunk(weights, first.program.layout.Size)) {
		outcomes[m].Weights = vector
		outcomes[m].Diverged = outcomes[m].Diverged || slices.ContainsFunc(vector, func(w float32) bool { return !finite(float64(w)) })
	}
	return outcomes, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// trainer holds a stack's state and tables on the backend.
type trainer struct {
	*program
	graph *runner
	feeds []*feed
	draws draws
	// chunk is the number of updates in one call.
	chunk         int
	state, tables []*tensors.Tensor
	// drawn holds the first of the tables, which are this stack's own.
	drawn []*tensors.Tensor
}

func newTrainer(jobs []Job) (*trainer, error) {
	p, members := jobs[0].program, len(jobs)
	t := &trainer{program: p, chunk: 1}
	if jobs[0].Stacks() {
		t.chunk = Window
	}
	err := p.independent()
	if err == nil {
		t.graph, err = p.borrow(p.update, members, t.chunk, p.buildUpdates(1, 1), p.buildUpdates(members, t.chunk))
	}
	if err != nil {
		return nil, err
	}
	var weights []float32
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
	return t, nil
}

// drawTable adds a table of which each member fills its own part.
func (t *trainer) drawTable(fill func(*feed, []float32)) {
	size := t.maskRows() * t.data.grid.Points()
	values := make([]float32, len(t.feeds)*size)
	for m, f := range t.feeds {
		fill(f, values[m*size:][:size])
	}
	t.drawn = append(t.drawn, input(t.graph, len(t.state)+len(t.drawn), values))
}

// advance takes count updates after the first done, and returns the sum of each member's losses.
func (t *trainer) advance(ctx context.Context, done, count int) ([]float64, error) {
	sums := make([]float64, len(t.feeds))
	for start := 0; start < count; start += t.chunk {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		taken := min(t.chunk, count-start)
		for slot := range taken {
			t.draws.fill(t.feeds, slot, done+start+slot)
		}
		at := len(t.state) + len(t.tables)
		passing := []*tensors.Tensor{input(t.graph, at, t.draws.rows), input(t.graph, at+1, t.draws.knobs)}
		if t.noisy {
			passing = append(passing, input(t.graph, at+2, t.draws.noise))
		}
		if t.chunk > 1 {
			passing = append(passing, tensors.FromScalar(int32(taken)))
		}
		out, err := t.graph.run(t.state, t.tables, passing)
		if err != nil {
			return nil, fmt.Errorf("training failed: %w", err)
		}
		t.state = out[:3]
		losses, err := fetch(out[3])
		if err != nil {
			return nil, err
		}
		for m, loss := range losses {
			sums[m] += float64(loss)
		}
	}
	return sums, nil
}

// release frees the state and the drawn tables. A CPU compiles in milliseconds, so there it lets the graph's working memory go too.
func (t *trainer) release() {
	release(slices.Concat(t.state, t.drawn))
	if t.backend.Info.Accelerator {
		t.graph.giveBack()
	}
}
