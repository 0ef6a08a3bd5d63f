package price

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
)

// maxResidualDrivers bounds the quadratic, whose terms grow as the square of the drivers and whose cost as the fourth power.
const maxResidualDrivers = 20

// The gate opens if the drivers explain at most maxExplained of the variance, and at least minRemainder of the deviation is left.
const (
	maxExplained = 0.90
	minRemainder = 0.10
)

// Gate says where it is decided whether the auxiliary channel is used.
type Gate int

// The gate is decided in each training fold, or once on all rows, or is kept shut.
const (
	GateByFold Gate = iota
	GateOnAllRows
	GateShut
)

// Auxiliary is a column that arms see only as the channel c: itself, less its least-squares quadratic in the drivers.
// The quadratic is fitted in each training fold.
type Auxiliary struct {
	datasets.Column
	Gate Gate
	// BatchScaler standardises the drivers afresh in every batch that is predicted. It is a fault, kept to show what
	// it does: it cancels any shift of a driver, so c stands still and no violation through c is seen.
	BatchScaler bool
}

// Opening is the gate's decision on some rows.
type Opening struct {
	// Explained is the quadratic's R², and Remainder is sd(c) over the column's own deviation.
	Explained, Remainder float64
	Open                 bool
}

// residualiser is a fitted quadratic.
type residualiser struct {
	scaler
	weights []float64
	byBatch bool
	Opening
}

// scaler has each driver's mean and deviation.
type scaler struct{ mean, deviation []float64 }

func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

func scalerOf(drivers [][]float64) (s scaler) {
	for _, values := range drivers {
		mean, deviation := stat.PopMeanStdDev(present(values), nil)
		if !(deviation > 0) {
			deviation = 1
		}
		s.mean, s.deviation = append(s.mean, mean), append(s.deviation, deviation)
	}
	return s
}

// terms overwrites to with a row's 1, its standardised drivers, and their squares and products.
func (s scaler) terms(to []float64, drivers [][]float64, row int) []float64 {
	to = append(to[:0], 1)
	for j, values := range drivers {
		to = append(to, (values[row]-s.mean[j])/s.deviation[j])
	}
	for j := range drivers {
		for k := j; k < len(drivers); k++ {
			to = append(to, to[1+j]*to[1+k])
		}
	}
	return to
}

// residualise fits the quadratic to the rows that lack nothing. Terms may repeat, as the square of a 0/1 driver
// does, so it takes the solution of least norm.
func residualise(drivers [][]float64, raw []float64) residualiser {
	r := residualiser{scaler: scalerOf(drivers)}
	count := (len(drivers) + 1) * (len(drivers) + 2) / 2
	gram, moments := mat.NewSymDense(count, nil), make([]float64, count)
	var terms, seen []float64
	for row, v := range raw {
		if terms = r.terms(terms, drivers, row); !math.IsNaN(v + floats.Sum(terms)) {
			gram.SymRankOne(gram, 1, mat.NewVecDense(count, terms))
			floats.AddScaled(moments, v, terms)
			seen = append(seen, v)
		}
	}
	r.weights = make([]float64, count)
	var svd mat.SVD
	if len(seen) <= count || !svd.Factorize(gram, mat.SVDThin) {
		return r
	}
	svd.SolveVecTo(mat.NewVecDense(count, r.weights), mat.NewVecDense(count, moments), svd.Rank(1e-12))
	r.Remainder = stat.StdDev(present(r.channel(drivers, raw)), nil) / stat.StdDev(seen, nil)
	r.Explained = 1 - r.Remainder*r.Remainder
	r.Open = r.Explained <= maxExplained && r.Remainder >= minRemainder && floats.Min(seen) < floats.Max(seen)
	return r
}

// channel returns c, which is missing where the column or a driver is.
func (r residualiser) channel(drivers [][]float64, raw []float64) []float64 {
	if r.byBatch {
		r.scaler = scalerOf(drivers)
	}
	c := make([]float64, len(raw))
	var terms []float64
	for row, v := range raw {
		terms = r.terms(terms, drivers, row)
		c[row] = v - floats.Dot(r.weights, terms)
	}
	return c
}
