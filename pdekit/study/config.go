package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/fit"
)

// Config is what an arm tunes. Each field is the [fit.Settings] field of that name, and zero leaves the protocol's value.
type Config struct {
	Weight, WeightDecay, Noise             float64
	Rate, FinalRate, Epsilon, Beta1, Beta2 float64
	Steps                                  int
	// Control is no setting of the trainer: it is the weight of the rescaled loss that a [Prior] is added to.
	Control float64
}

func (c Config) String() string {
	names := []string{"λ", "decay", "noise", "rate", "final rate", "ε", "β₁", "β₂", "steps", "on the control at"}
	var parts []string
	for i, value := range []float64{c.Weight, c.WeightDecay, c.Noise, c.Rate, c.FinalRate, c.Epsilon, c.Beta1, c.Beta2, float64(c.Steps), c.Control} {
		if value != 0 {
			parts = append(parts, fmt.Sprintf("%s %g", names[i], value))
		}
	}
	return cmp.Or(strings.Join(parts, " / "), "data only")
}

// Or returns c with its zero fields taken from other.
func (c Config) Or(other Config) Config {
	s := c.Apply(other.Apply(fit.Settings{}))
	return Config{s.Weight, s.WeightDecay, s.Noise, s.Rate, s.FinalRate, s.Epsilon, s.Beta1, s.Beta2, s.Steps, cmp.Or(c.Control, other.Control)}
}

// Apply returns the settings with the fields that c sets.
func (c Config) Apply(s fit.Settings) fit.Settings {
	s.Weight, s.WeightDecay, s.Noise = cmp.Or(c.Weight, s.Weight), cmp.Or(c.WeightDecay, s.WeightDecay), cmp.Or(c.Noise, s.Noise)
	s.Rate, s.FinalRate, s.Epsilon = cmp.Or(c.Rate, s.Rate), cmp.Or(c.FinalRate, s.FinalRate), cmp.Or(c.Epsilon, s.Epsilon)
	s.Beta1, s.Beta2, s.Steps = cmp.Or(c.Beta1, s.Beta1), cmp.Or(c.Beta2, s.Beta2), cmp.Or(c.Steps, s.Steps)
	return s
}

// crossed returns each configuration filled in by each of the others, without repeats.
func crossed(configs, others []Config) []Config {
	var all []Config
	for _, c := range configs {
		for _, other := range others {
			if both := c.Or(other); !slices.Contains(all, both) {
				all = append(all, both)
			}
		}
	}
	return all
}
