package fit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// supportValues bounds the grid values in the states of a support set that a prediction is given.
const supportValues = 1 << 16

// sets is the number of support sets in an update.
func (f form) sets() int {
	sets := 4
	for f.batch%sets != 0 {
		sets /= 2
	}
	return sets
}

// dataKey identifies the data as the model meets it. No graph holds the step that a support set's changes are divided by.
func (p *program) dataKey() store.Key {
	if p.layout.Support == 0 {
		return p.data.key
	}
	return store.KeyOf(fmt.Sprint("support with step ", p.data.units.Step), p.data.key)
}

// supportShape is that of some pairs, after the given leading axes.
func (d *Data) supportShape(leading ...int) []int {
	return slices.Concat(leading, []int{2}, d.grid.Dims())
}

// examples makes support sets from a data set, as one run sees its labels.
type examples struct {
	*Data
	// observed and errors are the run's tables, or nil if every label is observed, or exact.
	observed, errors []float32
	// tasks lists each task's trajectories.
	tasks map[int][]int
}

func newExamples(d *Data, s Settings) *examples {
	e, f := &examples{Data: d, tasks: map[int][]int{}}, feed{Settings: s, data: d}
	for i := range d.trajectories {
		e.tasks[d.source.Task(i)] = append(e.tasks[d.source.Task(i)], i)
	}
	if s.Density < 1 {
		e.observed = make([]float32, len(d.snapshots))
		f.mask(e.observed)
	}
	if s.LabelNoise > 0 {
		e.errors = make([]float32, len(d.snapshots))
		f.labelErrors(e.errors)
	}
	return e
}

// pair writes a snapshot, and then its change.
func (e *examples) pair(out []float32, row int) {
	n := e.grid.Points()
	for x, before := range e.snapshots[row*n:][:n] {
		at := (row+1)*n + x
		change := e.snapshots[at] - before
		if e.errors != nil {
			change += e.errors[at]
		}
		if e.observed != nil {
			change *= e.observed[at]
		}
		out[x], out[n+x] = before, change/float32(e.units.Step)
	}
}

// draw makes each part of a batch one task's, by replacing the samples whose task is not that of the part's first,
// and fills in each part's support set. The draws depend only on the seed and the update, so no checkpoint holds them.
func (e *examples) draw(s Settings, update int, batch []int32, sets int, out []float32) {
	rng, size := newStream(s.Seed, streamSupport+uint64(update)<<8), 2*e.grid.Points()
	taskOf := func(row int32) int { return e.source.Task(int(row) / e.times) }
	for set := range sets {
		part := batch[set*len(batch)/sets:][:len(batch)/sets]
		task := e.tasks[taskOf(part[0])]
		pick := func(steps int) int32 { return int32(task[rng.IntN(len(task))]*e.times + rng.IntN(e.times-steps)) }
		for i, row := range part {
			if taskOf(row) != taskOf(part[0]) {
				part[i] = pick(s.Steps)
			}
		}
		for pair := range slices.Chunk(out[set*len(out)/sets:][:len(out)/sets], size) {
			// A pair that the part is to predict would give the answer away. A tiny task may have no others.
			row := pick(1)
			for try := 0; try < 16 && slices.ContainsFunc(part, func(first int32) bool { return first <= row && row < first+int32(s.Steps) }); try++ {
				row = pick(1)
			}
			e.pair(pair, int(row))
		}
	}
}

// supportSize is the number of pairs that a prediction is given: all of the largest task's, within the limits.
func (d *Data) supportSize(l *surrogate.Layout) int {
	if l.Support == 0 {
		return 0
	}
	counts, most := map[int]int{}, 0
	for i := range d.trajectories {
		counts[d.source.Task(i)] += d.times - 1
		most = max(most, counts[d.source.Task(i)])
	}
	return min(most, surrogate.MaxSupport, max(supportValues/d.grid.Points(), l.Support))
}

// spread returns some pairs of a task, evenly spaced among all that it has. Data with no tasks serves any.
func (e *examples) spread(task, count int) ([]float32, error) {
	if e.source.Tasks == nil {
		task = 0
	}
	trajectories, size := e.tasks[task], 2*e.grid.Points()
	if trajectories == nil {
		return nil, fmt.Errorf("the support set has no trajectory of task %d, only of %v: add some to it, or give each state one of those tasks (a state with none has task 0)",
			task, slices.Sorted(maps.Keys(e.tasks)))
	}
	out, pairs := make([]float32, count*size), e.times-1
	for i := range count {
		pair := (2*i + 1) * len(trajectories) * pairs / (2 * count)
		e.pair(out[i*size:], trajectories[pair/pairs]*e.times+pair%pairs)
	}
	return out, nil
}

// CheckTasks returns an error if the job's model reads a support set, and its training data has none for one of the trajectories.
func (j Job) CheckTasks(t field.Trajectories) error {
	if j.program.layout.Support == 0 {
		return nil
	}
	own := newExamples(j.program.data, Settings{Density: 1})
	for _, task := range t.Tasks {
		if own.source.Tasks != nil && own.tasks[task] == nil {
			return fmt.Errorf("the model reads examples of each state's task, and no training trajectory has task %d: give each task at least 3 trajectories, hold out only tasks that are trained on, or use a model with no support set", task)
		}
	}
	return nil
}

// Given returns the model with these trajectories as its support set, in the place of those that it was trained on.
// No weight changes. If they have Tasks, each state is given those of its own task.
func (m Predictor) Given(support field.Trajectories) (Predictor, error) {
	if m.program == nil {
		return m, errUntrained
	}
	p := m.program
	if p.layout.Support == 0 {
		return Predictor{}, errors.New("this model reads no support set: use one that does, such as surrogate.FiLM, or train it on the trajectories")
	}
	data, err := NewData(support, func(t field.Trajectories) (objective.Units, error) {
		dt, err := t.Step()
		if err == nil && (math.Abs(dt/m.Interval()-1) > 1e-4 || !slices.Equal(t.Grid.Dims(), m.Grid().Dims()) || !samePeriods(t.Grid, m.Grid())) {
			err = fmt.Errorf("it has steps of %.6g on %s points with period %s, and the model %.6g on %s with period %s: give it the model's",
				dt, t.Grid.Size(), periods(t.Grid), m.Interval(), m.Grid().Size(), periods(m.Grid()))
		}
		return p.data.units, err
	})
	if err != nil {
		return Predictor{}, fmt.Errorf("the support set: %w", err)
	}
	m.examples = newExamples(data, Settings{Density: 1})
	return m.withSupportSize(data.supportSize(p.layout))
}

// predictByTask gives each state the support set of its task.
func (m Predictor) predictByTask(ctx context.Context, states []field.Field) ([]field.Field, error) {
	if m.examples == nil {
		return nil, errors.New("the model reads a support set, and has none on this grid: pass some trajectories to its Given")
	}
	byTask := map[int][]field.Field{}
	for _, state := range states {
		byTask[state.Task] = append(byTask[state.Task], state)
	}
	for _, task := range slices.Sorted(maps.Keys(byTask)) {
		support, err := m.examples.spread(task, m.program.supportPairs)
		if err == nil {
			byTask[task], err = m.predict(ctx, byTask[task], m.program.data.units, support)
		}
		if err != nil {
			return nil, err
		}
	}
	next := make([]field.Field, len(states))
	for i, state := range states {
		next[i], byTask[state.Task] = byTask[state.Task][0], byTask[state.Task][1:]
	}
	return next, nil
}

// withSupportSize returns the model with a graph that takes that many pairs.
func (m Predictor) withSupportSize(pairs int) (Predictor, error) {
	p := *m.program
	p.supportPairs, m.program = pairs, &p
	var err error
	p.predict, err = p.backend.Digest(p.buildStep)
	return m, err
}
