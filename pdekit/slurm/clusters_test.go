package slurm_test

import (
	"testing"

	"github.com/pdekit/lab/pdekit/slurm"
)

func TestAnotherClusterIsRefused(t *testing.T) {
	for option, refused := range map[string]bool{"--clusters=b": true, "--cluster=b": true, "--cluster-constraint=b": false, "--comment=b": false} {
		if err := (slurm.Options{Sbatch: []string{option}}).Check(); (err != nil) != refused {
			t.Errorf("%s gave %v", option, err)
		}
	}
}
