package boost_test

import (
	"context"
	"fmt"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/pdekit/boost"
)

// A free booster follows the dip in the data. A rising one levels it.
func Example() {
	x, y := [][]float64{{1, 2, 3, 4}}, []float64{0, 3, 1, 4}
	for _, sign := range []boost.Sign{boost.Free, boost.Rising} {
		b := must.M1(boost.Regress(context.Background(), x, y, boost.Settings{MinLeaf: 1, Signs: []boost.Sign{sign}}))
		fmt.Printf("%.1f\n", b.Predict(x))
	}
	// Output:
	// [0.0 3.0 1.0 4.0]
	// [0.0 2.0 2.0 4.0]
}

func ExampleFitOrdinal() {
	heat, severity := [][]float64{{10, 12, 20, 22, 30, 32}}, []int{0, 0, 1, 1, 2, 2}
	o := must.M1(boost.FitOrdinal(context.Background(), heat, severity, 3, boost.Settings{MinLeaf: 1, Signs: []boost.Sign{boost.Rising}}))
	class, score := o.Predict([][]float64{{5, 21, 40}})
	fmt.Printf("%d %.0f\n", class, score)
	// Output: [0 1 2] [0 1 2]
}
