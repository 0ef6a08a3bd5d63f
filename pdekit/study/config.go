package study

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pdekit/lab/pdekit/fit"
)

// Config is what an arm tunes. Each field is the [fit.Settings] field of that name, and zero leaves the protocol's value.
type Config struct {
	Weight, WeightDecay, Noise             float64
	Rate, FinalRate, Epsilon, Beta1, Beta2 float64
	Steps                                  int
}

func (c Config) String() string {
	names := []string{"λ", "decay", "noise", "rate", "final rate", "ε", "β₁", "β₂", "steps"}
	var parts []string
	for i, value := range []float64{c.Weight, c.WeightDecay, c.Noise, c.Rate, c.FinalRate, c.Epsilon, c.Beta1, c.Beta2, float64(c.Steps)} {
		if value != 0 {
			parts = append(parts, fmt.Sprintf("%s %g", names[i], value))
		}
	}
	return cmp.Or(strings.Join(parts, " / "), "data only")
}

// Or returns c with its zero fields taken from other.
func (c Config) Or(other Config) Config { return configOf(c.Apply(other.Apply(fit.Settings{}))) }

// Apply returns the settings with the fields that c sets.
func (c Config) Apply(s fit.Settings) fit.Settings {
	s.Weight, s.WeightDecay, s.Noise = cmp.Or(c.Weight, s.Weight), cmp.Or(c.WeightDecay, s.WeightDecay), cmp.Or(c.Noise, s.Noise)
	s.Rate, s.FinalRate, s.Epsilon = cmp.Or(c.Rate, s.Rate), cmp.Or(c.FinalRate, s.FinalRate), cmp.Or(c.Epsilon, s.Epsilon)
	s.Beta1, s.Beta2, s.Steps = cmp.Or(c.Beta1, s.Beta1), cmp.Or(c.Beta2, s.Beta2), cmp.Or(c.Steps, s.Steps)
	return s
}

func configOf(s fit.Settings) Config {
	return Config{s.Weight, s.WeightDecay, s.Noise, s.Rate, s.FinalRate, s.Epsilon, s.Beta1, s.Beta2, s.Steps}
}
