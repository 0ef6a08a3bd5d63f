package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"
)

// GradientSize describes Adam's running root mean square of each weight's gradient, over a sample of the weights.
// Adam divides by that size plus ε, so a weight whose size is far below ε hardly moves.
type GradientSize struct {
	Update int
	// Low, Median and High are the 10th, 50th and 90th percentiles.
	Low, Median, High float64
	// Stalled is the share that lies below ε.
	Stalled float64
}

const gradientSamples, sampledWeights = 20, 1024

func (t *trainer) recordGradients(outcomes []Outcome, update int) error {
	return tensors.ConstFlatData(t.state[2], func(squares []float32) {
		for m, f := range t.feeds {
			rng, sizes := rand.New(rand.NewPCG(0, 0)), make([]float64, sampledWeights)
			unbias := 1 - math.Pow(f.Beta2, float64(update))
			for i := range sizes {
				sizes[i] = math.Sqrt(float64(squares[m*t.layout.Size+rng.IntN(t.layout.Size)]) / unbias)
			}
			slices.Sort(sizes)
			below, _ := slices.BinarySearch(sizes, f.Epsilon)
			outcomes[m].Gradients = append(outcomes[m].Gradients, GradientSize{
				Update: update, Low: sizes[sampledWeights/10], Median: sizes[sampledWeights/2], High: sizes[sampledWeights*9/10],
				Stalled: float64(below) / sampledWeights,
			})
		}
	})
}
