package main

import (
	"math"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
)

// The truth goes from 301 to 302 and the prediction to 301.5, so from a mean of 300 they miss by a quarter and a half.
func TestPredictMeasuresFromTheMean(t *testing.T) {
	line := func(dt float64, values ...float64) field.Trajectories {
		return field.Trajectories{Grid: field.Circle(1), Times: []float64{0, dt}, Channels: 1, Values: values}
	}
	if distance, still := farthestAtSharedTimes(line(1, 301, 301.5), line(1, 301, 302), 300); distance != 0.25 || still != 0.5 {
		t.Errorf("got %g and %g", distance, still)
	}
	if distance, _ := farthestAtSharedTimes(line(1, 301, 301.5), line(0.7, 301, 302), 300); !math.IsNaN(distance) {
		t.Errorf("with no shared time, got %g", distance)
	}
}
