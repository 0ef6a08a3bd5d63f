package paper

import (
	"math"
	"slices"

	"github.com/pdekit/lab/datasets"
)

// Densities are those of the paper's Figure 2a.
var Densities = []float64{0.03, 0.06, 0.12, 0.25, 0.5, 1}

// Reported holds the paper's own one-step test errors for one condition, from its Appendix E.
type Reported struct{ Generic, Physics float64 }

// Ratio is the paper's advantage of physics.
func (r Reported) Ratio() float64 { return r.Generic / r.Physics }

// appendixE has a value for each of the Densities.
var appendixE = map[string][]Reported{
	"heat":      {{1.92e-6, 3.54e-7}, {1.76e-6, 3.55e-7}, {1.64e-6, 3.53e-7}, {1.65e-6, 3.51e-7}, {1.62e-6, 3.51e-7}, {1.63e-6, 3.55e-7}},
	"advdiff":   {{4.33e-6, 1.72e-6}, {3.42e-6, 1.72e-6}, {2.98e-6, 1.71e-6}, {2.60e-6, 1.72e-6}, {2.49e-6, 1.72e-6}, {2.47e-6, 1.73e-6}},
	"burgers":   {{1.54e-4, 1.73e-5}, {1.09e-4, 1.69e-5}, {8.64e-5, 1.77e-5}, {7.34e-5, 1.72e-5}, {6.45e-5, 1.73e-5}, {5.85e-5, 1.71e-5}},
	"kdv":       {{1.87e-4, 1.97e-5}, {1.23e-4, 1.98e-5}, {9.82e-5, 2.00e-5}, {7.90e-5, 2.06e-5}, {7.06e-5, 2.05e-5}, {6.53e-5, 2.05e-5}},
	"allencahn": {{2.15e-4, 2.65e-5}, {9.93e-5, 2.65e-5}, {6.45e-5, 2.65e-5}, {5.64e-5, 2.66e-5}, {5.21e-5, 2.66e-5}, {5.01e-5, 2.65e-5}},
}

// AppendixE returns what the paper reports for a family at a density, or NaNs if it reports nothing.
func AppendixE(family datasets.Family, density float64) Reported {
	if i := slices.Index(Densities, density); i >= 0 && appendixE[family.Name] != nil {
		return appendixE[family.Name][i]
	}
	return Reported{math.NaN(), math.NaN()}
}

// Figure 3 of the paper shows a Burgers rollout at this density, and gives these errors for it.
const (
	Figure3Density = 0.08
	Figure3Physics = 5.2e-3
	Figure3Generic = 1.5e-2
)
