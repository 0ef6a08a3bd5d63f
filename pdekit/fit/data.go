package fit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
)

// Data is a training set in the form that the trainer reads: float32, and in the model's units.
type Data struct {
	source              field.Trajectories
	grid                field.Grid
	units               objective.Units
	trajectories, times int
	// snapshots is [trajectory·time, channel, x].
	snapshots []float32
	// solved has, in the place of each target, the solver's step from the snapshot before it. It is nil unless a penalty asks.
	solved []float32
	// obstacles has each snapshot's mask, or is nil.
	obstacles []float32
	coefs     []coef
	key       store.Key
	// keeper is where the solver's steps are kept, or nil.
	keeper *store.Store
	// placed holds a function that returns the tables, for each backend that has asked for them.
	placed sync.Map
}

// coef is a named coefficient, with its value at each snapshot as a share of scale.
type coef struct {
	name     string
	scale    float64
	relative []float32
}

// NewData prepares a training set. The units come from [objective.Natural] or [objective.AsGiven].
func NewData(train field.Trajectories, measure func(field.Trajectories) (objective.Units, error)) (*Data, error) {
	if err := train.Validate(); err != nil {
		return nil, err
	}
	if train.Channels != 1 {
		return nil, fmt.Errorf("the data has %d channels, and pdekit trains on scalar fields: choose one", train.Channels)
	}
	units, err := measure(train)
	if err != nil {
		return nil, err
	}
	d := &Data{source: train, grid: train.Grid, units: units, trajectories: train.Len(), times: len(train.Times), snapshots: make([]float32, len(train.Values))}
	toModel(units, d.snapshots, train.Values)
	parts := []store.Key{store.KeyOfValues(d.snapshots)}
	for _, name := range slices.Sorted(maps.Keys(train.Coefs)) {
		values := train.Coefs[name]
		c := coef{name: name, scale: max(slices.Max(values), -slices.Min(values), math.SmallestNonzeroFloat64)}
		for _, v := range values {
			c.relative = append(c.relative, slices.Repeat([]float32{float32(v / c.scale)}, d.times)...)
		}
		d.coefs, parts = append(d.coefs, c), append(parts, store.KeyOfValues(c.relative))
	}
	if train.Masks != nil {
		d.obstacles = make([]float32, len(d.snapshots))
		for row := range d.trajectories * d.times {
			toModel(unscaled, d.obstacles[row*d.grid.Points():], train.Mask(row/d.times))
		}
	}
	if train.Masks != nil || train.Tasks != nil {
		parts = append(parts, store.KeyOf(fmt.Sprint("masks and tasks ", train.Tasks), store.KeyOfValues(train.Masks)))
	}
	d.key = store.KeyOf(fmt.Sprint("training set ", d.trajectories, d.times), parts...)
	return d, nil
}

// Units returns the units that the model sees the data in.
func (d *Data) Units() objective.Units { return d.units }

// tables returns the snapshots, each coefficient, and any solved steps and obstacles as tensors. All the runs on a backend read one copy.
func (d *Data) tables(b backend.Backend) []*tensors.Tensor {
	get, _ := d.placed.LoadOrStore(b.Backend, sync.OnceValue(func() []*tensors.Tensor {
		rows := d.trajectories * d.times
		tables := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(d.snapshots, d.state(rows)...)}
		for _, c := range d.coefs {
			tables = append(tables, tensors.FromFlatDataAndDimensions(c.relative, d.uniform(rows)...))
		}
		for _, table := range [][]float32{d.solved, d.obstacles} {
			if table != nil {
				tables = append(tables, tensors.FromFlatDataAndDimensions(table, d.state(rows)...))
			}
		}
		return tables
	}))
	return get.(func() []*tensors.Tensor)()
}

// state returns the shape of states that have the given leading axes.
func (d *Data) state(leading ...int) []int { return slices.Concat(leading, []int{1}, d.grid.Dims()) }

// uniform is the same for values that do not vary in space.
func (d *Data) uniform(leading ...int) []int {
	return slices.Concat(leading, slices.Repeat([]int{1}, 1+len(d.grid.Dims())))
}

// samples counts the snapshots that the given number of steps follow.
func (d *Data) samples(steps int) int { return d.trajectories * (d.times - steps) }

// unscaled leaves values as they are.
var unscaled = objective.Units{Deviation: 1}

func toModel(units objective.Units, scaled []float32, values []float64) {
	for i, v := range values {
		scaled[i] = float32((v - units.Mean) / units.Deviation)
	}
}
