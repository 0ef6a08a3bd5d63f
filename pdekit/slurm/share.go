package slurm

import (
	"fmt"
	"os"
	"strconv"
)

// arrayVariable names the array's folder in each of its tasks.
const arrayVariable = "PDEKIT_SLURM_ARRAY"

// InTask says whether this process is a task of an array, and not the program that submitted it.
func InTask() bool { return os.Getenv(arrayVariable) != "" }

// Share is what one task is to do.
type Share struct {
	// Work has the names that [Work.Missing] gave.
	Work []string
	// GPU says that the task was given one.
	GPU bool
}

// OwnShare returns that of this process, which must be [InTask].
func OwnShare() (Share, error) {
	index, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if err != nil {
		return Share{}, fmt.Errorf("%s is set outside a job array: unset it", arrayVariable)
	}
	return array(os.Getenv(arrayVariable)).share(index)
}
