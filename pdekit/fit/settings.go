// Package fit trains a model to take one time step, and applies the result.
//
// The optimiser is Adam with decoupled weight decay, after clipping the gradient's global norm. Its rate rises
// linearly over the first tenth of the updates, then falls along a cosine to a small share of its peak.
package fit

import (
	"cmp"
	"fmt"
	"math"
)

// Settings say how one run trains. A zero field takes the default that its comment gives.
type Settings struct {
	// Seed fixes the initial weights, the observed points, the order of the batches and the noise.
	Seed uint64
	// Updates is the number of optimiser steps. By default it follows from Epochs.
	Updates int
	// Epochs is the number of passes over the data, 150.
	Epochs int
	// Batch is the number of samples in an update: 64, or all if there are fewer.
	Batch int
	// Steps is the number of time steps that each sample is rolled out for, 1. Every one is supervised.
	Steps int
	// StopGradient keeps the gradient from passing back through earlier steps.
	StopGradient bool
	// Density is the share of each target's points that is observed, 1. They are drawn once, and inputs are whole.
	Density float64
	// LabelNoise is the deviation of the normal error in each target's values, in the model's units. It is drawn once,
	// and inputs are exact.
	LabelNoise float64
	// Weight multiplies the penalty, if there is one.
	Weight float64
	// Noise is the deviation of the normal noise that is added to each input, in the model's units.
	Noise float64
	// Rate is the peak learning rate, 1e-3.
	Rate float64
	// FinalRate is the last learning rate as a share of the peak, 0.05.
	FinalRate float64
	// Beta1 and Beta2 are the decay rates of Adam's averages, 0.9 and 0.999.
	Beta1, Beta2 float64
	// WeightDecay, times the learning rate, is the share that each weight loses in an update.
	WeightDecay float64
	// Epsilon is Adam's ε, 1e-8.
	Epsilon float64
	// Clip is the largest norm of the gradient, 1.
	Clip float64
}

// MaxUpdates is the most updates that a run may take.
const MaxUpdates = 100_000_000

// warmup is the share of the updates over which the rate rises.
const warmup = 0.1

// complete checks the settings against the data and fills in the defaults.
func (s Settings) complete(d *Data) (Settings, error) {
	for _, f := range []struct {
		name        string
		value, most float64
	}{
		{"Updates", float64(s.Updates), MaxUpdates}, {"Epochs", float64(s.Epochs), MaxUpdates}, {"Batch", float64(s.Batch), math.MaxInt32},
		{"Steps", float64(s.Steps), 1000}, {"Density", s.Density, 1}, {"Weight", s.Weight, 1e30}, {"Noise", s.Noise, 1e30},
		{"Rate", s.Rate, 1e30}, {"WeightDecay", s.WeightDecay, 1e30}, {"Epsilon", s.Epsilon, 1e30}, {"Clip", s.Clip, 1e30},
		{"LabelNoise", s.LabelNoise, 1e30}, {"FinalRate", s.FinalRate, 1}, {"Beta1", s.Beta1, 0.999999}, {"Beta2", s.Beta2, 0.999999},
	} {
		if !(f.value >= 0 && f.value <= f.most) {
			return s, fmt.Errorf("the setting %s is %g: it must be between 0 and %g", f.name, f.value, f.most)
		}
	}
	s.Steps = cmp.Or(s.Steps, 1)
	samples := d.samples(s.Steps)
	if samples < 1 {
		return s, fmt.Errorf("training on %d steps needs %d snapshots in a trajectory, and there are %d: lower Steps", s.Steps, s.Steps+1, d.times)
	}
	s.Batch = min(cmp.Or(s.Batch, 64), samples)
	s.Updates, s.Epochs = cmp.Or(s.Updates, (cmp.Or(s.Epochs, 150)*samples+s.Batch-1)/s.Batch), 0
	if s.Updates > MaxUpdates {
		return s, fmt.Errorf("a run of %d updates is over the limit of %d: lower Epochs", s.Updates, MaxUpdates)
	}
	s.Density, s.Rate, s.Epsilon, s.Clip = cmp.Or(s.Density, 1), cmp.Or(s.Rate, 1e-3), cmp.Or(s.Epsilon, 1e-8), cmp.Or(s.Clip, 1)
	s.FinalRate, s.Beta1, s.Beta2 = cmp.Or(s.FinalRate, 0.05), cmp.Or(s.Beta1, 0.9), cmp.Or(s.Beta2, 0.999)
	if s.observed(d.grid.Points()) < 1 {
		return s, fmt.Errorf("a density of %g observes none of the %d points: use at least %.2g", s.Density, d.grid.Points(), 1/float64(d.grid.Points()))
	}
	return s, nil
}

func (s Settings) observed(points int) int { return int(math.Round(s.Density * float64(points))) }

// rate returns the learning rate of an update, counting from 0.
func (s Settings) rate(update int) float64 {
	done, rise := float64(update+1), warmup*float64(s.Updates)
	if done < rise {
		return s.Rate * done / rise
	}
	return s.Rate * (s.FinalRate + (1-s.FinalRate)*(1+math.Cos(math.Pi*(done-rise)/(float64(s.Updates)-rise)))/2)
}

// The numbers that differ between members or updates. They are inputs of the graph, in this order.
const (
	knobWeight = iota
	knobClip
	knobStride
	knobEpsilon
	knobDecay
	knobKeepFirst
	knobTakeFirst
	knobKeepSecond
	knobTakeSecond
	knobs
)

// knobs returns them for one update. Adam's two bias corrections are folded into the stride and ε.
func (s Settings) knobs(update int) [knobs]float32 {
	t, rate := float64(update+1), s.rate(update)
	second := math.Sqrt(1 - math.Pow(s.Beta2, t))
	return [knobs]float32{
		knobWeight:  float32(s.Weight),
		knobClip:    float32(s.Clip),
		knobStride:  float32(rate * second / (1 - math.Pow(s.Beta1, t))),
		knobEpsilon: float32(s.Epsilon * second),
		knobDecay:   float32(rate * s.WeightDecay),

		knobKeepFirst: float32(s.Beta1), knobTakeFirst: float32(1 - s.Beta1),
		knobKeepSecond: float32(s.Beta2), knobTakeSecond: float32(1 - s.Beta2),
	}
}
