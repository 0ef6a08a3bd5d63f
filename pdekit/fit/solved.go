package fit

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/store"
)

// forPenalty returns d, with the solver's steps added if the penalty calls [objective.Step.Solved].
func (d *Data) forPenalty(ctx context.Context, b backend.Backend, penalty objective.Loss) (*Data, error) {
	if penalty == nil {
		return d, nil
	}
	var asked *equation.Equation
	_, err := b.Digest(func(g *graph.Graph) []*graph.Node {
		u := floats(g, "u", d.state(1, 2)...)
		step := d.step(func(i int) *graph.Node { return floats(g, fmt.Sprint("coef", i), d.uniform(1, 2)...) })
		step.Input, step.Prediction, step.Target, step.Observed = u, u, u, u
		step.Solved = func(eq equation.Equation) *graph.Node {
			if asked != nil && asked.String() != eq.String() {
				panic(errors.New("it asks for the solver's steps of two equations: keep one"))
			}
			asked = &eq
			return u
		}
		return []*graph.Node{penalty(step)}
	})
	if err != nil {
		return nil, fmt.Errorf("the loss cannot be built: %w", err)
	}
	if asked == nil {
		return d, nil
	}
	solved, err := d.solvedOnce(ctx, *asked)
	if err != nil {
		return nil, fmt.Errorf("the solver cannot step from the training snapshots: %w", err)
	}
	return &Data{
		source: d.source, grid: d.grid, units: d.units, trajectories: d.trajectories, times: d.times, snapshots: d.snapshots, coefs: d.coefs,
		obstacles: d.obstacles, solved: solved, key: store.KeyOf("with solved steps", d.key, store.KeyOfValues(solved)),
	}, nil
}

// KeepIn has the solver's steps from d's snapshots kept in a store, if a penalty asks for them.
func (d *Data) KeepIn(s store.Store) { d.keeper = &s }

// solvedVersion stands in the key of kept steps for the solver. Raise it when they change by more than rounding.
const solvedVersion = 1

// solvedSteps is float32 values, least significant byte first.
type solvedSteps []byte

func (solvedSteps) StoreKind() store.Kind { return store.Solved }

func (s solvedSteps) values() ([]float32, error) {
	values := make([]float32, len(s)/4)
	_, err := binary.Decode(s, binary.LittleEndian, values)
	return values, err
}

// solvedOnce is [Data.solve], or what that has left in the store.
func (d *Data) solvedOnce(ctx context.Context, eq equation.Equation) ([]float32, error) {
	if d.keeper == nil {
		return d.solve(ctx, eq)
	}
	key := store.KeyOf(fmt.Sprintln("solved steps", solvedVersion, eq.String(), d.units), store.KeyOfTrajectories(d.source))
	kept, found, err := store.Get[solvedSteps](*d.keeper, key)
	if err != nil {
		return nil, err
	}
	if found {
		return kept.values()
	}
	solved, err := d.solve(ctx, eq)
	if err != nil {
		return nil, err
	}
	if kept, err = binary.Append(nil, binary.LittleEndian, solved); err == nil {
		_ = store.Put(*d.keeper, key, kept) // A store that is read-only may still hold every run.
	}
	return solved, err
}

// solve takes one converged step from every snapshot that has a successor.
func (d *Data) solve(ctx context.Context, eq equation.Equation) ([]float32, error) {
	pairs, unbound := d.times-1, eq.Unbound()
	starts, _, coefs := d.source.Pairs()
	maps.DeleteFunc(coefs, func(name string, _ []float64) bool { return !slices.Contains(unbound, name) })
	next, err := solve.Run(ctx, eq, starts, []float64{0, d.units.Interval}, solve.Options{Coefs: coefs})
	if err != nil {
		return nil, err
	}
	solved := make([]float32, len(d.snapshots))
	for i := range starts {
		toModel(d.units, solved[(i+i/pairs+1)*d.grid.Points():], next.At(i, 1).Values)
	}
	return solved, nil
}
