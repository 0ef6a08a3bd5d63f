package study

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Scale says how much work a study does.
type Scale string

// The scales. Smoke takes seconds and only shows that a study runs. Quick takes a few minutes on two cores.
// Paper has the settings of the papers.
const (
	Smoke Scale = "smoke"
	Quick Scale = "quick"
	Paper Scale = "paper"
)

// ParseScale reads a scale's name. An empty name means that of PDEKIT_SCALE, or else quick.
func ParseScale(name string) (Scale, error) {
	name = cmp.Or(name, os.Getenv("PDEKIT_SCALE"), string(Quick))
	switch s := Scale(strings.ToLower(strings.TrimSpace(name))); s {
	case Smoke, Quick, Paper:
		return s, nil
	}
	return "", fmt.Errorf("there is no scale %q: set --scale or PDEKIT_SCALE to smoke, quick or paper", name)
}

// CurrentScale returns the scale that PDEKIT_SCALE names, or else quick.
func CurrentScale() (Scale, error) { return ParseScale("") }

// Pick returns the value for this scale.
func Pick[T any](s Scale, smoke, quick, paper T) T {
	switch s {
	case Smoke:
		return smoke
	case Paper:
		return paper
	}
	return quick
}

// FNO returns the model that the scale can afford.
func (s Scale) FNO() surrogate.FNO { return surrogate.FNO{Width: Pick(s, 4, 16, 32)} }

// FNOFor returns the model that the scale can afford on this data's grid.
func (s Scale) FNOFor(data datasets.Splits) surrogate.FNO {
	if s == Quick && data.Train.Grid.Planar() {
		return surrogate.FNO{Width: 8}
	}
	return s.FNO()
}

// Protocol returns the scale's protocol for a user's own data. Its budget is in updates, however much data there is.
// Below paper scale a finer grid gets a smaller batch, so that the time stays near that of a coarse one.
func (s Scale) Protocol(data datasets.Splits) Protocol {
	grid, least := data.Train.Grid, 4
	if grid.Planar() {
		least = 1 // One state of a plane is already as many points as a batch of lines.
	}
	batch := min(max(8192/max(grid.Points(), 1), least), 64)
	return Protocol{
		Scale:      s,
		Seeds:      Pick(s, 2, 5, 5),
		Training:   fit.Settings{Updates: Pick(s, 20, 3000, 5850), Batch: Pick(s, min(batch, 8), batch, 64)},
		Optimisers: Pick(s, nil, nil, []Config{{Rate: 3e-4}, {Rate: 1e-3}, {Rate: 3e-3}}),
	}
}
