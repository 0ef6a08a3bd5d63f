package paper

import (
	"context"
	"fmt"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Findings is the part of a result that every experiment has.
type Findings struct {
	// Settings says what the scale was, and what was cut.
	Settings   string
	Conditions []Condition
	Measures   []Measure
	sweep.Count
}

// Found returns the findings of the result that embeds them.
func (f Findings) Found() Findings { return f }

// Condition is one comparison of an experiment.
type Condition struct {
	Family datasets.Family
	// Series names the part of the experiment that the condition belongs to, if it has several.
	Series string
	// Viscosity is set where the experiment changes it.
	Viscosity                   float64
	Density, Noise, Dt          float64
	Width, Points, Trajectories int
	// Draw says which draw of the training trajectories this is, from 0, where the experiment makes several.
	Draw int
	study.Result
}

// Measure is a number that an experiment computed, other than a model's error.
type Measure struct {
	Family, Quantity string
	// At is the step, grid size or time at which it was measured, or 0.
	At    float64
	Value float64
}

func (f *Findings) measure(family datasets.Family, quantity string, at, value float64) {
	f.Measures = append(f.Measures, Measure{family.Name, quantity, at, value})
}

// Curve returns where a family's quantity was measured, and its values there.
func (f Findings) Curve(family datasets.Family, quantity string) (at, values []float64) {
	for _, m := range f.Measures {
		if m.Family == family.Name && m.Quantity == quantity {
			at, values = append(at, m.At), append(values, m.Value)
		}
	}
	return at, values
}

// Value returns the last measure of a family's quantity, or NaN if there is none.
func (f Findings) Value(family datasets.Family, quantity string) float64 {
	if _, values := f.Curve(family, quantity); len(values) > 0 {
		return values[len(values)-1]
	}
	return nan
}

// Where returns the conditions that pass a test.
func (f Findings) Where(keep func(Condition) bool) []Condition {
	return slices.DeleteFunc(slices.Clone(f.Conditions), func(c Condition) bool { return !keep(c) })
}

// Of returns a family's conditions.
func (f Findings) Of(family datasets.Family) []Condition {
	return f.Where(func(c Condition) bool { return c.Family.Name == family.Name })
}

// families returns those that have a condition.
func (f Findings) families() []datasets.Family {
	var families []datasets.Family
	for _, c := range f.Conditions {
		if !slices.ContainsFunc(families, func(known datasets.Family) bool { return known.Name == c.Family.Name }) {
			families = append(families, c.Family)
		}
	}
	return families
}

// trials collects an experiment's questions, so that they train as one sweep.
type trials struct {
	conditions []Condition
	questions  []study.Question
}

// add fills in what the question says of the condition. The caller gives the width of any model but an FNO.
func (t *trials) add(c Condition, q study.Question) {
	train := q.Data.Train
	c.Density, c.Noise, c.Dt = q.Training.Density, q.Training.LabelNoise, train.Times[1]-train.Times[0]
	c.Points, c.Trajectories = train.Grid.N, train.Len()
	if fno, ok := q.Model.(surrogate.FNO); ok {
		c.Width = fno.Width
	}
	t.conditions, t.questions = append(t.conditions, c), append(t.questions, q)
}

func (t *trials) answer(ctx context.Context, settings string) (Findings, error) {
	results, err := study.Answer(ctx, t.questions...)
	if err != nil {
		return Findings{}, err
	}
	f := Findings{Settings: settings, Conditions: t.conditions}
	for i, result := range results {
		f.Conditions[i].Result, f.Count = result, result.Count
		for _, arm := range result.Arms {
			if failures := arm.Failures(); failures != nil {
				return Findings{}, fmt.Errorf("%s: %d runs of the %s arm failed, and the others are kept: %w", f.Conditions[i].Family, len(failures), arm.Name, failures[0].Err)
			}
		}
	}
	return f, nil
}

// Linear says whether a family's equation is linear.
func Linear(family datasets.Family) bool {
	_, nonlinear := family.Equation().Remainder()
	return !nonlinear
}

// asText joins the parts that are not figures.
func asText(parts []fmt.Stringer) string {
	return price.Join(slices.DeleteFunc(parts, func(part fmt.Stringer) bool {
		switch part.(type) {
		case figure.Figure, figure.Animation:
			return true
		}
		return false
	}))
}
