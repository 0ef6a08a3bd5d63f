package price

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/store"
)

// version stands for what a job computes from its inputs. Raise it when that changes.
const version = 1

// job is one arm in one fold, with its signs and the gate settled.
type job struct {
	split *split
	// drivers has their signs, and is nil if they are absent.
	drivers   []boost.Sign
	shielded  bool
	auxiliary Use
	// audit counts the moves on the test rows, and screen keeps the effects on the training rows.
	audit, screen bool
}

// outcome is what the store keeps of a job.
type outcome struct {
	// Predictions has each test row's class or value.
	Predictions []float64
	// Moves and Effects are by driver.
	Moves   []Moves
	Effects [][]float32
}

// key covers all that a job reads, and no name, so arms and studies that come to the same fit share it.
func (r *runner) key(j job) store.Key {
	parts := []store.Key{r.keys.target, j.split.key}
	if j.drivers != nil || j.auxiliary != Absent {
		parts = append(parts, r.keys.drivers)
	}
	if j.shielded && len(r.Free) > 0 {
		parts = append(parts, r.keys.free)
	}
	if j.auxiliary != Absent {
		parts = append(parts, r.keys.auxiliary)
	}
	return store.KeyOf(fmt.Sprintf("price %d boost %v %+v replicate %d signs %d auxiliary %d audit %t screen %t",
		version, boost.Version, r.Learner, r.Replicate, j.drivers, j.auxiliary, j.audit, j.screen), parts...)
}

// contentKeys has the keys of a study's columns, by their part.
type contentKeys struct{ target, drivers, free, auxiliary store.Key }

func (s Study) contentKeys(all batch) contentKeys {
	keyOf := func(part string, columns ...[]float64) store.Key {
		keys := make([]store.Key, len(columns))
		for i, values := range columns {
			keys[i] = store.KeyOfValues(values)
		}
		return store.KeyOf(part, keys...)
	}
	return contentKeys{
		keyOf(fmt.Sprint("target ", len(s.Target.Classes)), all.target), keyOf("drivers", all.drivers...),
		keyOf("free", all.free...), keyOf(fmt.Sprint("auxiliary ", s.Auxiliary.BatchScaler), all.auxiliary),
	}
}

// batch is some rows of a study's raw columns.
type batch struct {
	target, auxiliary []float64
	drivers, free     [][]float64
}

func (s Study) batch() batch {
	b := batch{target: s.Target.Values, auxiliary: s.Auxiliary.Values}
	for _, d := range s.Drivers {
		b.drivers = append(b.drivers, d.Values)
	}
	for _, c := range s.Free {
		b.free = append(b.free, c.Values)
	}
	return b
}

func pick[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

func (b batch) rows(rows []int) batch {
	picked := batch{target: pick(b.target, rows), auxiliary: pick(b.auxiliary, rows)}
	for _, values := range b.drivers {
		picked.drivers = append(picked.drivers, pick(values, rows))
	}
	for _, values := range b.free {
		picked.free = append(picked.free, pick(values, rows))
	}
	return picked
}

// features returns what the learner sees of a batch, with each column's sign: the drivers, the free features, then c.
func (j job) features(b batch) (x [][]float64, signs []boost.Sign) {
	if j.drivers != nil {
		x, signs = slices.Clone(b.drivers), slices.Clone(j.drivers)
	}
	if j.shielded {
		x, signs = append(x, b.free...), append(signs, make([]boost.Sign, len(b.free))...)
	}
	if j.auxiliary != Absent {
		x = append(x, j.split.channel(b.drivers, b.auxiliary))
		signs = append(signs, map[Use]boost.Sign{Rising: boost.Rising, Falling: boost.Falling}[j.auxiliary])
	}
	return x, signs
}

// model takes raw rows, end to end, to their predictions and to the score that the signs constrain.
type model func(batch) (prediction, score []float64)

func converted[To, From int | float32 | float64](values []From) []To {
	to := make([]To, len(values))
	for i, v := range values {
		to[i] = To(v)
	}
	return to
}

func (r *runner) learn(ctx context.Context, j job, train batch) (model, error) {
	x, signs := j.features(train)
	settings, classes := r.Learner, len(r.Target.Classes)
	settings.Signs = signs
	switch {
	case len(x) == 0:
		guess := blindGuess(train.target, classes)
		return func(b batch) (prediction, score []float64) {
			prediction = slices.Repeat([]float64{guess}, len(b.target))
			return prediction, prediction
		}, nil
	case classes == 0:
		booster, err := boost.Regress(ctx, x, train.target, settings)
		return func(b batch) (prediction, score []float64) {
			x, _ := j.features(b)
			prediction = booster.Predict(x)
			return prediction, prediction
		}, err
	}
	ordinal, err := boost.FitOrdinal(ctx, x, converted[int](train.target), classes, settings)
	return func(b batch) (prediction, score []float64) {
		x, _ := j.features(b)
		class, score := ordinal.Predict(x)
		return converted[float64](class), score
	}, err
}

// blindGuess is the mean, or the commonest class.
func blindGuess(target []float64, classes int) float64 {
	if classes == 0 {
		return stat.Mean(target, nil)
	}
	counts := make([]float64, classes)
	for _, class := range target {
		counts[int(class)]++
	}
	return float64(floats.MaxIdx(counts))
}

func (r *runner) compute(ctx context.Context, j job) (out outcome, err error) {
	train, test := r.all.rows(j.split.training()), r.all.rows(j.split.testing())
	m, err := r.learn(ctx, j, train)
	if err != nil {
		return out, err
	}
	var score []float64
	out.Predictions, score = m(test)
	least := activeShare * (floats.Max(score) - floats.Min(score))
	for driver := 0; driver < len(j.drivers) && ctx.Err() == nil; driver++ {
		if j.audit {
			out.Moves = append(out.Moves, movesOf(m.effects(test, driver, r.steps[driver]), least))
		}
		if j.screen {
			out.Effects = append(out.Effects, converted[float32](m.effects(train, driver, r.steps[driver])))
		}
	}
	return out, ctx.Err()
}
