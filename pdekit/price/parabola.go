package price

import (
	"math"
	"math/rand/v2"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
)

// Parabola is a table whose true price is known: y = (x − Vertex)² + z/2 + noise, where x and z are uniform on [−1, 1].
// The prior says that y rises with x. It is true for a Vertex up to −1, and from 1/3 it leaves x of no use.
type Parabola struct {
	Vertex float64
	// Noise is the deviation of the normal noise.
	Noise float64
}

// Study draws a table, with x as the driver and z free.
func (p Parabola) Study(rows int, seed uint64) Study {
	random := rand.New(rand.NewPCG(seed, 3))
	var x, z, y []float64
	for i := range rows {
		x, z = append(x, 2*random.Float64()-1), append(z, 2*random.Float64()-1)
		y = append(y, (x[i]-p.Vertex)*(x[i]-p.Vertex)+z[i]/2+p.Noise*random.NormFloat64())
	}
	return Study{
		Target:  datasets.Target{Column: datasets.Column{Name: "y", Values: y}},
		Drivers: []Driver{{datasets.Column{Name: "x", Values: x}, boost.Rising}},
		Free:    []datasets.Column{{Name: "z", Values: z}},
	}
}

// Truth returns the price and the gap, in R², of the best functions of each class.
//
// The best rising fit to the parabola is level up to the t at which the parabola equals its mean over [−1, t],
// and follows it after that: t = (3·Vertex + 1)/2. The price is the variance that the level part gives up.
func (p Parabola) Truth() (price, gap float64) {
	lost := func(t float64) float64 {
		if t <= -1 {
			return 0
		}
		mean := func(power float64) float64 {
			return (math.Pow(t-p.Vertex, power+1) - math.Pow(-1-p.Vertex, power+1)) / ((power + 1) * (t + 1))
		}
		return (t + 1) / 2 * (mean(4) - mean(2)*mean(2))
	}
	variance := lost(1) + 1.0/12 + p.Noise*p.Noise
	return lost(min(1, (3*p.Vertex+1)/2)) / variance, lost(1) / variance
}
