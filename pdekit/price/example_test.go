package price_test

import (
	"context"
	"fmt"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/price"
)

// Rain raises the synthetic fires' class and then lowers it, so a falling prior costs a part of what rain is worth.
func Example() {
	question := price.Question{
		Target: "type_name", Order: []string{"Controlled burn=Uncontrolled burn", "Forest fire=Natural fire=Peat fire"},
		Monotone: []string{"precipitation_mm=-"}, Free: []string{"lat", "lon"},
	}
	study, err := question.Study(datasets.SyntheticFires(4000, 0))
	if err != nil {
		panic(err)
	}
	study.Learner.Trees = 50
	result, err := study.Run(context.Background())
	if err != nil {
		panic(err)
	}
	cost := result.Cells[0].Cost("constrained")
	fmt.Println(result.Metric, cost.Price.Low > 0, cost.Price.High < cost.Gap.Value, cost.Interpretable())
	// Output: macro-F1 true true true
}
