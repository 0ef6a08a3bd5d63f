package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/pdekit/lab/pdekit/paper"
)

func TestEachResidualExperimentTakesItsSettings(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	type row struct {
		Family, Arm, Quantity                 string
		Nu, Density, Noise, Width, Points, At float64
	}
	for name, c := range map[string]struct {
		sets []string
		last row
	}{
		"solvers":         {[]string{"family=heat", "until=2"}, row{Family: "heat", Quantity: paper.Energy, At: 2}},
		"residual":        {[]string{"family=heat"}, row{Family: "heat", Quantity: paper.PhysicsMilliseconds}},
		"closure":         {[]string{"family=heat", "points=20,10"}, row{Family: "heat", Quantity: paper.TailNorm, At: 20}},
		"pushforward":     {[]string{"nu=0.1", "stop-gradient=true", "width=2"}, row{Family: "burgers", Arm: paper.KStepArm, Nu: 0.1, Density: 1, Width: 2, Points: 64}},
		"capacity":        {[]string{"width=3,2", "arms=physics"}, row{Family: "burgers", Arm: "physics", Density: 1, Width: 3, Points: 64}},
		"nonredundancy":   {[]string{"family=kdv", "arms=generic"}, row{Family: "kdv", Arm: "generic", Density: 1, Width: 2, Points: 64}},
		"underresolution": {[]string{"points=21"}, row{Family: "burgers", Arm: "rescaled", Density: 1, Width: 4, Points: 21}},
		"bias":            {[]string{"points=20", "trajectories=3"}, row{Family: "burgers", Arm: "rescaled", Density: 1, Width: 4, Points: 20}},
		"preregistration": {[]string{"density=0.5", "arms=generic"}, row{Family: "burgers", Arm: "generic", Density: 0.5, Width: 4, Points: 64}},
		"lossscale":       {[]string{"density=0.5", "arms=Tiny-Epsilon"}, row{Family: "burgers", Arm: paper.TinyEpsilonArm, Density: 0.5, Width: 4, Points: 64}},
		"recipe":          {[]string{"width=2", "seeds=1", "arms=generic"}, row{Family: "burgers", Arm: paper.PapersArm, Density: 1, Width: 2, Points: 64}},
		"rival":           {[]string{"width=2", "updates=2", "seeds=1"}, row{Family: "advdiff", Arm: "transformer", Density: 1, Width: 2, Points: 64}},
		"validity":        {[]string{"noise=0.2", "dt=0.1", "points=24", "arms=solver-consistent"}, row{Family: "burgers", Arm: paper.SolverArm, Density: 1, Noise: 0.2, Width: 4, Points: 24}},
	} {
		path := filepath.Join(t.TempDir(), "record.json")
		args := []string{"run", name, "--scale", "smoke", "--record", path}
		for _, set := range c.sets {
			args = append(args, "--set", set)
		}
		if rows := resultOf[struct{ Rows []row }](t, args...).Rows; rows[len(rows)-1] != c.last {
			t.Errorf("%s ends with %+v, want %+v", name, rows[len(rows)-1], c.last)
		}
		var record paper.Record
		if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &record) != nil || len(record.Tables) == 0 || record.Backend == "" {
			t.Errorf("%s recorded %s: %v", name, text, err)
		}
	}
}
