package datasets_test

import (
	"context"
	"fmt"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
)

func ExampleGenerate() {
	recipe := datasets.Headline
	recipe.Train, recipe.Snapshots = 8, 10
	data, err := datasets.Generate(context.Background(), equation.MustParse("u_t = 0.01*u_xx + u*(1 - u)"), recipe)
	fmt.Println(data.Train.Len(), data.Validation.Len(), data.Test.Len(), len(data.Test.Times), err)
	// Output: 8 32 32 10 <nil>
}

func ExampleOpen() {
	file, err := datasets.Open("testdata/single.mat", datasets.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(file)
	fmt.Println(datasets.Split(file.Trajectories))
	// Output:
	// 3 × 5 snapshots (trajectories × times) of 12 points on [0, 6.2831855)
	// the axes of "U" (13×3×5) are taken as x,trajectory,time, since there is no vector named y
	// the last of the 13 points repeats the first, so it is dropped: 12 points on [0, 6.2831855) remain
	// 1 × 5 training, 1 × 5 validation and 1 × 5 test snapshots (trajectories × times) of 12 points <nil>
}
