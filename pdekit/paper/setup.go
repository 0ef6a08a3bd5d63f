// Package paper holds the experiments of two papers as values that can be edited and run, and the papers' own figures
// to set beside the results: "When Known Physics Helps Neural PDE Models", and "The Cost of a Physics Prior Is Bounded
// by the Ablation Gap".
//
// Each experiment has a function, such as [HeadlineAt], that returns it at a scale, and a Run method.
package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Setup is what the experiments that train an FNO have in common.
type Setup struct {
	Scale                study.Scale
	Families             []datasets.Family
	Seeds, Width, Epochs int
	// Arms names those to train. Empty means all of the experiment's.
	Arms []string
	// Untuned gives each arm one configuration: λ = 0.1 where it has a penalty, and data alone where it has none.
	Untuned bool
}

// setupAt returns the paper's settings, or what a smaller scale can afford of them on the given families.
func setupAt(s study.Scale, quick ...datasets.Family) Setup {
	return Setup{
		Scale:    s,
		Families: study.Pick(s, quick[:1:1], quick, slices.Clone(datasets.Families)),
		Seeds:    study.Pick(s, 2, 3, 5),
		Width:    study.Pick(s, 4, 8, 32),
		Epochs:   study.Pick(s, 1, 150, 150),
		Untuned:  s != study.Paper,
	}
}

// Model returns the experiment's FNO.
func (s Setup) Model() surrogate.FNO { return surrogate.FNO{Width: s.Width} }

// Protocol returns how the experiment trains at one density: in the paper's units, with one learning rate.
func (s Setup) Protocol(density float64) study.Protocol {
	return study.Protocol{Scale: s.Scale, Seeds: s.Seeds, Training: fit.Settings{Epochs: s.Epochs, Density: density}, DataUnits: true}
}

// Question returns the comparison of the physics, generic and rescaled arms on some data.
func (s Setup) Question(eq equation.Equation, data datasets.Splits, density float64) study.Question {
	return s.question(data, density, study.Residual(eq), study.Generic(), study.Rescaled())
}

// question returns the comparison of those of the arms that the setup asks for.
func (s Setup) question(data datasets.Splits, density float64, arms ...study.Arm) study.Question {
	q := study.Question{Data: data, Model: s.Model(), Protocol: s.Protocol(density)}
	for _, arm := range arms {
		if s.Untuned && len(arm.Configs) != 1 {
			if arm.Configs = []study.Config{{}}; arm.Penalty != nil {
				arm.Configs[0].Weight = 0.1
			}
		}
		if len(s.Arms) == 0 || slices.Contains(s.Arms, arm.Name) {
			q.Arms = append(q.Arms, arm)
		}
	}
	return q
}

// onHeadlineData answers, as one sweep, the questions that ask returns for each family's equation and headline data.
func (s Setup) onHeadlineData(ctx context.Context, settings string, ask func(equation.Equation, datasets.Splits) []study.Question) (Findings, error) {
	var trials trials
	for _, family := range s.Families {
		data, err := family.Headline(ctx)
		if err != nil {
			return Findings{}, err
		}
		for _, q := range ask(family.Equation(), data) {
			trials.add(Condition{Family: family}, q)
		}
	}
	return trials.answer(ctx, settings)
}

// check refuses a setup that cannot run, or that names an arm which is not among the experiment's.
func (s Setup) check(arms ...string) error {
	if len(s.Families) == 0 || s.Width < 1 || s.Epochs < 1 {
		return errors.New("the experiment needs a family, a width and epochs: start from its function, such as paper.HeadlineAt")
	}
	for _, name := range s.Arms {
		if !slices.Contains(arms, name) {
			return fmt.Errorf("this experiment has no arm %q: its arms are %s", name, strings.Join(arms, ", "))
		}
	}
	return nil
}

// distinct returns the families without repeats, which would count twice in a summary or a correlation.
func distinct(families []datasets.Family) (once []datasets.Family) {
	for _, family := range families {
		if !slices.ContainsFunc(once, func(other datasets.Family) bool { return reflect.DeepEqual(other, family) }) {
			once = append(once, family)
		}
	}
	return once
}

// rising returns the values sorted and without repeats, or an error unless there are some and all are positive.
func rising[T int | float64](name string, values []T) ([]T, error) {
	sorted := slices.Compact(slices.Sorted(slices.Values(values)))
	if positive := len(sorted) > 0 && sorted[0] > 0; !positive {
		return nil, fmt.Errorf("the experiment's %s are %v: give at least one, and all above 0", name, values)
	}
	return sorted, nil
}

// cut describes a setting that is not the one of paper scale, and is empty otherwise.
func cut[T comparable](name string, ours, full T) string {
	if ours == full {
		return ""
	}
	return fmt.Sprintf("%s %v (paper %v)", name, ours, full)
}

// cutList is cut for a list, in any order.
func cutList[T cmp.Ordered](name string, ours, full []T) string {
	text := func(values []T) string { return fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(values)))) }
	return cut(name, text(ours), text(full))
}

// cutFamilies counts the families, or names them if there are as many as at paper scale.
func cutFamilies(ours, full []datasets.Family) string {
	names := func(families []datasets.Family) (names []string) {
		for _, family := range families {
			names = append(names, family.Name)
		}
		return names
	}
	return cmp.Or(cut("families", len(distinct(ours)), len(full)), cutList("families", names(ours), names(full)))
}

// label says what the scale is, and which of the settings differ from those of paper scale.
func label(s study.Scale, cuts ...string) string {
	if cuts = slices.DeleteFunc(cuts, func(c string) bool { return c == "" }); len(cuts) == 0 {
		return fmt.Sprintf("Scale %s, with nothing cut.", s)
	}
	return fmt.Sprintf("Scale %s: %s.", s, strings.Join(cuts, ", "))
}

func (s Setup) label(full Setup, cuts ...string) string {
	cuts = slices.Concat([]string{cutFamilies(s.Families, full.Families)}, cuts,
		[]string{cut("seeds", s.Seeds, full.Seeds), cut("width", s.Width, full.Width), cut("epochs", s.Epochs, full.Epochs)})
	if s.Untuned && !full.Untuned {
		cuts = append(cuts, "one configuration an arm")
	}
	if len(s.Arms) > 0 {
		cuts = append(cuts, "arms "+strings.Join(s.Arms, " and ")+" only")
	}
	return label(s.Scale, cuts...)
}

// caveat returns a line that keeps a reduced run from being read as a reproduction, or none.
func (s Setup) caveat(full Setup) []string {
	if s.Width == full.Width && s.Epochs == full.Epochs && s.Seeds >= full.Seeds && s.Untuned == full.Untuned {
		return nil
	}
	return []string{"The width, epochs, seeds or tuning are not the paper's, so this neither reproduces nor contradicts it."}
}
