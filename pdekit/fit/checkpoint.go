package fit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/store"
)

// Checkpoint is all that a run needs to go on from some update, to the same bits as if it had never stopped.
// The schedule follows from Update, and the masks and label errors are drawn again from the seed.
// The zero value is the start of any run.
type Checkpoint struct {
	// Run is the job's key.
	Run store.Key
	// Update is the number of updates that have been taken.
	Update int
	// Outcome is what they have left.
	Outcome Outcome
	// First and Second are Adam's averages of the gradient and of its square.
	First, Second []float32
	// Sum adds the losses of the unfinished [Window].
	Sum float64
	// Order and Noise are the states of the two random streams, as [math/rand/v2.PCG] marshals them.
	Order, Noise []byte
	// Samples is the order of this pass over the data, and Next is how many of them are used.
	Samples []int32
	Next    int
}

// StoreKind lists it among the checkpoints.
func (Checkpoint) StoreKind() store.Kind { return store.Checkpoint }

// vectors returns its part of each of the trainer's three tensors of state.
func (c *Checkpoint) vectors() [3]*[]float32 {
	return [3]*[]float32{&c.Outcome.Weights, &c.First, &c.Second}
}

// CheckpointKey is where a store keeps the job's [Checkpoint].
func (j Job) CheckpointKey() store.Key { return store.KeyOf("checkpoint 1", j.Key) }

// startFrom sets the stack to the earliest of its members' checkpoints.
func (t *trainer) startFrom(from []Checkpoint) error {
	if from == nil {
		return nil
	}
	if len(from) != len(t.jobs) {
		return fmt.Errorf("there are %d checkpoints for %d runs: give one for each", len(from), len(t.jobs))
	}
	for m, c := range from {
		size := t.layout.Size
		if c.Update != 0 && (c.Run != t.jobs[m].Key || c.Update < 0 || c.Update > t.total ||
			len(c.Outcome.Weights) != size || len(c.First) != size || len(c.Second) != size || len(c.Samples) != len(t.feeds[m].samples)) {
			return fmt.Errorf("checkpoint %d is of another run: its model, data, settings and backend must be the same", m)
		}
	}
	t.from, t.done = from, slices.MinFunc(from, func(a, b Checkpoint) int { return cmp.Compare(a.Update, b.Update) }).Update
	return t.admit()
}

// waiting says whether a member's checkpoint lies ahead of the stack. Until then it only keeps its place,
// so that the stack has the size, and with it the rounding, that it had before.
func (t *trainer) waiting(member int) bool { return t.from[member].Update > t.done }

// admit restores the members whose checkpoint the stack has just reached.
func (t *trainer) admit() error {
	var due []int
	for m, c := range t.from {
		if c.Update == t.done && t.done > 0 {
			due = append(due, m)
		}
	}
	if due == nil {
		return nil
	}
	for i := range t.state {
		values, err := fetch(t.state[i])
		if err != nil {
			return err
		}
		for _, m := range due {
			copy(values[m*t.layout.Size:], *t.from[m].vectors()[i])
		}
		t.state[i] = input(t.graph, i, values)
	}
	for _, m := range due {
		c, f := t.from[m], t.feeds[m]
		t.outcomes[m], t.sums[m], f.samples, f.next = c.Outcome.history(), c.Sum, slices.Clone(c.Samples), c.Next
		if err := errors.Join(f.order.UnmarshalBinary(c.Order), f.noise.UnmarshalBinary(c.Noise)); err != nil {
			return err
		}
	}
	return nil
}

// history returns a copy of all but the weights.
func (o Outcome) history() Outcome {
	return Outcome{Losses: slices.Clone(o.Losses), Gradients: slices.Clone(o.Gradients), Diverged: o.Diverged}
}

// checkpoints returns each member's, which share no memory with the trainer.
func (t *trainer) checkpoints() ([]Checkpoint, error) {
	all := make([]Checkpoint, len(t.jobs))
	for m, f := range t.feeds {
		order, orderErr := f.order.MarshalBinary()
		noise, noiseErr := f.noise.MarshalBinary()
		if err := errors.Join(orderErr, noiseErr); err != nil {
			return nil, err
		}
		all[m] = Checkpoint{
			Run: t.jobs[m].Key, Update: t.done, Outcome: t.outcomes[m].history(), Sum: t.sums[m],
			Order: order, Noise: noise, Samples: slices.Clone(f.samples), Next: f.next,
		}
	}
	for i, tensor := range t.state {
		values, err := tensors.CopyFlatData[float32](tensor)
		if err != nil {
			return nil, err
		}
		for m, vector := range slices.Collect(slices.Chunk(values, t.layout.Size)) {
			*all[m].vectors()[i] = vector
		}
	}
	for m := range all {
		if t.waiting(m) {
			all[m] = t.from[m]
		}
	}
	return all, nil
}
