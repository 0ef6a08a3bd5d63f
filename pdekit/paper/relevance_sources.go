package paper

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
)

// The arms of [Relevance] that are pretrained, each named for its source.
const (
	// RelatedArm learns the steps of the other families. The paper calls it pde_related.
	RelatedArm = "related"
	// RichArm learns a fixed random operator on smooth fields: struct_random.
	RichArm = "rich"
	// NoMapArm meets smooth fields and independent smooth answers: noise_map.
	NoMapArm = "no-map"
	// NoiseArm meets white noise and independent white answers: pure_noise.
	NoiseArm = "pure-noise"
)

// filterWidth is the wavenumber at which the random operator's filters have fallen to 1/√e.
const filterWidth = 8

// Source returns what an arm is pretrained on. All have as many pairs as the related families, and their mean square.
// The smooth fields are Gaussian, with the mean spectrum of those families' training split.
func (r Relevance) Source(ctx context.Context, target datasets.Family, arm string) (datasets.Splits, error) {
	related, err := r.SourceData(ctx, target)
	if err != nil {
		return datasets.Splits{}, err
	}
	return sourceLike(related, arm)
}

func sourceLike(related datasets.Splits, arm string) (datasets.Splits, error) {
	grid, energies := related.Train.Grid, diagnose.MeanEnergies(related.Train)
	size := rms(related.Train.Values)
	noise := whiteNoise{grid, rand.New(rand.NewPCG(seedNamed("source %s", arm), 0))}
	white := func() field.Field { return noise.draw().Scale(size) }
	smooth := func() field.Field { return noise.coloured(energies) }
	input, answer := smooth, func(field.Field) field.Field { return smooth() }
	switch arm {
	case RelatedArm:
		return related, nil
	case RichArm:
		answer = noise.operator(smooth, size)
	case NoMapArm:
	case NoiseArm:
		input, answer = white, func(field.Field) field.Field { return white() }
	default:
		return datasets.Splits{}, fmt.Errorf("there is no source %q: the sources are %s, %s, %s and %s", arm, RelatedArm, RichArm, NoMapArm, NoiseArm)
	}
	pairs := func(like field.Trajectories) field.Trajectories {
		t := field.NewTrajectories(grid, like.Times[:2], like.Len()*(len(like.Times)-1))
		for i := range t.Len() {
			u := input()
			copy(t.At(i, 0).Values, u.Values)
			copy(t.At(i, 1).Values, answer(u).Values)
		}
		return t
	}
	return datasets.Splits{Name: arm, Train: pairs(related.Train), Validation: pairs(related.Validation), Test: pairs(related.Test)}, nil
}

// whiteNoise makes random fields and filters on a grid in one dimension.
type whiteNoise struct {
	grid field.Grid
	*rand.Rand
}

// draw returns independent standard normal values.
func (w whiteNoise) draw() field.Field {
	return w.grid.Sample(func(float64) float64 { return w.NormFloat64() })
}

// coloured returns a Gaussian field whose expected [field.Field.Energies] are the given ones.
func (w whiteNoise) coloured(energies []float64) field.Field {
	return filtered(w.draw(), func(bin int) complex128 {
		// White noise has 1/N of its energy in each wave, and most bins stand for two waves.
		waves := 2.0
		if bin == 0 || 2*bin == w.grid.N {
			waves = 1
		}
		return complex(math.Sqrt(energies[bin]*float64(w.grid.N)/waves), 0)
	})
}

// operator returns u ↦ B tanh(A u). A and B are random filters, scaled so that for inputs like those given, A u has a
// root mean square of 1 and the answer one of size.
func (w whiteNoise) operator(input func() field.Field, size float64) func(field.Field) field.Field {
	const samples = 1024
	filter := func(before func(field.Field) field.Field, size float64) func(field.Field) field.Field {
		gains := make([]complex128, w.grid.Bins())
		for k := range gains {
			gains[k] = complex(w.NormFloat64(), w.NormFloat64()) * complex(math.Exp(-float64(k*k)/(2*filterWidth*filterWidth)), 0)
		}
		gains[0] = complex(real(gains[0]), 0)
		apply := func(u field.Field) field.Field {
			return filtered(before(u), func(bin int) complex128 { return gains[bin] })
		}
		norms := make([]float64, samples)
		for i := range norms {
			norms[i] = apply(input()).Norm()
		}
		scale := size / rms(norms)
		return func(u field.Field) field.Field { return apply(u).Scale(scale) }
	}
	first := filter(func(u field.Field) field.Field { return u }, 1)
	return filter(func(u field.Field) field.Field {
		v := first(u)
		for i, value := range v.Values {
			v.Values[i] = math.Tanh(value)
		}
		return v
	}, size)
}

func filtered(u field.Field, gain func(bin int) complex128) field.Field {
	bins := u.Spectrum()
	for bin := range bins {
		bins[bin] *= gain(bin)
	}
	return field.FromSpectrum(u.Grid, bins)
}
