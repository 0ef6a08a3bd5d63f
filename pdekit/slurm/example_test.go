package slurm_test

import (
	"context"
	"fmt"

	"github.com/pdekit/lab/pdekit/slurm"
)

func ExampleWith() {
	// Pass ctx to study.Compare, or to the Run of an experiment.
	ctx := slurm.With(context.Background(), slurm.Options{Partition: "gpu", Time: "2:00:00", GPUs: "1"})
	options, _ := slurm.From(ctx)
	fmt.Println(options.Partition, options.Check())
	// Output: gpu <nil>
}
