package paper

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

// Numbers is the part of a [Record] that claims are judged by.
type Numbers struct {
	Conditions []RecordedCondition `json:",omitempty"`
	Curves     []RecordedCurve     `json:",omitempty"`
	// Estimates has the wildfire study's numbers by name. Each is a value, and then the ends of its interval if it has one.
	Estimates map[string][]Number `json:",omitempty"`
}

// RecordedCondition is what a record keeps of a [Condition].
type RecordedCondition struct {
	Family                      string
	Series                      string  `json:",omitempty"`
	Viscosity, Noise            float64 `json:",omitempty"`
	Density, Dt                 float64
	Width, Points, Trajectories int
	Draw, Updates               int `json:",omitempty"`
	Arms                        []RecordedArm
	// References has the one-step and the rollout error of each way to take a step that needs no network.
	References map[string][2]Number `json:",omitempty"`
}

// RecordedArm has the test errors of an arm's chosen run for each seed.
type RecordedArm struct {
	Name string
	Runs []RecordedRun
}

// RecordedRun is what a record keeps of a [study.Run].
type RecordedRun struct {
	Seed             uint64
	OneStep, Rollout Number
	Chosen           string
	Diverged         int `json:",omitempty"`
	// Validation has the error of each configuration that the seed chose from, if there was a choice.
	Validation []Number `json:",omitempty"`
}

// RecordedCurve is the [Measure] values of one family and quantity.
type RecordedCurve struct {
	Family, Quantity string
	At               []float64
	Values           []Number
}

// Number is a float that JSON holds to six digits, and as "NaN", "+Inf" or "-Inf" if it is not finite.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(n), 'g', 6, 64)
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return json.Marshal(text)
	}
	return []byte(text), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	if err != nil {
		return fmt.Errorf("%s is not a number", text)
	}
	*n = Number(value)
	return nil
}

// Numbers returns what a record keeps of the findings.
func (f Findings) Numbers() (n Numbers) {
	for _, c := range f.Conditions {
		kept := RecordedCondition{
			Family: c.Family.Name, Series: c.Series, Viscosity: c.Viscosity, Noise: c.Noise, Density: c.Density, Dt: c.Dt,
			Width: c.Width, Points: c.Points, Trajectories: c.Trajectories, Draw: c.Draw, Updates: c.Training.Updates,
			References: map[string][2]Number{},
		}
		for _, ref := range c.References {
			kept.References[ref.Name] = [2]Number{Number(ref.OneStep), Number(ref.Rollout)}
		}
		for _, arm := range c.Arms {
			a := RecordedArm{Name: arm.Name}
			for _, run := range arm.Runs {
				next := RecordedRun{run.Seed, Number(run.OneStep), Number(run.Rollout), run.Config.String(), run.Diverged, nil}
				if len(run.Validation) > 1 {
					next.Validation = converted[Number](run.Validation)
				}
				a.Runs = append(a.Runs, next)
			}
			kept.Arms = append(kept.Arms, a)
		}
		n.Conditions = append(n.Conditions, kept)
	}
	for _, m := range f.Measures {
		i := slices.IndexFunc(n.Curves, func(c RecordedCurve) bool { return c.Family == m.Family && c.Quantity == m.Quantity })
		if i < 0 {
			i, n.Curves = len(n.Curves), append(n.Curves, RecordedCurve{Family: m.Family, Quantity: m.Quantity})
		}
		n.Curves[i].At, n.Curves[i].Values = append(n.Curves[i].At, m.At), append(n.Curves[i].Values, Number(m.Value))
	}
	return n
}

// Findings returns the recorded conditions and measures. Their runs have errors and no model, and their configurations are blank.
func (r Record) Findings() Findings {
	f := Findings{Settings: r.Settings}
	for _, kept := range r.Conditions {
		family, _ := datasets.FamilyNamed(kept.Family) // One that is not among the five keeps only its name.
		family.Name, family.Title = kept.Family, cmp.Or(family.Title, kept.Family)
		c := Condition{
			Family: family, Series: kept.Series, Viscosity: kept.Viscosity, Noise: kept.Noise, Density: kept.Density, Dt: kept.Dt,
			Width: kept.Width, Points: kept.Points, Trajectories: kept.Trajectories, Draw: kept.Draw,
		}
		c.Scale, c.Training.Updates = r.Scale, kept.Updates
		for _, name := range slices.Sorted(maps.Keys(kept.References)) {
			c.References = append(c.References, study.Reference{Name: name, Score: scoreOf(kept.References[name][0], kept.References[name][1])})
		}
		for _, arm := range kept.Arms {
			a := study.ArmResult{Name: arm.Name}
			for _, run := range arm.Runs {
				a.Configs = make([]study.Config, max(1, len(run.Validation)))
				a.Runs = append(a.Runs, study.Run{Seed: run.Seed, Score: scoreOf(run.OneStep, run.Rollout), Diverged: run.Diverged, Validation: converted[float64](run.Validation)})
			}
			c.Arms = append(c.Arms, a)
		}
		f.Conditions = append(f.Conditions, c)
	}
	for _, curve := range r.Curves {
		for i := range min(len(curve.At), len(curve.Values)) {
			f.Measures = append(f.Measures, Measure{curve.Family, curve.Quantity, curve.At[i], float64(curve.Values[i])})
		}
	}
	return f
}

func scoreOf(oneStep, rollout Number) diagnose.Score {
	return diagnose.Score{OneStep: float64(oneStep), Rollout: float64(rollout)}
}

func converted[To, From ~float64](values []From) (all []To) {
	for _, v := range values {
		all = append(all, To(v))
	}
	return all
}

// Estimate returns one of the Estimates. Whatever it lacks is NaN.
func (n Numbers) Estimate(name string) stats.Interval {
	values := slices.Concat(n.Estimates[name], []Number{Number(nan), Number(nan), Number(nan)})
	return stats.Interval{Value: float64(values[0]), Low: float64(values[1]), High: float64(values[2])}
}
